"""The vendors' batch APIs: half the price, with the replies collected by a later run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import cast

from transjury.llm.costs import counted_cost
from transjury.llm.executor import Executor
from transjury.llm.models import configured
from transjury.records.base import digest
from transjury.records.run_config import ModelConfig
from transjury.records.runs import Batch
from transjury.records.spending import Spend
from transjury.reports import phrase
from transjury.runs.missing import MissingCall
from transjury.runs.outputs import Outputs, fill_output
from transjury.runs.run import ActiveRun, save_run
from transjury.store import Store
from transjury_providers import Client, ProviderError, Reply
from transjury_providers.calls import BatchProvider
from transjury_providers.errors import (
    BatchFailedError,
    LostReplyError,
    NotFoundError,
    RateLimitError,
    TransientError,
)

MOST_CALLS = 2_000
_MOST_BYTES = 50_000_000  # the vendors take 200 MB, and JSON escapes can triple a text
_RESULTS_KEPT = timedelta(days=30)

BatchResults = Mapping[str, Reply | ProviderError]


@dataclass
class Collected:
    """What collecting found, besides the outputs."""

    failures: dict[str, str] = field(default_factory=dict)  # why calls failed, by key
    obstacles: list[str] = field(default_factory=list)  # why needed batches cannot be read
    paid_by_others: float = 0  # the cost of the batches that earlier commands sent


def calls_in_batches(store: Store) -> set[str]:
    """Return the keys of the calls that some batch is still working on."""
    keys: set[str] = set()
    for batch in store.batches:
        keys.update(output.call for output in batch.awaited)
    return keys


def batches_hold_money(run: ActiveRun) -> bool:
    """Say whether batches of this run's systems still have money reserved."""
    if not run.options.batch:
        return False
    ours = {system.id for system in run.systems}
    for batch in run.store.batches:
        if any(output.system in ours for output in batch.awaited):
            return True
    return False


def submit_batches(run: ActiveRun, client: Client, calls: Sequence[MissingCall]) -> None:
    """Hand one model's calls to its vendor, until their worst case no longer fits the caps."""
    while calls:
        count, worst_case = _next_batch(client, calls, run.executor.budget.left)
        _submit(run, client, calls[:count], worst_case)
        save_run(run)
        calls = calls[count:]


def collect_batches(
    store: Store, executor: Executor, outputs: Outputs, run_id: str, now: datetime, needed: set[str]
) -> Collected:
    """Add the outputs of every batch that has ended, whichever run sent it.

    A batch that cannot be read is an obstacle only if it has a call that is `needed`.
    """
    collected = Collected()
    for batch in list(store.batches):
        if now - batch.at > _RESULTS_KEPT:
            store.batches.remove(batch.id)
            continue
        if not batch.awaited:  # collected before, and kept for its failures
            if batch.run == run_id:
                collected.failures.update(batch.failures)
            continue
        try:
            results = _fetch(executor, batch)
        except ProviderError as error:
            if any(output.call in needed for output in batch.awaited):
                collected.obstacles.append(_obstacle(store, batch, error))
            continue
        if results is not None:
            cost = _keep_replies(executor, outputs, batch, results)
            if batch.run != run_id:
                collected.paid_by_others += cost
            collected.failures.update(_close(store, batch, results))
    return collected


def cancel_batches(store: Store, executor: Executor, run_id: str, now: datetime) -> list[str]:
    """Ask the vendors to stop a run's batches, and store the outputs of those that have ended.

    Returns the reasons why a batch cannot be read.
    """
    needed: set[str] = set()
    for batch in store.batches:
        if batch.run == run_id and batch.awaited:
            needed.update(output.call for output in batch.awaited)
            with suppress(ProviderError):  # it has ended already, or collecting gives the reason
                _provider(executor, batch).cancel(batch.remote_id)
    outputs = Outputs(store)
    collected = collect_batches(store, executor, outputs, run_id, now, needed)
    executor.budget.save(outputs.save)
    return collected.obstacles


