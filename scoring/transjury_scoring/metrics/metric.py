"""What a metric is, and what it is given to measure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

# Every command loads the table of metrics, so it must not load the checker.
if TYPE_CHECKING:
    from transjury_scoring.checks import Report
    from transjury_scoring.glossary import Matcher, Term
    from transjury_scoring.updates.changes import Outcome

Direction = Literal["higher", "lower"]
# What a metric holds a translation against: the source's markup, the conventions of the target
# language, the glossary, the entry's reference, or an update's old texts.
Scope = Literal["markup", "style", "glossary", "reference", "update"]


@dataclass(frozen=True, slots=True)
class Sample:
    """One translation of one entry, with all that a metric may need to know about it."""

    text: str
    prose: str  # the text without its markup
    is_term: bool
    report: "Report"  # the checker's findings, and the blocks of both texts
    references: tuple[str, ...]  # the reference and its alternatives, as they were written
    reference_prose: tuple[str, ...]  # the prose of those that have any
    terms: "list[Term]"  # the glossary's terms that the source uses
    glossary: "Matcher"
    update: "Outcome | None" = None  # what it did to the old translation, if there is one


@dataclass(frozen=True, kw_only=True)
class Metric:
    """One row of the table of metrics."""

    name: str  # its key in stored scores and in downloads
    label: str
    short_label: str = ""  # a metric that has one is also shown in run reports and comparisons
    direction: Direction  # which values are the better ones
    scope: Scope
    measure: Callable[[Sample], float | None]  # returns None if there is nothing to measure
    is_share: bool = True  # whether it runs from 0 to 1, and is shown as a percentage
    decimals: int = 4  # how many are stored
    miss_label: str = ""  # what a value below 1 means, if a good translation always scores 1

    @property
    def rewards_copying(self) -> bool:
        """Whether a system scores better if its prompt shows the expected answer."""
        return self.scope in ("glossary", "reference")

    def score(self, sample: Sample) -> float | None:
        """Return the value to store. A yes or no stays a bool."""
        value = self.measure(sample)
        if isinstance(value, float):
            return round(value, self.decimals)
        return value
