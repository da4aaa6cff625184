"""The `config.yaml` sections about models and money."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    field_validator,
)

from transjury.records.base import Model

_PROVIDER_SPELLINGS = {"claude": "anthropic", "google": "gemini"}
# Set for each call, or able to multiply its cost past what the caps reserve.
_NOT_PARAMETERS = ("model", "messages", "system", "stream", "n", "tools", "service_tier", "speed")


class PriceConfig(Model):
    """Dollars per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None


class ModelConfig(Model):
    provider: Literal["anthropic", "openai", "gemini"]
    id: Annotated[str, StringConstraints(pattern=r"^\S{1,200}$")]
    base_url: Annotated[str, StringConstraints(pattern=r"^https?://[^\s@?#/][^\s@?#]*$")] | None = (
        None
    )
    key_variable: Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$")] | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    max_tokens: PositiveInt | None = None
    price: PriceConfig | None = None
    concurrency: Annotated[int, Field(ge=1, le=512)] | None = None

    @field_validator("provider", mode="before")
    @classmethod
    def _as_people_call_it(cls, provider: object) -> str:
        name = str(provider).casefold()
        return _PROVIDER_SPELLINGS.get(name, name)

    @field_validator("parameters")
    @classmethod
    def _leave_the_caps_alone(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in parameters:
            if name in ("max_tokens", "max_completion_tokens"):
                raise ValueError("set max_tokens beside 'parameters', not inside it")
            if name in _NOT_PARAMETERS:
                raise ValueError(f"{name!r} cannot be set")
        return parameters


class Budget(Model):
    per_command: NonNegativeFloat = 5
    per_month: NonNegativeFloat = 25
    minutes: PositiveFloat = 300
    calls_per_job: PositiveInt = 10_000


class Schedule(Model):
    benchmark: str | None = None
    eval: str | None = None
    every_days: PositiveInt = 7
