"""What a run has to say. Its sentences are in `templates/messages/run.txt`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from transjury.reports import Table, fit, message, phrase
from transjury.runs.calling import Trouble
from transjury.runs.plan import Estimate, Task
from transjury.runs.regressions import Regression, compare_with_baselines
from transjury.runs.report_tables import report_tables
from transjury.runs.results import Results
from transjury_providers import Model, prices

_MOST_REASONS = 5


@dataclass
class Outcome:
    """A run's report, as plain text for a terminal. Any of it may quote a person or a model."""

    state: Literal["waiting", "done", "failed"]
    sentences: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    regressions: list[Regression] = field(default_factory=list)
    calls: int = 0

    @property
    def markdown(self) -> str:
        """The report as a comment. If it is too long, it loses its examples first."""
        return fit(
            lambda most: message("run_report", outcome=self, most=most), len(self.regressions)
        )


def forecast(
    estimate: Estimate, systems: int, entries: int, repeats: int, notes: Sequence[str]
) -> Outcome:
    """Report how many calls a run will make, and what they should cost."""
    sentence = phrase(
        "run.forecast", estimate=estimate, systems=systems, entries=entries, repeats=repeats
    )
    all_notes = [*notes, *unpriced_note(estimate.unpriced)]
    return Outcome("done", [sentence], notes=all_notes, calls=estimate.calls)


def waiting(calls: int, in_batches: int, trouble: Trouble, notes: Sequence[str]) -> Outcome:
    """Report why a run has paused. `calls` are still missing, of which some are `in_batches`."""
    sentences = []
    if in_batches:
        sentences.append(phrase("run.batch_working", calls=in_batches))
    if trouble.out_of_time:
        sentences.append(phrase("run.out_of_time", calls=calls - in_batches))
    elif calls > in_batches:
        sentences.append(phrase("run.waiting_for_room", calls=calls - in_batches))
    return Outcome("waiting", sentences, list(trouble.stops), list(notes))


def finished(
    results: Results,
    missing: Sequence[Task],
    trouble: Trouble,
    spent: float,
    models: Sequence[Model],
    notes: Sequence[str],
) -> Outcome:
    """Report a run that has ended, with its tables. This also stores the scores behind them."""
    unpriced = [model.id for model in dict.fromkeys(models) if not prices.is_priced(model)]
    is_guess = bool(spent and (unpriced or results.has_unknown_costs))
    sentences = [phrase("run.finished", results=results, spent=spent, is_guess=is_guess)]
    if missing:
        sentences.append(phrase("run.run_again"))
    if results.cut_off:
        sentences.append(phrase("run.cut_off", answers=results.cut_off))

    comparisons, regressions = compare_with_baselines(results)
    tables = [*comparisons, *report_tables(results)] if results.answered else []
    results.save_scores()

    has_failed = trouble.stops or (missing and not results.answered)
    return Outcome(
        state="failed" if has_failed else "done",
        sentences=sentences,
        problems=[*trouble.stops, *_failures(missing, trouble)],
        notes=[*notes, *unpriced_note(unpriced)],
        tables=tables,
        regressions=regressions,
    )


def unpriced_note(models: Iterable[str]) -> list[str]:
    """Return a note for each model whose price is unknown."""
    return [phrase("run.unpriced", model=model, rate=prices.UNKNOWN_PRICE) for model in models]


def _failures(missing: Sequence[Task], trouble: Trouble) -> list[str]:
    """Group the failed calls by model and reason, the commonest first."""
    by_reason: dict[tuple[str, str], list[str]] = defaultdict(list)
    for task in missing:
        reason = trouble.failures.get(task.key)
        if reason:
            by_reason[task.model.id, reason].append(task.awaited[0].entry)
    commonest = sorted(by_reason.items(), key=lambda item: -len(item[1]))

    lines = []
    for (model, reason), entries in commonest[:_MOST_REASONS]:
        lines.append(phrase("run.failed_calls", model=model, entries=entries, reason=reason))
    other_calls = sum(len(entries) for _, entries in commonest[_MOST_REASONS:])
    if other_calls:
        lines.append(phrase("run.other_failures", calls=other_calls))
    return lines
