"""The judge's part in a comparison. Whatever stops the judge becomes a note, never a failure."""

from collections.abc import Callable, Sequence

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import Item, items_of
from transjury.llm.costs import Estimate, estimate
from transjury.llm.output_judge import OutputJudge, Texts
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury.runs.compare.options import CompareOptions
from transjury.runs.run import ActiveRun

# The judge only has to tell which system is ahead. Past this many items, it adds little but cost.
USUAL_ITEMS = 200


def forecast_judging(corpus: Corpus, options: CompareOptions, systems: Sequence[str]) -> list[str]:
    """Return a sentence on what the judge would cost. The source stands in for a missing text."""
    if options.judge is False:
        return []
    try:
        judge = OutputJudge(corpus.store)
    except UserError as error:
        return [phrase("compare.no_judge", reason=str(error))]
    items = []
    for item in _shuffled_items(corpus, options):
        stand_ins = {system: f"{item.entry.source} {system[:4]}" for system in systems}
        items.append(item._replace(texts=stand_ins | item.texts))
    cost = _estimate(judge, _texts(_worth_judging(items, options, systems), systems))
    return [phrase("compare.judge_forecast", estimate=cost)] if cost.calls else []


def judge_outputs(
    corpus: Corpus,
    run: ActiveRun,
    options: CompareOptions,
    systems: Sequence[str],
    before_paying: Callable[[str], None],
) -> list[str]:
    """Have the judge score what a key and the caps allow, and return notes for the report."""
    if options.judge is False:
        return []
    executor = run.executor
    wanted = _worth_judging(_shuffled_items(corpus, options), options, systems)
    try:
        judge = OutputJudge(run.store)
        if not judge.unscored(_texts(wanted, systems)):
            return []
        executor.clients.check([judge.model])
    except UserError as error:
        return [phrase("compare.no_judge", reason=str(error))]

    # Whole items are left out, so that every system is judged on the same ones.
    items = wanted
    cost = _estimate(judge, _texts(items, systems))
    while items and cost.counted > executor.budget.left:
        items = items[: len(items) * 2 // 3]
        cost = _estimate(judge, _texts(items, systems))
    notes = []
    if len(items) < len(wanted):
        notes.append(phrase("compare.judge_capped", items=len(items), wanted=len(wanted)))
    if cost.calls:
        before_paying(phrase("compare.judging", estimate=cost))
        notes += _score(run, judge, _texts(items, systems))
    return notes


def _score(run: ActiveRun, judge: OutputJudge, texts: Texts) -> list[str]:
    """Ask the judge, and return a note if some texts are left without a score."""
    problems = run.executor.problems
    earlier_failures = set(problems.failures)
    try:
        judge.score(texts, run.executor, run.job.now)
    except UserError as error:
        problems.stop(str(error))
    unscored = len(judge.unscored(texts))
    if not unscored:
        return []
    failures = [why for key, why in problems.failures.items() if key not in earlier_failures]
    reasons = [*problems.stops, *failures]
    return [phrase("compare.judge_unfinished", texts=unscored, reason="".join(reasons[:1]))]


def _shuffled_items(corpus: Corpus, options: CompareOptions) -> list[Item]:
    """Return the run's items in an order that is random, and the same each time."""
    items = []
    for entry in options.run.entries:
        items += items_of(corpus, entry)
    return sorted(items, key=lambda item: digest(item.id))


def _worth_judging(
    items: list[Item], options: CompareOptions, systems: Sequence[str]
) -> list[Item]:
    """Return the items on which the systems differ: all with `judge=true`, or else a sample."""
    differing = [item for item in items if len(_texts([item], systems)) > 1]
    return differing if options.judge else differing[:USUAL_ITEMS]


def _texts(items: Sequence[Item], systems: Sequence[str]) -> list[tuple[Entry, str]]:
    """Return each different text that these systems wrote, with its item's entry."""
    texts = []
    for item in items:
        written = [item.texts[system] for system in systems if system in item.texts]
        texts += [(item.entry, text) for text in dict.fromkeys(written)]
    return texts


def _estimate(judge: OutputJudge, texts: Texts) -> Estimate:
    return estimate(judge.planned_calls(judge.unscored(texts)))
