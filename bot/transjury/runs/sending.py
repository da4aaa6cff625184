"""Sending a run's calls, directly and in batches, and storing the replies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from transjury.llm.budget import OverBudgetError
from transjury.llm.costs import estimate, is_paid_program
from transjury.llm.executor import Task
from transjury.reports import phrase
from transjury.runs.batches import batches_hold_money, calls_in_batches, submit_batches
from transjury.runs.missing import MissingCall, find_missing
from transjury.runs.outputs import fill_output
from transjury.runs.routing import Routes, calls_that_do_not_fit, route
from transjury.runs.run import ActiveRun, save_run, write_run
from transjury_providers import Call, Model, ProviderError, Reply
from transjury_providers.errors import NotFoundError

# The part of the money left that direct calls may take, if that spares a second batch.
_MOST_SPENT_TO_FIT = 0.05
_CALLS_BETWEEN_CHECKS = 64


def send(run: ActiveRun, routes: Routes) -> None:
    """Make a run's calls. A document that is cut off for good is then asked for in parts."""
    _send_once(run, routes)
    # The job that follows the shards sees all their parts.
    if run.job.is_shard or not any(entry.has_passages for entry in run.options.entries):
        return
    problems = run.executor.problems
    tried = {call.key for call in routes.calls}
    while True:
        missing = find_missing(run)
        run.outputs.add_free(missing.free)
        tried.update(calls_in_batches(run.store), problems.failures)
        new = [call for key, call in missing.calls.items() if key not in tried]
        if not new or problems.stops or problems.out_of_time:
            break
        tried.update(call.key for call in new)
        _send_once(run, route(new, run.options.batch))
    save_run(run)


def _send_once(run: ActiveRun, routes: Routes) -> None:
    """Make the direct calls, and then hand the others to each model's batch API."""
    _call_directly(run, routes.direct)
    batched = _trim_to_one_batch(run, routes.batched)
    for model in dict.fromkeys(call.model for call in batched):
        if not run.executor.problems.out_of_time:
            _call_in_batches(run, model, [call for call in batched if call.model == model])


def _call_directly(run: ActiveRun, calls: Sequence[MissingCall]) -> None:
    calls = _prepare_programs(run, calls)
    tasks = [Task(call.key, partial(_ask, run, call), call.model) for call in calls]
    # A system's stored outputs show which reply limit it needs. For a new one, a call must tell.
    with_outputs = run.outputs.system_ids()
    has_new_system = any(each.system.id not in with_outputs for each in run.model_systems)
    _reserve_for_first_calls(run, calls)
    run.executor.run(tasks, lambda: write_run(run), first_call_alone=has_new_system)


def _prepare_programs(run: ActiveRun, calls: Sequence[MissingCall]) -> list[MissingCall]:
    """Have the caps expect what each program has cost before. Return the calls in a safe order.

    A program's longest text goes first, while the most money is left. It then shows what to set
    aside for each of the others.
    """
    ordered = list(calls)
    for each in run.model_systems:
        if not is_paid_program(each.model):
            continue
        own = [call for call in calls if call.model == each.model]
        if not own:
            continue
        longest_entry = max(run.options.entries, key=lambda entry: len(entry.source))
        highest_cost = run.outputs.highest_cost(each.system, longest_entry)
        run.executor.clients.get(each.model).note_cost(highest_cost)
        longest = max(own, key=lambda missing: len(missing.call.turns[-1].text))
        ordered.remove(longest)
        ordered.insert(0, longest)
    return ordered


def _reserve_for_first_calls(run: ActiveRun, calls: Sequence[MissingCall]) -> None:
    """Reserve the worst case of the calls that can start together."""
    started: Counter[Model] = Counter()
    dollars = 0.0
    for missing in calls:
        client = run.executor.clients.get(missing.model)
        if started[missing.model] < client.concurrency:
            started[missing.model] += 1
            dollars += client.worst_case(missing.call)
    run.executor.budget.reserve_ahead(dollars, more_follow=started.total() < len(calls))


def _ask(run: ActiveRun, missing: MissingCall) -> None:
    def keep(sent: Call, reply: Reply) -> None:
        blanks = missing.awaited
        if sent.max_tokens != missing.call.max_tokens:
            blanks = [replace(blank, reply_limit=sent.max_tokens) for blank in blanks]
        run.outputs.add_paid([fill_output(blank, reply) for blank in blanks])

    run.executor.ask(missing.model, missing.call, keep)


def _trim_to_one_batch(run: ActiveRun, calls: list[MissingCall]) -> list[MissingCall]:
    """Return the calls to batch. If a few do not fit the budget, send those directly first."""
    executor = run.executor
    budget = executor.budget
    least_left = budget.left * (1 - _MOST_SPENT_TO_FIT)
    while not executor.problems.stops and not executor.problems.out_of_time:
        extra = calls_that_do_not_fit(calls, executor.clients, budget.left)
        if not extra or budget.left - estimate(extra).counted < least_left:
            break
        # A model may think for longer than the estimate allows, so look at the cost in between.
        some = extra[:_CALLS_BETWEEN_CHECKS]
        _call_directly(run, some)
        made = {call.key for call in some}
        calls = [call for call in calls if call.key not in made]
    return calls


def _call_in_batches(run: ActiveRun, model: Model, calls: list[MissingCall]) -> None:
    try:
        submit_batches(run, run.executor.clients.get(model), calls)
    except NotFoundError:
        run.notes.append(phrase("run.no_batch_api", model=model.id))
        submitted = calls_in_batches(run.store)
        _call_directly(run, [call for call in calls if call.key not in submitted])
    except OverBudgetError as error:
        if not batches_hold_money(run):  # if they do, the rest goes when they have come back
            run.executor.problems.stop(str(error))
    except ProviderError as error:
        run.executor.problems.stop(str(error))
