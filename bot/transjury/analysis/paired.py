"""The paired comparison of two systems: how each measure differs on the same entries."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from transjury.analysis.call_costs import Floats
from transjury.analysis.judges import Judge
from transjury.analysis.mean import Mean
from transjury.analysis.scored_outputs import ScoredOutput, by_entry
from transjury.reports import dollars, number, percent
from transjury.reports.figures import judge_score
from transjury_scoring.metrics import METRICS, Metric

_RANDOM_HALVES = 1_999
# Five differences all have the same sign, by chance, more often than one time in twenty.
_FEWEST_ENTRIES = 6
_STANDARD_ERRORS = 1.96  # on each side of a 95% interval

Conclusion = Literal["better", "worse", "the same", "no clear change", "too few entries"]


class PairedEntry(NamedTuple):
    """The outputs of two systems for one entry. Each side has one for each repeat."""

    before: list[ScoredOutput]
    after: list[ScoredOutput]


@dataclass(frozen=True)
class Measure:
    """Something that systems are compared on. `value_of` gives None where it does not apply."""

    label: str
    value_of: Callable[[ScoredOutput], float | None]
    show: Callable[[float], str]
    higher_is_better: bool = True

    def values(self, paired: PairedEntry) -> tuple[float, float] | None:
        """Return each side's mean over its repeats, if the measure applies to both."""
        before = Mean.of(map(self.value_of, paired.before)).value
        after = Mean.of(map(self.value_of, paired.after)).value
        if before is None or after is None:
            return None
        return before, after

    def change(self, paired: PairedEntry) -> float:
        """Return after minus before, or 0 if the measure does not apply."""
        before, after = self.values(paired) or (0, 0)
        return after - before

    def show_change(self, change: float) -> str:
        sign = "−" if change < 0 else "+"
        return sign + self.show(abs(change))


@dataclass(frozen=True)
class Difference:
    """Two systems' means on one measure. `interval` is the 95% interval of after minus before."""

    before: float
    after: float
    interval: tuple[float, float] | None
    conclusion: Conclusion


def metric_measure(metric: Metric) -> Measure:
    """Make a measure of one row of the table of metrics."""
    write = percent if metric.is_share else number
    return Measure(
        label=metric.short_label or metric.label,
        value_of=lambda output: output.metric(metric.name),
        show=lambda value: write(value, 1),
        higher_is_better=metric.direction == "higher",
    )


def judge_measure(judge: Judge) -> Measure:
    """Make a measure of one judge's scores."""
    return Measure(
        label=f"Judge ({judge.name})",
        value_of=lambda scored: judge.of_output(scored.entry, scored.output),
        show=judge_score,
    )


INTACT = Measure("Intact", lambda output: float(output.intact), lambda share: percent(share, 1))
COST = Measure(
    label="Cost per 1,000 such entries",
    value_of=lambda output: output.cost,
    show=lambda cost: dollars(cost * 1_000),
    higher_is_better=False,
)


def usual_measures(*, of_updates: bool = True) -> list[Measure]:
    """Return the measures that a comparison shows: faults, the main metrics and cost."""
    metrics = [metric for metric in METRICS.values() if metric.short_label]
    if not of_updates:
        metrics = [metric for metric in metrics if metric.scope != "update"]
    return [INTACT, *map(metric_measure, metrics), COST]


def pair_by_entry(
    before: Iterable[ScoredOutput], after: Iterable[ScoredOutput]
) -> dict[str, PairedEntry]:
    """Pair two systems' outputs on the entries that both have."""
    earlier = by_entry(before)
    paired = {}
    for entry_id, outputs in by_entry(after).items():
        if entry_id in earlier:
            paired[entry_id] = PairedEntry(earlier[entry_id], outputs)
    return paired


def compare(measure: Measure, entries: Iterable[PairedEntry]) -> Difference | None:
    """Compare two systems on one measure. Return None if it applies to no entry."""
    values = [measure.values(entry) for entry in entries]
    return compare_values(measure, [both for both in values if both is not None])


def compare_values(measure: Measure, values: Sequence[tuple[float, float]]) -> Difference | None:
    """Compare two systems, given each observation's value before and after."""
    if not values:
        return None
    changes = [after - before for before, after in values]
    bounds = interval(changes)
    mean_before = fmean(before for before, _ in values)
    mean_after = fmean(after for _, after in values)
    return Difference(mean_before, mean_after, bounds, _conclude(measure, changes, bounds))


def interval(changes: Sequence[float]) -> tuple[float, float] | None:
    """Return the 95% interval of the mean change, or None if there are too few entries.

    It inverts the sign-flip test, by taking quantiles of the means of random halves (Hartigan,
    1969). Unlike a bootstrap, it never calls a change clear when only a few entries changed.
    """
    if len(changes) < _FEWEST_ENTRIES:
        return None
    values = np.asarray(changes)
    rng = np.random.default_rng(0)
    means = []
    for _ in range(_RANDOM_HALVES):
        half = values[rng.random(len(values)) < 0.5]
        if half.size:
            means.append(half.mean())
    low, high = np.quantile(means, [0.025, 0.975])
    changed = values[values != 0]
    if changed.size and (changed.size < _FEWEST_ENTRIES or 0 in (low, high)):
        wide_low, wide_high = _wide_interval(values, changed)
        return min(float(low), wide_low), max(float(high), wide_high)
    return float(low), float(high)


def _wide_interval(values: Floats, changed: Floats) -> tuple[float, float]:
    """Return a normal interval, as if one more entry had changed each way.

    Random halves hold only the changes that were seen. If those are few, an end falls on exactly 0,
    as if no entry could change the other way.
    """
    mean = float(values.mean())
    squares = float((changed**2).mean()) * (changed.size + 2)
    margin = _STANDARD_ERRORS * math.sqrt(squares) / values.size
    largest = float(np.abs(changed).max())
    return max(mean - margin, -largest), min(mean + margin, largest)


def _conclude(
    measure: Measure, changes: list[float], bounds: tuple[float, float] | None
) -> Conclusion:
    changed_entries = len(changes) - changes.count(0)
    if not changed_entries:
        return "the same"
    if bounds is None:
        return "too few entries"
    low, high = bounds
    if changed_entries < _FEWEST_ENTRIES or low <= 0 <= high:
        return "no clear change"
    went_up = low > 0
    return "better" if went_up == measure.higher_is_better else "worse"
