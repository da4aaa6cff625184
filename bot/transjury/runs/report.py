"""What a run has to say. Its sentences are in `templates/messages/run.txt`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from transjury.llm.costs import Estimate
from transjury.llm.executor import Problems
from transjury.reports import Table, fit, message, phrase
from transjury.runs.missing import MissingCall
from transjury.runs.regressions import WorseOutput, compare_with_baselines
from transjury.runs.report_tables import report_tables
from transjury.runs.results import Results
from transjury.runs.run import ActiveRun
from transjury_providers import prices

_MOST_REASONS = 5


@dataclass
class RunReport:
    """A run's report, as plain text for a terminal. Any of it may quote a person or a model."""

    state: Literal["waiting", "done", "failed"]
    sentences: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    regressions: list[WorseOutput] = field(default_factory=list)
    calls: int = 0

    @property
    def markdown(self) -> str:
        """The report as a comment. If it is too long, it loses its examples first."""
        return fit(
            lambda most: message("run_report", outcome=self, most=most), len(self.regressions)
        )


def forecast(run: ActiveRun, estimate: Estimate) -> RunReport:
    """Report how many calls a run will make, and what they should cost."""
    sentence = phrase(
        "run.forecast",
        estimate=estimate,
        systems=len(run.systems),
        entries=len(run.options.entries),
        repeats=run.options.repeats,
    )
    notes = [*run.notes, *unpriced_notes(estimate.unpriced)]
    return RunReport("done", [sentence], notes=notes, calls=estimate.calls)


def waiting(run: ActiveRun, calls: int, in_batches: int) -> RunReport:
    """Report why a run has paused. `calls` are still missing, of which some are `in_batches`."""
    problems = run.executor.problems
    sentences = []
    if in_batches:
        sentences.append(phrase("run.batch_working", calls=in_batches))
    if problems.out_of_time:
        sentences.append(phrase("run.out_of_time", calls=calls - in_batches))
    elif calls > in_batches:
        sentences.append(phrase("run.waiting_for_room", calls=calls - in_batches))
    return RunReport("waiting", sentences, list(problems.stops), list(run.notes))


def finished(run: ActiveRun, results: Results, missing: Sequence[MissingCall]) -> RunReport:
    """Report a run that has ended, with its tables. This also stores the scores behind them."""
    problems = run.executor.problems
    spent = run.executor.budget.spent
    models = list(run.options.models)
    if run.judge:
        models.append(run.judge.model)
    unpriced = [model.id for model in dict.fromkeys(models) if not prices.is_priced(model)]
    for each in run.model_systems:
        if each.model.program and results.knows_costs(each.system) and each.model.id in unpriced:
            unpriced.remove(each.model.id)  # the program has said what it spent
    is_guess = bool(spent and (unpriced or results.has_unknown_costs))
    sentences = [phrase("run.finished", results=results, spent=spent, is_guess=is_guess)]
    if missing:
        sentences.append(phrase("run.run_again"))
    if results.cut_off:
        sentences.append(phrase("run.cut_off", answers=results.cut_off))

    comparisons, regressions = compare_with_baselines(results)
    tables = [*comparisons, *report_tables(results)] if results.answered else []
    results.save_scores()

    has_failed = problems.stops or (missing and not results.answered)
    return RunReport(
        state="failed" if has_failed else "done",
        sentences=sentences,
        problems=[*problems.stops, *_failures(missing, problems)],
        notes=[*run.notes, *unpriced_notes(unpriced)],
        tables=tables,
        regressions=regressions,
    )


def unpriced_notes(models: Iterable[str]) -> list[str]:
    """Return a note for each model whose price is unknown."""
    return [phrase("run.unpriced", model=model, rate=prices.UNKNOWN_PRICE) for model in models]


def _failures(missing: Sequence[MissingCall], problems: Problems) -> list[str]:
    """Group the failed calls by model and reason, the commonest first."""
    by_reason: dict[tuple[str, str], list[str]] = defaultdict(list)
    for call in missing:
        reason = problems.failures.get(call.key)
        if reason:
            by_reason[call.model.id, reason].append(call.awaited[0].entry)
    commonest = sorted(by_reason.items(), key=lambda item: -len(item[1]))

    lines = []
    for (model, reason), entries in commonest[:_MOST_REASONS]:
        lines.append(phrase("run.failed_calls", model=model, entries=entries, reason=reason))
    other_calls = sum(len(entries) for _, entries in commonest[_MOST_REASONS:])
    if other_calls:
        lines.append(phrase("run.other_failures", calls=other_calls))
    return lines
