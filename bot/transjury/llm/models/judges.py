"""Which model judges a suite's case. The case, the environment and config.yaml each have a say."""

from collections.abc import Mapping
from datetime import date

from transjury.llm.models.names import aliases, resolve_model, vendor_of
from transjury.llm.models.providers import model_at, vendor_behind
from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury_providers import Model
from transjury_providers.endpoints import setting
from transjury_providers.retirements import retirement
from transjury_providers.vendors import COMPATIBLE, chat_vendors

_DEFAULT_PROVIDER = "openai"


def choose_judge(
    case_model: str | None,
    case_provider: str | None,
    environ: Mapping[str, str],
    config: Config | None,
    today: date,
) -> Model:
    """Return the judge: the case's model, or else JUDGE_MODEL, or else `judge.model`.

    JUDGE_PROVIDER says where it is served. Without it, the model's id or the case says so.
    """
    provider = judge_provider(environ)
    name = setting(environ, "JUDGE_MODEL")
    if case_model and _can_serve(case_model, provider, bool(name), today):
        name = case_model
    elif provider is None:
        named = aliases(config or Config())
        if name in named:
            return named[name]

    if provider is None:
        vendor = vendor_of(name)
        provider = vendor.name if vendor else _providers().get((case_provider or "").casefold())
    if config and not name and provider is None:
        return resolve_model(config.judge.model, config)
    if provider == COMPATIBLE and not name:
        raise UserError(f"A judge at {provider} needs JUDGE_MODEL.")
    provider = provider or _DEFAULT_PROVIDER
    return model_at(provider, name or vendor_behind(provider).default_model, environ)


def judge_provider(environ: Mapping[str, str]) -> str | None:
    """Return the provider that JUDGE_PROVIDER names, if it is set. Raises for a typo."""
    typed = setting(environ, "JUDGE_PROVIDER")
    if not typed:
        return None
    providers = _providers()
    return providers[choose(typed, providers, "JUDGE_PROVIDER")]


def _can_serve(model_id: str, provider: str | None, has_fallback: bool, today: date) -> bool:
    """Say whether to use the case's own judge. `has_fallback` says if JUDGE_MODEL is set."""
    shutdown = retirement(model_id)
    if has_fallback and shutdown and shutdown.on <= today:
        return False
    vendor = vendor_of(model_id)
    if provider is None or vendor is None or vendor.name == provider:
        return True
    # A compatible server may well serve a vendor's models, but another vendor does not.
    return provider == COMPATIBLE and not has_fallback


def _providers() -> dict[str, str]:
    """Return the providers that can judge, by each name that people use for them."""
    providers = {COMPATIBLE: COMPATIBLE}
    for vendor in chat_vendors():
        if vendor.suite_name:
            providers[vendor.suite_name] = vendor.name
            providers[vendor.name] = vendor.name
    return providers
