"""One system's outputs, each joined with its entry, its scores and its cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from transjury.analysis.call_costs import call_costs
from transjury.analysis.scorecards import Scorecards, Summary
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.records.scores import Scores
from transjury_scoring.metrics import Metric


@dataclass(frozen=True)
class ScoredOutput:
    entry: Entry
    output: Output
    scores: Scores | None  # None for a cut-off or refused answer, which is no translation
    cost: float | None  # of a direct call, without the one-time cache write

    @property
    def intact(self) -> bool:
        """Whether this is a translation with no fault."""
        return self.scores is not None and self.scores.ok

    @property
    def faults(self) -> tuple[str, ...]:
        return self.scores.faults if self.scores else (self.output.status,)

    def metric(self, name: str) -> float | None:
        """Return the value of one of `METRICS`, or None if it does not apply."""
        return getattr(self.scores, name) if self.scores else None


def score_outputs(cards: Scorecards, outputs: Sequence[tuple[Entry, Output]]) -> list[ScoredOutput]:
    """Score the outputs of one system, each given with its entry."""
    calls = call_costs([output for _, output in outputs])
    costs = {}
    for output, cost in zip(calls.outputs, calls.recurring.tolist(), strict=True):
        costs[output.entry, output.repeat] = cost
    scored = []
    for entry, output in outputs:
        scores = cards.of(entry, output.text) if output.status == "ok" else None
        cost = costs.get((output.entry, output.repeat))
        scored.append(ScoredOutput(entry, output, scores, cost))
    return scored


def by_entry(outputs: Iterable[ScoredOutput]) -> dict[str, list[ScoredOutput]]:
    """Group outputs by their entry's id. An entry has several if it was run with repeats."""
    grouped: dict[str, list[ScoredOutput]] = {}
    for output in outputs:
        grouped.setdefault(output.entry.id, []).append(output)
    return grouped


def is_flattered(metric: Metric, system: System, summary: Summary) -> bool:
    """Say whether the system's prompt gave away what this metric looks for in these outputs."""
    if metric.scope == "glossary" and system.shown_glossary:
        return True
    return metric.rewards_copying and summary.shown_answers > 0
