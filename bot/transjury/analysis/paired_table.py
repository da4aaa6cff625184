"""The paired comparison of two systems, laid out as a table."""

from collections.abc import Collection

from transjury.analysis.differences import Differences
from transjury.analysis.paired import (
    COST,
    Difference,
    Measure,
    PairedEntry,
    compare,
    usual_measures,
)
from transjury.reports import Table, phrase, plural
from transjury.reports.figures import NOT_APPLICABLE

_HEADER = ("Measure", "Before", "After", "Change", "95% interval", "Verdict")
_WORDS_FOR_COST = {"better": "cheaper", "worse": "dearer"}


def comparison_table(title: str, subject: str, entries: Collection[PairedEntry]) -> Table:
    """Return a row for each of the usual measures. `subject` names the two systems."""
    has_updates = any(paired.before[0].entry.is_update for paired in entries)
    rows = [_row(measure, entries) for measure in usual_measures(of_updates=has_updates)]
    caption = f"Paired on {plural(len(entries), 'entry', 'entries')}."
    return Table(title, _HEADER, rows, caption, subject)


def differences_table(differences: Differences) -> Table:
    """Return a row for each measure that applies to a system and its baseline."""
    rows = [_difference_row(measure, difference) for measure, difference in differences.rows]
    caption = phrase("compare.paired_on", differences=differences)
    subject = f"{differences.baseline} → {differences.rival}"
    return Table("What a switch changes", _HEADER, rows, caption, subject)


def _row(measure: Measure, entries: Collection[PairedEntry]) -> tuple[str, ...]:
    difference = compare(measure, entries)
    if difference is None:
        blank = "unknown" if measure is COST and entries else NOT_APPLICABLE
        return (measure.label, blank, blank, blank, blank, blank)
    return _difference_row(measure, difference)


def _difference_row(measure: Measure, difference: Difference) -> tuple[str, ...]:
    interval = NOT_APPLICABLE
    if difference.interval:
        low, high = difference.interval
        interval = f"{measure.show_change(low)} to {measure.show_change(high)}"
    conclusion: str = difference.conclusion
    if measure is COST:
        conclusion = _WORDS_FOR_COST.get(conclusion, conclusion)
    return (
        measure.label,
        measure.show(difference.before),
        measure.show(difference.after),
        measure.show_change(difference.after - difference.before),
        interval,
        conclusion,
    )
