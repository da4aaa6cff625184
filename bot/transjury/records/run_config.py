"""The `config.yaml` sections about models and money."""

from typing import Annotated

from pydantic import (
    Field,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    field_validator,
)

from transjury.records.base import Frozen

# We set these for each call, or they could raise its cost past what the caps reserve.
_NOT_PARAMETERS = ("model", "messages", "system", "stream", "n", "tools", "service_tier", "speed")

ModelId = Annotated[str, StringConstraints(pattern=r"^\S{1,200}$")]
# A URL with a password or a query would put a secret into the repository.
BaseUrl = Annotated[str, StringConstraints(pattern=r"^https?://[^\s@?#/][^\s@?#]*$")]
VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$")]


class PriceConfig(Frozen):
    """Dollars per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None


class ModelConfig(Frozen):
    """One entry under `models`: who serves the model, and how to call it."""

    provider: str
    id: ModelId
    base_url: BaseUrl | None = None
    key_variable: VariableName | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    max_tokens: PositiveInt | None = None
    price: PriceConfig | None = None
    concurrency: Annotated[int, Field(ge=1, le=512)] | None = None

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


class Budget(Frozen):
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
