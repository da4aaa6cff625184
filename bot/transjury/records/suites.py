"""Regression suites: the compact history that is committed."""

from typing import Literal

from pydantic import AwareDatetime, JsonValue

from transjury.records.base import Frozen, Id, Record

Status = Literal["passed", "failed", "error", "skipped"]
ORIGINAL = "original"  # the instruction that a case brings itself


class CaseOutcome(Frozen):
    """One case under one instruction. `error` and `skipped` are neither a pass nor a fail."""

    case: str
    instruction: str = ORIGINAL
    status: Status
    model: str = ""
    score: float | None = None
    note: str = ""


class SuiteRun(Record):
    """`known` names every case that the suite held, run or not; it is empty if one was invalid."""

    id: Id
    at: AwareDatetime
    words: str = ""
    scheduled: bool = False
    outcomes: tuple[CaseOutcome, ...] = ()
    known: tuple[str, ...] = ()
    cost: float | None = None

    def count(self, status: Status) -> int:
        return sum(outcome.status == status for outcome in self.outcomes)


class CaseProgress(Record):
    """The outputs of one case of an `/eval` that has not ended. `case` is the case's digest."""

    case: str
    outputs: tuple[dict[str, JsonValue], ...]
    costs: tuple[float | None, ...] = ()
    warnings: tuple[str, ...] = ()
