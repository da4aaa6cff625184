"""The settings in `config.yaml`. Every key has a default."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, create_model, field_validator

from transjury.records.base import Frozen, Record
from transjury.records.check_config import CheckConfig
from transjury.records.entry_types import TYPE_RULES
from transjury.records.judging import JudgeConfig
from transjury.records.run_config import BudgetConfig, ModelConfig, Schedule


def language_code(typed: str) -> str:
    """Return a code in lower case, or raise `ValueError` if it is none."""
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", typed):
        raise ValueError(f"{typed!r} is not a language code, such as en or zh-cn")
    return typed.lower()


LanguageCode = Annotated[str, AfterValidator(language_code)]


class LanguagePair(Frozen):
    source: LanguageCode = "en"
    target: LanguageCode = "zh-cn"


class LanguagePairRecord(Record):
    """The pair that the stored entries and outputs are in."""

    source: str
    target: str


class Targets(Frozen):
    """How many entries of each type the benchmark aims for."""

    def of(self, entry_type: str) -> int:
        target: int = getattr(self, TYPE_RULES[entry_type].plural)
        return target


def _add_target_keys() -> type[Targets]:
    """Return `Targets` with one key for each entry type."""
    keys: dict[str, Any] = {}
    for rules in TYPE_RULES.values():
        keys[rules.plural] = (NonNegativeInt, rules.default_target)
    return create_model("Targets", __base__=Targets, **keys)


if not TYPE_CHECKING:  # A type checker cannot follow a class that is built from a table.
    Targets = _add_target_keys()


class Voting(Frozen):
    """The `voting` section. A person is listed by login, or by id, which survives a rename."""

    open_pairs: Annotated[int, Field(ge=0, le=500)] = 10
    votes_per_pair: Annotated[int, Field(ge=1, le=100)] = 1
    grace_minutes: NonNegativeInt = 60
    second_voter_share: Annotated[float, Field(ge=0, le=1)] = 0.2
    second_voter_hours: NonNegativeInt = 48
    voters: Literal["anyone", "collaborators"] | tuple[int | str, ...] = "anyone"
    min_account_days: NonNegativeInt = 30
    admitted: tuple[int | str, ...] = ()  # they may vote, whatever the two keys above say
    excluded: tuple[int | str, ...] = ()
    page_url: Annotated[str, Field(pattern=r"^https?://[^\s<>()]+$")] | None = None


class Config(Frozen):
    """The whole of `config.yaml`."""

    # The defaults need no validation, and building their validators would slow every start.
    language_pair: LanguagePair = LanguagePair.model_construct()
    glossary_path: str | None = None
    domains: Annotated[tuple[str, ...], Field(min_length=1)] = ("general",)
    targets: Targets = Targets.model_construct()
    production: str | None = None
    retired: tuple[str, ...] = ()
    voting: Voting = Voting.model_construct()
    models: dict[str, ModelConfig] = Field(default_factory=dict)
    budget: BudgetConfig = BudgetConfig.model_construct()
    schedule: Schedule = Schedule.model_construct()
    checks: CheckConfig = CheckConfig.model_construct()
    judge: JudgeConfig = JudgeConfig.model_construct()

    @field_validator("domains")
    @classmethod
    def _check_domains(cls, domains: tuple[str, ...]) -> tuple[str, ...]:
        """Refuse a domain that cannot be an option in a form's dropdown."""
        seen: set[str] = set()
        for domain in domains:
            folded = domain.casefold()
            if folded in seen:
                raise ValueError(f"{domain!r} is listed twice")
            if folded == "none" or "," in domain or not domain.strip():
                raise ValueError(f"{domain!r} cannot be an option in an issue form")
            seen.add(folded)
        return domains
