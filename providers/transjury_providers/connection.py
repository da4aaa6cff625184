"""From a model's settings and the environment to a provider."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name

from transjury_providers.calls import Model, Provider
from transjury_providers.errors import FatalError

Connect = Callable[[Model], Provider]


def connect(model: Model, environ: Mapping[str, str]) -> Provider:
    """Return the provider for a model, by its vendor's chat protocol. This sends nothing."""
    if model.vendor.chat is None:
        raise FatalError(f"{model.provider} translates speech alone, so it can only run suites.")
    protocol = resolve_name(model.vendor.chat)
    provider: Provider = protocol(model, environ)
    return provider
