"""Taking the pending requests in turn, oldest first."""

from transjury.handlers.work.job import WorkerServices, WorkJob
from transjury.handlers.work.steps import JobResult, handle_request, handle_shard
from transjury.records.errors import UserError
from transjury.records.requests import Request
from transjury.runs.shards import parse_shard


def work(services: WorkerServices, *, matrix: bool = False) -> list[str]:
    """Give every pending request a final or a waiting report.

    With `matrix`, a request that is too large for one job is left to the shards that this returns.
    The workflow run then keeps the lease until its last job calls `work` without `matrix`.
    """
    job = WorkJob(services)
    if not _begin(job):
        return []
    shards: list[str] = []
    try:
        handled = _handle_pending(job, may_split=matrix)
        too_large = [request for request, result in handled if result.shards]
        if too_large:
            # Split again, because the other requests have spent part of what the shards share.
            # Only one request is split. The last job of the workflow does any others.
            result = handle_request(job, too_large[0], may_split=True)
            handled.append((too_large[0], result))
            shards = result.shards
    finally:
        job.publisher.announce()
        if not shards:
            job.publisher.release_lease()
    crashes = [result.crash for _, result in handled if result.crash]
    if crashes and not shards:  # a failed job would keep the shards from starting
        raise UserError(*crashes)
    return shards


def work_shard(services: WorkerServices, value: str) -> None:
    """Make the calls of one of the shards that `work` returned."""
    shard = parse_shard(value)
    job = WorkJob(services, shard)
    if not _begin(job):
        return
    for request in job.store.pending_requests():
        if request.id == shard.request and request.id not in job.store.cancellations:
            problems = handle_shard(job, request)
            services.say("\n".join([f"Shard {shard.index + 1} ended.", *problems]))
    job.publisher.announce()


def _begin(job: WorkJob) -> bool:
    """Take the lease, and say whether we got it. It is not taken if there is nothing to do."""
    repository = job.services.repository
    repository.require_unedited("data")
    repository.pull()
    if not job.store.pending_requests():
        job.services.say("Nothing to do.")
        return False
    if not job.publisher.take_lease():
        job.services.say("Another run is at work.")
        return False
    repository.pull()  # the last holder may have finished a request in the meantime
    return True


def _handle_pending(job: WorkJob, *, may_split: bool) -> list[tuple[Request, JobResult]]:
    """Handle each pending request once, including those that arrive during this job."""
    handled: list[tuple[Request, JobResult]] = []
    seen: set[str] = set()
    while True:
        unseen = [request for request in job.store.pending_requests() if request.id not in seen]
        if not unseen:
            return handled
        request = unseen[0]
        seen.add(request.id)
        handled.append((request, handle_request(job, request, may_split=may_split)))
