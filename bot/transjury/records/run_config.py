"""The `config.yaml` sections about models and money."""

import shlex
from datetime import date
from typing import Annotated, Self

from pydantic import (
    Field,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    field_validator,
    model_validator,
)

from transjury.records.base import Frozen

# We set these for each call, or they could raise its cost past what the caps reserve.
_NOT_PARAMETERS = ("model", "messages", "system", "stream", "n", "tools", "service_tier", "speed")
_OF_A_COMMAND = ("command", "version", "variables", "timeout", "install")

ModelId = Annotated[str, StringConstraints(pattern=r"^\S{1,200}$")]
# A URL with a password or a query would put a secret into the repository.
BaseUrl = Annotated[str, StringConstraints(pattern=r"^https?://[^\s@?#/][^\s@?#]*$")]
VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$")]


class PriceConfig(Frozen):
    """Dollars per million tokens, or per million characters for DeepL."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None


class ModelConfig(Frozen):
    """One entry under `models`: who serves the model, and how to call it.

    A system that takes no prompt needs no `id`. It is then known by its alias.
    """

    provider: str
    id: ModelId | None = None
    base_url: BaseUrl | None = None
    key_variable: VariableName | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    max_tokens: PositiveInt | None = None
    price: PriceConfig | None = None
    concurrency: Annotated[int, Field(ge=1, le=512)] | None = None
    command: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    version: Annotated[str, StringConstraints(pattern=r"\S", max_length=200)] | None = None
    variables: tuple[VariableName, ...] | None = None
    timeout: PositiveFloat | None = None
    install: str | None = None

    @model_validator(mode="after")
    def _has_the_keys_of_its_provider(self) -> Self:
        from transjury_providers.vendors import COMMAND, find_vendor

        if self.provider == COMMAND:
            needed = ["command", "version"]
            refused: tuple[str, ...] = ("base_url", "key_variable")
        else:
            needed = ["id"] if find_vendor(self.provider).takes_prompt else []
            refused = _OF_A_COMMAND
        for key in needed:
            if getattr(self, key) is None:
                raise ValueError(f"'{key}' is required with provider: {self.provider}")
        for key in refused:
            if getattr(self, key) is not None:
                raise ValueError(f"'{key}' cannot be set with provider: {self.provider}")
        return self

    @field_validator("command", mode="before")
    @classmethod
    def _words_of_a_command(cls, typed: object) -> object:
        if isinstance(typed, list):  # YAML reads the 4 of [translate, --beams, 4] as a number
            return [str(word) if type(word) is int else word for word in typed]
        if not isinstance(typed, str):
            return typed
        words = shlex.split(typed)
        for word in words:
            if word in ("|", "||", "&&", ";", "<", ">", "2>&1"):
                raise ValueError(
                    f"no shell reads this '{word}'; write sh -c '…' around the command"
                )
        return words

    @field_validator("version", mode="before")
    @classmethod
    def _version_as_text(cls, typed: object) -> object:
        if isinstance(typed, float):
            raise ValueError('put it in quotation marks, as in "1.10", which is not 1.1')
        return str(typed) if isinstance(typed, int | date) else typed

    @field_validator("install", mode="before")
    @classmethod
    def _lines_of_a_script(cls, typed: object) -> object:
        return "\n".join(map(str, typed)) if isinstance(typed, list) else typed

    @field_validator("variables", mode="before")
    @classmethod
    def _list_of_names(cls, typed: object) -> object:
        if isinstance(typed, dict):
            raise ValueError("list only the names, as in [MY_KEY]; a value belongs in a secret")
        return typed.replace(",", " ").split() if isinstance(typed, str) else typed

    @field_validator("variables")
    @classmethod
    def _refuse_the_jobs_token(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        from transjury_providers.translators.variables import belongs_to_job

        for name in names or ():
            if belongs_to_job(name):
                raise ValueError(f"{name} belongs to the job, and no program is given it")
        return names

    @field_validator("provider", mode="before")
    @classmethod
    def _name_of_a_vendor(cls, typed: object) -> str:
        # Imported here, so that a config with no models of its own is read without it.
        from transjury_providers.vendors import chat_vendors

        for vendor in chat_vendors():
            if str(typed).casefold() in (vendor.name, *vendor.other_names):
                return vendor.name
        names = ", ".join(vendor.name for vendor in chat_vendors())
        raise ValueError(f"must be one of {names}, not '{typed}'")

    @field_validator("parameters")
    @classmethod
    def _refuse_reserved_names(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in parameters:
            if name in ("max_tokens", "max_completion_tokens"):
                raise ValueError("set max_tokens beside 'parameters', not inside it")
            if name in _NOT_PARAMETERS:
                raise ValueError(f"{name!r} cannot be set")
        return parameters


class BudgetConfig(Frozen):
    """The caps on spending, in dollars, and on the size of one job."""

    per_command: NonNegativeFloat = 5
    per_month: NonNegativeFloat = 25
    minutes: PositiveFloat = 300
    calls_per_job: PositiveInt = 10_000


class Schedule(Frozen):
    """The words of a `/benchmark` and an `/eval` that run again at intervals."""

    benchmark: str | None = None
    eval: str | None = None
    every_days: PositiveInt = 7