def _next_batch(client: Client, calls: Sequence[MissingCall], dollars: float) -> tuple[int, float]:
    """Return how many calls go in the next batch, which is one at least, and their worst case."""
    count = 0
    size = 0
    total = 0.0
    for missing in calls[:MOST_CALLS]:
        call = missing.call
        worst_case = client.worst_case(call, batch=True)
        size += len((call.system + call.turns[0].text).encode())
        if count and (total + worst_case > dollars or size > _MOST_BYTES):
            break
        count += 1
        total += worst_case
    return count, total


def _submit(
    run: ActiveRun, client: Client, calls: Sequence[MissingCall], worst_case: float
) -> None:
    """Send one batch, and count its worst case as spent until it is collected."""
    with run.executor.budget.hold(lambda: worst_case) as hold:
        try:
            provider = cast(BatchProvider, client.provider)
            remote_id = provider.submit({missing.key: missing.call for missing in calls})
        except ProviderError as error:
            # After a server's error the batch may exist, so it is counted and not sent again.
            may_exist = isinstance(error, LostReplyError | TransientError)
            if not may_exist or isinstance(error, RateLimitError):
                hold.dollars = 0
            raise
        awaited = []
        for missing in calls:
            awaited += missing.awaited
        settings = asdict(client.model)
        del settings["program"]  # no program takes batches
        batch = Batch(
            id=digest(client.model.provider, remote_id, calls[0].key),
            run=run.job.id,
            model=ModelConfig(**settings),
            remote_id=remote_id,
            at=run.job.now,
            held=worst_case,
            awaited=tuple(awaited),
        )
        run.store.batches.add(batch.id, [batch])


def _provider(executor: Executor, batch: Batch) -> BatchProvider:
    return cast(BatchProvider, executor.clients.connect(configured(batch.model)))


def _fetch(executor: Executor, batch: Batch) -> BatchResults | None:
    """Return a batch's results, or None if they should be asked for again later."""
    try:
        return _provider(executor, batch).collect(batch.remote_id)
    except (TransientError, LostReplyError):
        return None
    except BatchFailedError as error:
        return {output.call: error for output in batch.awaited}


def _keep_replies(
    executor: Executor, outputs: Outputs, batch: Batch, results: BatchResults
) -> float:
    """Add a batch's outputs, correct what it held to what it cost, and return that cost."""
    replies: dict[str, Reply] = {}
    arrived = []
    for blank in batch.awaited:
        result = results.get(blank.call)
        if isinstance(result, Reply):
            replies[blank.call] = result
            arrived.append(fill_output(replace(blank, batched=True), result))
    outputs.add_paid(arrived)

    model = configured(batch.model)
    held_per_call = batch.held / len({blank.call for blank in batch.awaited})
    cost = 0.0
    for reply in replies.values():
        cost += counted_cost(model, reply, otherwise=held_per_call, batch=True)
    correction = Spend(cause=batch.run, dollars=cost - batch.held, at=batch.at)
    executor.budget.correct(f"batch-{batch.id}", correction)
    return cost


def _close(store: Store, batch: Batch, results: BatchResults) -> dict[str, str]:
    """Remove a collected batch, or keep only its failures. Returns those."""
    failures = {}
    for blank in batch.awaited:
        result = results.get(blank.call)
        if result is None:
            failures[blank.call] = phrase("run.not_in_batch")
        elif not isinstance(result, Reply):
            failures[blank.call] = str(result)
    if failures:
        closed = batch.model_copy(update={"awaited": (), "failures": failures})
        store.batches.replace(batch.id, [closed])
    else:
        store.batches.remove(batch.id)
    return failures


def _obstacle(store: Store, batch: Batch, error: ProviderError) -> str:
    if not isinstance(error, NotFoundError):
        return str(error)
    file = store.batches.path(batch.id).relative_to(store.root).as_posix()
    return phrase("run.batch_not_found", batch=batch.remote_id, file=file)
