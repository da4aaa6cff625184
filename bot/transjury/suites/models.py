"""Which model translates a case and which judges it.

A case names a provider and a model. Where that provider is, and its key, come from the
environment alone.
"""

import re
from collections.abc import Mapping
from datetime import date

from transjury.llm.models import DEFAULT_MODELS, aliases, resolve_model
from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.suites.cases import Case, JudgeSettings, Provider
from transjury_providers import Model, Vendor, key_variable
from transjury_providers.endpoints import setting
from transjury_providers.retirements import retirement
from transjury_providers.speech.protocols import find_speech_protocol
from transjury_providers.vendors import COMPATIBLE_KEY_VARIABLE, SpeechProtocol, find_vendor

_REALTIME = "gpt-realtime-2.1-mini"
_JUDGES: dict[str, Provider] = {
    "openai": "openai",
    "openai_compatible": "openai_compatible",
    "gemini": "gemini",
    "claude": "claude",
    "anthropic": "claude",
}
_MAKERS: dict[Provider, str] = {"claude": "claude-", "gemini": "gemini-", "openai": r"gpt-|o\d"}


class NotSetUpError(UserError):
    """This machine lacks a key, an address or an extra, which says nothing about the case."""


def model_id(case: Case) -> str:
    if case.provider == "palabra_ai":
        return "palabra"
    if case.config.model:
        return case.config.model
    if case.provider == "openai_compatible":
        raise UserError("An openai_compatible case needs a config.model.")
    is_realtime = case.provider in ("openai", "kizuna_ai")
    return _REALTIME if is_realtime else DEFAULT_MODELS[case.provider][1]


def speech_protocol(case: Case) -> SpeechProtocol | None:
    """Return the speech protocol that runs a case, or None if it is run by chat."""
    vendor = _vendor_of(case.provider)
    model = Model(vendor.name, model_id(case))
    protocol = find_speech_protocol(model, has_audio=bool(case.recordings))
    if case.recordings and protocol is None:
        raise UserError(
            f"{model.id.casefold()} is called with text alone; for audio use {_REALTIME} or gemini."
        )
    return protocol


def served_by(provider: Provider, name: str, environ: Mapping[str, str]) -> Model:
    """Return the model with this name at a case's provider."""
    vendor = _vendor_of(provider)
    if provider != "openai_compatible":
        return Model(vendor.name, name)
    url = setting(environ, "OPENAI_COMPATIBLE_BASE_URL")
    if not url:
        raise NotSetUpError("OPENAI_COMPATIBLE_BASE_URL is not set.")
    has_key = bool(setting(environ, COMPATIBLE_KEY_VARIABLE))
    return Model(vendor.name, name, url, COMPATIBLE_KEY_VARIABLE if has_key else None)


def _vendor_of(provider: Provider) -> Vendor:
    """Return the vendor whose protocols a case's provider speaks."""
    return find_vendor("openai" if provider == "openai_compatible" else provider)


def require_key(model: Model, environ: Mapping[str, str]) -> None:
    if (variable := key_variable(model)) and not setting(environ, variable):
        raise NotSetUpError(f"{variable} is not set.")


def judge_provider(environ: Mapping[str, str]) -> Provider | None:
    typed = setting(environ, "JUDGE_PROVIDER")
    return _JUDGES[choose(typed, _JUDGES, "JUDGE_PROVIDER")] if typed else None


def judge_model(
    asked: JudgeSettings, environ: Mapping[str, str], config: Config | None, today: date
) -> Model:
    """The case's model beats JUDGE_MODEL, unless it is retired or JUDGE_PROVIDER's rival's."""
    provider, fallback = judge_provider(environ), setting(environ, "JUDGE_MODEL")
    own = asked.model
    if own and provider and _maker(own) not in (None, provider):
        # A compatible server may well serve a vendor's models.
        own = own if provider == "openai_compatible" and not fallback else None
    if own and fallback and (ending := retirement(own)) and ending.on <= today:
        own = None
    if not (own or provider) and fallback in (named := aliases(config or Config())):
        return named[fallback]
    name = own or fallback
    provider = provider or _maker(name) or _JUDGES.get((asked.provider or "").casefold())
    if config and not (name or provider):
        return resolve_model(config.judge.model, config)
    provider = provider or "openai"
    if not name and provider not in DEFAULT_MODELS:
        raise UserError(f"A judge at {provider} needs JUDGE_MODEL.")
    return served_by(provider, name or DEFAULT_MODELS[provider][1], environ)


def _maker(name: str) -> Provider | None:
    return next((maker for maker, start in _MAKERS.items() if re.match(start, name)), None)
