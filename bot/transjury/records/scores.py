"""The automatic scores of one text. They are derived, and stored only to save time."""

from typing import TYPE_CHECKING, Literal, TypeVar

from pydantic import ConfigDict
from pydantic.dataclasses import dataclass

from transjury_scoring.finding import Finding, Kind
from transjury_scoring.metrics import METRICS

MAX_STORED_FINDINGS = 10
T = TypeVar("T")


def _with_a_field_for_each_metric(record: type[T]) -> type[T]:
    for name in METRICS:
        record.__annotations__[name] = bool | float | None
        setattr(record, name, None)
    return record


@dataclass(
    frozen=True,
    slots=True,
    kw_only=True,
    config=ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False),
)
@_with_a_field_for_each_metric
class Scores:
    """A text's faults, and one field for each row of `METRICS`, such as `chrf`.

    A metric that does not apply to the text is None. Texts that score alike share a stored line.
    Each of its `keys` is a digest of one text, the scorer's version and all that the scorer read.
    """

    format: Literal[1] = 1
    keys: tuple[str, ...] = ()
    faults: tuple[Kind, ...] = ()
    fault_count: int = 0  # `findings` holds only the first few
    findings: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()  # they count against no system

    @property
    def ok(self) -> bool:
        return not self.faults

    if TYPE_CHECKING:
        # A type checker cannot see the fields that the table adds.
        def __getattr__(self, metric: str) -> float | None: ...
