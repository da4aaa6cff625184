"""Spending for one request, for as long as the lease is ours and nobody has cancelled."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from transjury.git import GitError
from transjury.git.lease import LeaseLostError
from transjury.handlers.work.job import WorkJob
from transjury.llm.budget import Budget, open_budget
from transjury.llm.executor import Executor
from transjury.records.requests import Request

_HEARTBEAT_SECONDS = 10
_CANCELLED = "The run was cancelled."


@contextmanager
def open_executor(job: WorkJob, request: Request) -> Iterator[Executor]:
    """Give an executor that pushes what it spends, and stops if the request is cancelled."""
    now = job.services.now()
    share = job.shard.share if job.shard else None

    def publish() -> None:
        job.publisher.publish(f"Save answers and spending for request {request.id}")
        if request.id in job.store.cancellations:
            budget.halt(_CANCELLED)

    with open_budget(job.store, request.id, now, share, publish) as budget:
        ended = threading.Event()
        heartbeat = threading.Thread(target=_watch, args=(job, request, budget, ended), daemon=True)
        heartbeat.start()
        try:
            yield Executor(budget, job.services.connect, now.date(), out_of_time=job.out_of_time)
        finally:
            ended.set()
            heartbeat.join()


def _watch(job: WorkJob, request: Request, budget: Budget, ended: threading.Event) -> None:
    """Keep the lease and look for a cancellation, however long a call takes."""
    while not ended.wait(_HEARTBEAT_SECONDS):
        try:
            job.publisher.keep_lease()
            if job.publisher.remote_has(job.store.cancellations.path(request.id)):
                budget.halt(_CANCELLED)
        except LeaseLostError as error:
            budget.halt(str(error))
        except GitError:
            continue  # the lease's term is much longer than the wait for the next try
