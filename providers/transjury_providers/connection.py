"""From a model's settings and the environment to a provider."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from transjury_providers.calls import Model, Provider
from transjury_providers.errors import FatalError

Connect = Callable[[Model], Provider]


def connect(
    model: Model, environ: Mapping[str, str], folder: Path = Path(), *, install: bool = False
) -> Provider:
    """Return the provider for a model, by its vendor's chat protocol. This sends nothing.

    A program runs in `folder`. Its install step is left out, unless `install` asks for it.
    """
    if model.program:
        script = model.program.install if install else ""
        model = replace(model, program=replace(model.program, folder=folder, install=script))
    if model.vendor.chat is None:
        raise FatalError(f"{model.provider} translates speech alone, so it can only run suites.")
    protocol = resolve_name(model.vendor.chat)
    provider: Provider = protocol(model, environ)
    return provider
