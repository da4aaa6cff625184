"""The vendors' batch APIs: half the price, with the answers collected by a later run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import cast

from transjury.llm.budget import Budget, charge
from transjury.llm.models import configured
from transjury.records.base import digest
from transjury.records.run_config import ModelConfig
from transjury.records.runs import Batch
from transjury.records.spending import Spend
from transjury.runs.answers import Answers, answered
from transjury.runs.plan import Task
from transjury.store import Store
from transjury_providers import Client, Connect, ProviderError, Reply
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


@dataclass
class Batches:
    store: Store
    budget: Budget
    answers: Answers
    run: str
    now: datetime
    paid_by_others: float = 0  # for the collected batches that earlier commands sent

    def outstanding(self) -> set[str]:
        """The calls that some batch is still working on."""
        return {output.call for batch in self.store.batches for output in batch.awaited}

    def collect(self, connect: Connect, needed: set[str]) -> tuple[dict[str, str], list[str]]:
        """Store every finished batch, whichever run sent it.

        Returns why calls failed, and why a batch with `needed` calls cannot be read.
        """
        failures: dict[str, str] = {}
        obstacles = []
        for batch in list(self.store.batches):
            expired = self.now - batch.at > _RESULTS_KEPT
            if expired:
                self.store.batches.remove(batch.id)
            elif not batch.awaited:
                failures |= batch.failures if batch.run == self.run else {}
            else:
                try:
                    failures |= self._collect(batch, connect)
                except ProviderError as error:
                    if any(output.call in needed for output in batch.awaited):
                        obstacles.append(self._obstacle(batch, error))
        return failures, obstacles

    def submit(self, client: Client, tasks: Sequence[Task], save: Callable[[], None]) -> None:
        """Hand over as many calls as fit under the caps at their worst case."""
        while tasks:
            worst, count = self._fitting(client, tasks)
            chunk, tasks = tasks[:count], tasks[count:]
            with self.budget.reserve(worst) as hold:
                try:
                    calls = {task.key: task.call for task in chunk}
                    remote_id = cast(BatchProvider, client.provider).submit(calls)
                except ProviderError as error:
                    # After a server's error the batch may exist, so it is counted and not resent.
                    unsure = isinstance(error, LostReplyError | TransientError)
                    hold.dollars = worst if unsure and not isinstance(error, RateLimitError) else 0
                    raise
                batch = Batch(
                    id=digest(client.model.provider, remote_id, chunk[0].key),
                    run=self.run,
                    model=ModelConfig(**asdict(client.model)),
                    remote_id=remote_id,
                    at=self.now,
                    held=worst,
                    awaited=tuple(output for task in chunk for output in task.awaited),
                )
                self.store.batches.add(batch.id, [batch])
            save()

    def _fitting(self, client: Client, tasks: Sequence[Task]) -> tuple[float, int]:
        """The worst case and number of the next batch's calls, which is one at least."""
        total, size, count = 0.0, 0, 0
        for task in tasks[:MOST_CALLS]:
            worst = client.worst_case(task.call, batch=True)
            size += len((task.call.system + task.call.turns[0].text).encode())
            if count and (total + worst > self.budget.left or size > _MOST_BYTES):
                break
            total, count = total + worst, count + 1
        return total, count

    def _collect(self, batch: Batch, connect: Connect) -> dict[str, str]:
        model = configured(batch.model)
        keys = dict.fromkeys(output.call for output in batch.awaited)
        results: Mapping[str, Reply | ProviderError] | None
        try:
            results = cast(BatchProvider, connect(model)).collect(batch.remote_id)
        except (TransientError, LostReplyError):
            return {}
        except BatchFailedError as error:
            results = dict.fromkeys(keys, error)
        if results is None:
            return {}
        replies = {key: reply for key in keys if isinstance(reply := results.get(key), Reply)}
        arrived = (replace(each, batched=True) for each in batch.awaited if each.call in replies)
        self.answers.add_paid([answered(each, replies[each.call]) for each in arrived])
        each_held = batch.held / len(keys)
        paid = sum(charge(model, r, otherwise=each_held, batch=True) for r in replies.values())
        correction = Spend(cause=batch.run, dollars=paid - batch.held, at=batch.at)
        self.budget.correct(f"batch-{batch.id}", correction)
        self.paid_by_others += paid if batch.run != self.run else 0
        missing = "The batch ended without it."
        failures = {key: str(results.get(key, missing)) for key in keys if key not in replies}
        if failures:
            spent = batch.model_copy(update={"awaited": (), "failures": failures})
            self.store.batches.replace(batch.id, [spent])
        else:
            self.store.batches.remove(batch.id)
        return failures

    def _obstacle(self, batch: Batch, error: ProviderError) -> str:
        if not isinstance(error, NotFoundError):
            return str(error)
        file = self.store.batches.path(batch.id).relative_to(self.store.root).as_posix()
        return (
            f"The provider has no batch {batch.remote_id} for this key. Use the key that sent it, "
            f"or delete {file} to pay for its calls again."
        )


def cancel_batches(
    store: Store, budget: Budget, connect: Connect, run: str, now: datetime
) -> list[str]:
    """Ask the vendors to stop a run's batches, and store the answers of those that have ended.

    Returns the reasons why a batch cannot be read.
    """
    awaited = set()
    for batch in store.batches:
        if batch.run == run and batch.awaited:
            awaited.update(output.call for output in batch.awaited)
            with suppress(ProviderError):  # it has ended already, or `collect` gives the reason
                cast(BatchProvider, connect(configured(batch.model))).cancel(batch.remote_id)
    answers = Answers(store)
    _, obstacles = Batches(store, budget, answers, run, now).collect(connect, awaited)
    budget.save(answers.save)
    return obstacles
