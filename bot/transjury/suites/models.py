"""Which model translates a case and which judges it.

A case names a provider and a model. Where that provider is, and its key, come from the
environment alone.
"""

import re
from collections.abc import Mapping
from datetime import date
from typing import Literal

from transjury.llm.models import DEFAULT_MODELS, aliases, resolve_model
from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.suites.cases import Case, JudgeSettings, Provider
from transjury_providers import Model
from transjury_providers.connection import key_variable
from transjury_providers.retirements import retirement

Protocol = Literal["chat", "realtime", "gemini-audio", "gemini-live", "palabra"]

_REALTIME = "gpt-realtime-2.1-mini"
_KIZUNA_URL = "wss://sokuji.kizuna.ai/v1"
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


def protocol(case: Case) -> Protocol:
    name = model_id(case).casefold()
    if case.provider == "palabra_ai":
        return "palabra"
    if case.provider == "gemini" and re.search("live|native-audio", name):
        return "gemini-live"
    if case.provider == "kizuna_ai" or (case.provider.startswith("openai") and "realtime" in name):
        return "realtime"
    if case.recordings and case.provider != "gemini":
        raise UserError(f"{name} is called with text alone; for audio use {_REALTIME} or gemini.")
    return "gemini-audio" if case.recordings else "chat"


def served_by(provider: Provider, name: str, environ: Mapping[str, str]) -> Model:
    match provider:
        case "kizuna_ai":
            url = _setting(environ, "KIZUNA_BASE_URL") or _KIZUNA_URL
            return Model("openai", name, url, "KIZUNA_API_KEY")
        case "palabra_ai":  # its SDK picks the address; having one keeps OpenAI's prices off it
            return Model("openai", name, "wss://streaming.palabra.ai", "PALABRA_API_KEY")
        case "openai_compatible":
            if not (url := _setting(environ, "OPENAI_COMPATIBLE_BASE_URL")):
                raise NotSetUpError("OPENAI_COMPATIBLE_BASE_URL is not set.")
            key = "OPENAI_COMPATIBLE_API_KEY"
            return Model("openai", name, url, key if _setting(environ, key) else None)
    return Model(DEFAULT_MODELS[provider][0], name)


def require_key(model: Model, environ: Mapping[str, str]) -> None:
    if (variable := key_variable(model)) and not _setting(environ, variable):
        raise NotSetUpError(f"{variable} is not set.")


def judge_provider(environ: Mapping[str, str]) -> Provider | None:
    typed = _setting(environ, "JUDGE_PROVIDER")
    return _JUDGES[choose(typed, _JUDGES, "JUDGE_PROVIDER")] if typed else None


def judge_model(
    asked: JudgeSettings, environ: Mapping[str, str], config: Config | None, today: date
) -> Model:
    """The case's model beats JUDGE_MODEL, unless it is retired or JUDGE_PROVIDER's rival's."""
    provider, fallback = judge_provider(environ), _setting(environ, "JUDGE_MODEL")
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


def _setting(environ: Mapping[str, str], name: str) -> str:
    """Actions passes a variable that is not set as an empty one."""
    return environ.get(name, "").strip()
