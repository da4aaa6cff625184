"""What is done with the plan of a comparison: preview it, or carry it out and ask the question."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from transjury.analysis.corpus import Corpus
from transjury.analysis.decisions import is_overturned
from transjury.analysis.progress import Progress, silent
from transjury.analysis.question import current_comparison, question_of, stored_decision
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.standings import standings
from transjury.records.questions import Comparison
from transjury.reports import phrase
from transjury.runs.compare.judging import forecast_judging, judge_outputs
from transjury.runs.compare.names import Runnable, Stored
from transjury.runs.compare.options import CompareOptions
from transjury.runs.compare.report import comparison_report
from transjury.runs.plan import RunPlan
from transjury.runs.report import RunReport
from transjury.runs.run import ActiveRun
from transjury.runs.steps import carry_out, preview
from transjury.store import Store

_A_MOMENT = timedelta(microseconds=1)


def preview_comparison(plan: RunPlan, options: CompareOptions) -> RunReport:
    """Report what a comparison would cost. This needs no key, and sends and saves nothing."""
    run = plan.run
    corpus = Corpus(run.store)
    report = preview(plan)
    names = _names(corpus, run, options)
    judging = forecast_judging(corpus, options, list(names))
    calls, *ending = report.sentences
    if not plan.estimate.calls:
        calls = phrase("compare.nothing_to_run")
    opening = phrase("compare.would_ask", names=list(names.values()))
    return replace(report, sentences=[opening, calls, *judging, *ending])


def carry_out_comparison(
    plan: RunPlan,
    options: CompareOptions,
    issue: int | None,
    before_paying: Callable[[str], None],
    progress: Progress = silent,
) -> RunReport:
    """Make an approved plan's calls, have the outputs judged, and make this the question.

    A run that fails or has to wait stores no question, so the open one stays as it is.
    `before_paying` hears what the judge will cost.
    """
    run = plan.run
    outcome = carry_out(plan, progress)
    if outcome.state != "done":
        return outcome
    corpus = Corpus(run.store)
    names = _names(corpus, run, options)
    never_answered = [name for system, name in names.items() if system not in corpus.systems]
    if never_answered:
        problem = phrase("compare.never_answered", names=never_answered)
        return replace(outcome, state="failed", tables=[], problems=[problem, *outcome.problems])

    cards = Scorecards(corpus)
    cards.score_entries(options.run.entries, progress)
    notes = [*outcome.notes, *judge_outputs(corpus, run, options, list(names), before_paying)]
    if run.executor.budget.halted:  # it was cancelled, so the open question must stay
        return RunReport("failed", problems=[run.executor.budget.halted])
    asked = Comparison(
        id=run.job.id,
        words=options.run.words,
        systems=tuple(names),
        types=options.entry_filter.types,
        domains=options.entry_filter.domains,
        n=options.n,
        at=run.job.now,
        author=run.job.author,
        issue=issue,
    )
    news = _ask(corpus, cards, asked)
    report = comparison_report(corpus, cards, asked, news, run.executor.budget.spent)
    cards.save()
    # The run's first sentence only counts its answers. The others say what is missing or cut off.
    report.sentences += outcome.sentences[1:]
    return replace(report, problems=outcome.problems, notes=notes)


def _ask(corpus: Corpus, cards: Scorecards, asked: Comparison) -> list[str]:
    """Store a comparison. Return what to say about the one that it replaces or gives way to."""
    store = corpus.store
    current = current_comparison(corpus, but_for=asked.id)
    if current and asked.issue is None and _is_asked_again(corpus, cards, current, asked):
        return []

    # The comparison with the latest time is the question.
    if current and _was_asked_later(store, current, asked):
        _store_at(store, asked, min(asked.at, current.at - _A_MOMENT))
        return [phrase("compare.gives_way", comparison=current)]
    # The clocks of two machines can differ.
    times = [one.at + _A_MOMENT for one in store.comparisons if one.id != asked.id]
    _store_at(store, asked, max([asked.at, *times]))
    if current and stored_decision(corpus, question_of(current)) is None:
        return [phrase("compare.replaces", comparison=current)]
    return []


def _store_at(store: Store, comparison: Comparison, at: datetime) -> None:
    store.comparisons.add(comparison.id, [comparison.model_copy(update={"at": at})])


def _was_asked_later(store: Store, current: Comparison, asked: Comparison) -> bool:
    """Say whether somebody asked for the current comparison while this one waited for its run."""
    if current.issue is not None and asked.issue is not None:
        return int(current.id) > int(asked.id)  # GitHub numbers comments in order
    # A comparison in a terminal has no request, and does not wait.
    return any(request.at < current.at <= asked.at for request in store.requests.get(asked.id))


def _is_asked_again(
    corpus: Corpus, cards: Scorecards, current: Comparison, asked: Comparison
) -> bool:
    """Say whether a command in a terminal only asks how the current comparison stands.

    If later votes have overturned its decision, the command asks for a new one.
    """
    for field in ("systems", "types", "domains"):
        if set(getattr(current, field)) != set(getattr(asked, field)):
            return False
    decision = stored_decision(corpus, question_of(current))
    if decision is None:
        return True
    return not is_overturned(corpus, decision, standings(corpus, cards).verdict_now)


def _names(corpus: Corpus, run: ActiveRun, options: CompareOptions) -> dict[str, str]:
    """Return the name of each system to compare, by its id, in the order of the command."""
    of_run = {Runnable(one.model, one.prompt): one.system for one in run.model_systems}
    names = {}
    for named in options.systems:
        if isinstance(named, Stored):
            names[named.id] = corpus.names[named.id]
        else:
            names[of_run[named].id] = of_run[named].name
    return names
