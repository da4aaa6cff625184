"""The worker's part in stopping a request. `handlers.cancelling` has the sync pass's part."""

from transjury.handlers.cancelled_report import awaits_batches, cancelled_report
from transjury.handlers.work.job import WorkJob
from transjury.handlers.work.spending import open_executor
from transjury.records.requests import Cancellation, Request, State
from transjury.runs.batches import cancel_batches


def notice_cancelled_job(job: WorkJob, request: Request) -> None:
    """Cancel a request if somebody cancelled the workflow run that was working on it.

    A job that waited behind that run starts at once, before a sync pass could notice.
    """
    report = job.store.latest_report(request.id)
    if report is None or report.job is None or report.job == job.services.holder:
        return
    if job.services.was_cancelled(report.job):
        now = job.services.now()
        cancellation = Cancellation(request=request.id, reason="workflow_cancelled", at=now)
        job.store.cancellations.add(request.id, [cancellation])


def finish_cancelled(job: WorkJob, request: Request) -> tuple[State, str]:
    """Stop a cancelled request's batches, and return the state and the text of its report.

    The request waits while a vendor is still stopping a batch, so that its answers are kept.
    """
    store = job.store
    problems = []
    if awaits_batches(store, request.id):
        with open_executor(job, request) as executor:
            problems = cancel_batches(store, executor, request.id, job.services.now())
    store.suite_progress.remove(request.id)
    [cancellation] = store.cancellations.get(request.id)
    markdown = cancelled_report(store, cancellation, problems)
    if awaits_batches(store, request.id) and not problems:
        return "waiting", markdown
    return "cancelled", markdown
