"""The `config.yaml` sections about models and money."""

from pydantic import NonNegativeFloat

from transjury.domain.base import Model


class ModelConfig(Model):
    provider: str
    id: str


class Budget(Model):
    per_command: NonNegativeFloat = 5
    per_month: NonNegativeFloat = 25


class Schedule(Model):
    benchmark: str | None = None
    eval: str | None = None
