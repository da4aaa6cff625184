"""From a model's name to its settings. A comment can give a name, never an endpoint or a secret."""

import re
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches

from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.run_config import ModelConfig
from transjury_providers import Model, Price, Program, prices
from transjury_providers.retirements import retirement_of
from transjury_providers.vendors import Vendor, chat_vendors


def resolve_model(typed: str, config: Config, also: Iterable[str] = ()) -> Model:
    """Return the model that an alias or a vendor's own id names.

    `also` are other names to suggest after a typo.
    """
    named = aliases(config)
    try:
        return named[choose(typed, named, "model")]
    except UserError:
        pass  # it may be an id

    model_id = typed.casefold()
    same_id = [model for model in named.values() if model.id.casefold() == model_id]
    if same_id:
        return min(same_id, key=lambda model: bool(model.parameters))
    vendor = vendor_of(model_id)
    if vendor:
        model = Model(vendor.name, model_id)
        _refuse_misspelling(model)
        return model

    near_ids = get_close_matches(model_id[:80], prices.listed_models(), n=1, cutoff=0.8)
    name = choose(typed, [*named, *also, *near_ids], "model")
    return resolve_model(name, config)


def aliases(config: Config) -> dict[str, Model]:
    """Return each vendor's default model and those of config.yaml, by alias."""
    named = {}
    for vendor in chat_vendors():
        if vendor.alias:
            named[vendor.alias] = Model(vendor.name, vendor.default_model)
    for alias, settings in config.models.items():
        named[alias] = configured(settings, alias)
    return named


def vendor_of(model_id: str) -> Vendor | None:
    """Return the vendor whose models have ids like this one."""
    for vendor in chat_vendors():
        if vendor.id_pattern and re.fullmatch(vendor.id_pattern, model_id):
            return vendor
    return None


def configured(settings: ModelConfig, alias: str = "") -> Model:
    """Return the model that a section of config.yaml describes."""
    price = Price(**settings.price.model_dump()) if settings.price else None
    return Model(
        provider=settings.provider,
        id=settings.id or alias,
        base_url=settings.base_url,
        key_variable=settings.key_variable,
        parameters=settings.parameters,
        max_tokens=settings.max_tokens,
        price=price,
        concurrency=settings.concurrency,
        program=_program(settings),
    )


def display_name(model: Model, config: Config) -> str:
    """Return a model's id, or its alias if that alone tells it from another setting of the id."""
    same_id = {alias: each for alias, each in aliases(config).items() if each.id == model.id}
    has_other_settings = len(set(same_id.values())) > 1
    if has_other_settings and (model.parameters or model.base_url or model.program):
        return next(alias for alias, each in same_id.items() if each == model)
    return model.id


def retirement_notes(models: Iterable[Model], today: date) -> list[str]:
    """Return a sentence for each model whose shutdown has been announced."""
    notes = []
    for model in models:
        retirement = retirement_of(model)
        if retirement:
            notes.append(retirement.sentence(today))
    return notes


def _program(settings: ModelConfig) -> Program | None:
    if not settings.command or not settings.version:
        return None
    return Program(
        words=settings.command,
        version=settings.version,
        variables=settings.variables or (),
        timeout=settings.timeout or Program.timeout,
        install=settings.install or "",
    )


def _refuse_misspelling(model: Model) -> None:
    """Raise for an id that differs from a listed one in its letters.

    An id that differs only in its numbers may be newer than the price list.
    """
    if prices.is_priced(model):
        return
    listed = prices.listed_models()
    if _letters(model.id) in [_letters(each) for each in listed]:
        return
    near = get_close_matches(model.id, listed, n=1, cutoff=0.85)
    if near:
        raise UserError(
            f"Unknown model '{model.id}'. Did you mean '{near[0]}'? "
            "A new model can be named under 'models' in config.yaml."
        )


def _letters(model_id: str) -> str:
    return re.sub(r"[^a-z]", "", model_id)
