"""The first step of a run: which calls it will make, by which route, and at what cost."""

from collections import defaultdict
from dataclasses import dataclass

from transjury.analysis.items import passages_of
from transjury.llm.costs import Estimate, PlannedCall, estimate
from transjury.llm.executor import Executor
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury.runs.batches import batches_hold_money, calls_in_batches, collect_batches
from transjury.runs.missing import Missing, find_missing
from transjury.runs.options import Options
from transjury.runs.prompt_fit import notes_on_fit
from transjury.runs.results import Results
from transjury.runs.routing import Routes, route
from transjury.runs.run import ActiveRun, Job, open_run, save_run
from transjury.store import Store
from transjury_providers import prices


@dataclass(frozen=True)
class RunPlan:
    """What a run will do. If it `must_wait` for a batch, it makes no call this time."""

    run: ActiveRun
    routes: Routes
    estimate: Estimate
    must_wait: bool


def plan_run(store: Store, options: Options, job: Job, executor: Executor) -> RunPlan:
    """Plan a run. This spends nothing, and writes only the batches that have come back."""
    run = open_run(store, options, job, executor)
    missing = find_missing(run)
    if store.batches.names() and not (options.dry_run or job.is_shard):
        _collect(run, missing)
        missing = find_missing(run)
    if not job.is_shard:
        run.outputs.add_free(missing.free)

    in_batches = calls_in_batches(store)
    to_make = []
    for key, call in missing.calls.items():
        if job.makes_call(key) and key not in in_batches and key not in executor.problems.failures:
            to_make.append(call)
    routes = route(to_make, options.batch)
    run.notes.extend(dict.fromkeys(routes.notes))
    run.notes.extend(_notes_on_parts(routes))
    run.notes.extend(notes_on_fit(options.grid, options.entries))

    # The judge's turn comes when the last batch is in, so it is no reason to start before that.
    only_awaits_batches = not to_make and not in_batches.isdisjoint(missing.calls)
    return RunPlan(
        run=run,
        routes=routes,
        estimate=estimate([*routes.direct, *_judge_calls(run, routes)], routes.batched),
        must_wait=only_awaits_batches or _lacks_room(run, routes),
    )


def _collect(run: ActiveRun, missing: Missing) -> None:
    """Store the batches that have ended. Raises if one that this run needs cannot be read."""
    job = run.job
    collected = collect_batches(
        run.store, run.executor, run.outputs, job.id, job.now, needed=set(missing.calls)
    )
    run.executor.problems.failures.update(collected.failures)
    save_run(run)
    if collected.obstacles:
        raise UserError(*dict.fromkeys(collected.obstacles))
    if collected.paid_by_others:
        run.notes.append(phrase("run.batches_collected", cost=collected.paid_by_others))


def _notes_on_parts(routes: Routes) -> list[str]:
    """Say how many documents each model gets in parts, because its terms may drift between them."""
    documents: dict[str, set[str]] = defaultdict(set)
    for call in routes.calls:
        documents[call.model.id].update(blank.entry for blank in call.awaited if blank.part)
    notes = []
    for model, entries in documents.items():
        if entries:
            notes.append(phrase("run.in_parts", model=model, documents=len(entries)))
    return notes


def _lacks_room(run: ActiveRun, routes: Routes) -> bool:
    """Say whether the calls exceed the caps now, but may fit once earlier batches are back."""
    if not batches_hold_money(run):
        return False
    worst_case = sum(prices.worst_case(each.model, each.call, batch=True) for each in routes.calls)
    return worst_case > run.executor.budget.left


def _judge_calls(run: ActiveRun, routes: Routes) -> list[PlannedCall]:
    """Return the judge's likely calls. A text of about the same length stands for each to come."""
    if run.judge is None:
        return []
    results = Results(run)
    entries = {entry.id: entry for entry in run.options.entries}
    to_come = []
    blanks = [call.awaited[0] for call in routes.calls]
    # A document that goes in several parts still makes one text.
    slots = dict.fromkeys((blank.system, blank.entry) for blank in blanks if blank.repeat == 0)
    for number, (_, entry_id) in enumerate(slots):
        entry = entries[entry_id]
        for item in passages_of(results.corpus, entry) if entry.is_divided else [entry]:
            # The number makes each of these texts a new one.
            to_come.append((item, f"{item.reference or item.source} {number}"))
    return run.judge.planned_calls(run.judge.unscored([*results.texts(), *to_come]))
