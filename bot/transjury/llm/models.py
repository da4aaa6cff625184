"""From a model's name to its settings. Only config.yaml can name an endpoint or a secret."""

import re
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches

from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.run_config import ModelConfig
from transjury_providers import Client, Connect, FatalError, Model, Price, prices
from transjury_providers.calls import Vendor
from transjury_providers.retirements import retirement

DEFAULT_MODELS: dict[str, tuple[Vendor, str]] = {
    "claude": ("anthropic", "claude-sonnet-5-6"),
    "openai": ("openai", "gpt-6.2-sol"),
    "gemini": ("gemini", "gemini-4-hydrogen"),
}
_VENDOR_IDS: dict[Vendor, str] = {
    "anthropic": r"claude-[a-z0-9.-]{1,60}",
    "openai": r"(gpt-[a-z0-9]|o[0-9])[a-z0-9.-]{0,60}",
    "gemini": r"gemini-[a-z0-9.-]{1,60}",
}


def aliases(config: Config) -> dict[str, Model]:
    defaults = {name: Model(*settings) for name, settings in DEFAULT_MODELS.items()}
    return defaults | {name: configured(settings) for name, settings in config.models.items()}


def resolve_model(typed: str, config: Config, also: Iterable[str] = ()) -> Model:
    """An alias, or a vendor's own id. `also` are other names to suggest after a typo."""
    named = aliases(config)
    try:
        return named[choose(typed, named, "model")]
    except UserError:
        pass
    folded = typed.casefold()
    same_id = [model for model in named.values() if model.id.casefold() == folded]
    if same_id:
        return min(same_id, key=lambda model: bool(model.parameters))
    for vendor, pattern in _VENDOR_IDS.items():
        if re.fullmatch(pattern, folded):
            return _unless_misspelt(Model(vendor, folded))
    near_ids = get_close_matches(folded[:80], prices.listed_models(), n=1, cutoff=0.8)
    return resolve_model(choose(typed, [*named, *also, *near_ids], "model"), config)


def display_name(model: Model, config: Config) -> str:
    """The id, unless two aliases give it different settings: then the alias of the adjusted one."""
    twins = {name: each for name, each in aliases(config).items() if each.id == model.id}
    if len(set(twins.values())) > 1 and (model.parameters or model.base_url):
        return next(name for name, each in twins.items() if each == model)
    return model.id


def open_client(model: Model, connect: Connect, today: date) -> Client:
    """A client for a model that has its key and is still served. Costs nothing."""
    try:
        client = Client(model, connect(model))
        client.check(today)
    except FatalError as error:
        raise UserError(str(error)) from None
    return client


def retirement_notes(models: Iterable[Model], today: date) -> list[str]:
    endings = (retirement(model.id) for model in models if not model.base_url)
    return [ending.sentence(today) for ending in endings if ending]


def configured(settings: ModelConfig) -> Model:
    price = Price(**settings.price.model_dump()) if settings.price else None
    return Model(**settings.model_dump(exclude={"price"}), price=price)


def _unless_misspelt(model: Model) -> Model:
    """Other numbers may be a newer model than the price list knows; other letters are a typo."""
    if not prices.is_priced(model):
        listed = prices.listed_models()
        if _letters(model.id) not in map(_letters, listed):
            for near in get_close_matches(model.id, listed, n=1, cutoff=0.85):
                raise UserError(
                    f"Unknown model '{model.id}'. Did you mean '{near}'? "
                    "A new model can be named under 'models' in config.yaml."
                )
    return model


def _letters(model_id: str) -> str:
    return re.sub(r"[^a-z]", "", model_id)
