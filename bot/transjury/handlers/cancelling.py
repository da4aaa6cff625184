"""Three ways stop a paid run: `/cancel`, deleting its command, and cancelling its workflow run.

Closing the issue is not one of them. A merge closes a pull request, and the author of an issue can
close it without write access.
"""

from datetime import timedelta
from typing import Literal

from transjury.handlers import comparisons
from transjury.handlers.cancelled_report import awaits_batches, cancelled_report
from transjury.handlers.pass_issues import require_readable
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.requests import WORK_WORKFLOW
from transjury.handlers.sync_pass import SyncPass
from transjury.records.errors import UserError
from transjury.records.issues import Issue
from transjury.records.requests import Cancellation, Request, StoredReport
from transjury.reports import message, phrase

# A workflow run can seem a little older than the moment at which the bot started it.
_CLOCK_DIFFERENCE = timedelta(seconds=5)


def cancel(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/cancel`: stop the runs and the comparison that this issue asked for earlier."""
    sync_pass.permissions.require_writer(command.author)
    comment = command.comment
    for request in sync_pass.store.pending_requests():
        if request.issue == comment.issue and int(request.id) < comment.id:
            cancellation = Cancellation(
                request=request.id,
                reason="cancel_command",
                at=sync_pass.services.now(),
                comment=comment.id,
            )
            _record(sync_pass, cancellation)
    comparisons.cancel_open(sync_pass, comment)

    # Counted from the store, so that a pass that was cut off gives the same reply.
    store = sync_pass.store
    stopped = [one.request for one in store.cancellations if one.comment == comment.id]
    if not stopped:
        raise UserError(phrase("refusals.nothing_to_cancel"))
    runs = [name for name in stopped if name not in store.comparisons]
    return message("cancelling", count=len(runs), comparison=len(runs) < len(stopped))


def notice_stops(sync_pass: SyncPass) -> None:
    """Cancel each request whose command was deleted, or whose workflow run was cancelled."""
    for request in sync_pass.store.pending_requests():
        if request.id in sync_pass.store.cancellations:
            continue
        with sync_pass.isolate(f"Request {request.id}"):
            reason = _reason_to_stop(sync_pass, request)
            if reason:
                now = sync_pass.services.now()
                _record(sync_pass, Cancellation(request=request.id, reason=reason, at=now))


def _reason_to_stop(
    sync_pass: SyncPass, request: Request
) -> Literal["workflow_cancelled", "comment_deleted"] | None:
    report = sync_pass.store.latest_report(request.id)
    if report and report.job and sync_pass.tracker.run_cancelled(report.job):
        return "workflow_cancelled"
    if _was_cancelled_before_reporting(sync_pass, request, report):
        return "workflow_cancelled"
    if _command_was_deleted(sync_pass, request):
        return "comment_deleted"
    return None


def _was_cancelled_before_reporting(
    sync_pass: SyncPass, request: Request, report: StoredReport | None
) -> bool:
    """Say whether the workflow run that was started for a request was cancelled on its way."""
    started = sync_pass.memo.dispatched.get(request.id)
    if started is None:
        return False
    # Only the newest run counts, because GitHub cancels a waiting run when a newer one arrives.
    run = sync_pass.tracker.latest_run(WORK_WORKFLOW)
    if run is None or run.conclusion != "cancelled" or run.created < started - _CLOCK_DIFFERENCE:
        return False
    if _job_is_at_work(sync_pass, report):
        return False  # the cancelled run was only waiting behind the one that has the request
    if report and report.state == "waiting":
        # If that run was busy with another request, it was cancelled to stop that one.
        return all(other.job != run.id for other in sync_pass.store.reports)
    return True


def _command_was_deleted(sync_pass: SyncPass, request: Request) -> bool:
    if request.issue is None or _has_command(sync_pass.issues.get(request.issue), request):
        return False
    # The list of issues can lag, so read this one again before stopping a run.
    return not _has_command(sync_pass.tracker.issue(request.issue), request)


def _has_command(issue: Issue | None, request: Request) -> bool:
    if issue is None:
        return False
    require_readable(issue)
    return any(str(comment.id) == request.id for comment in issue.comments)


def _record(sync_pass: SyncPass, cancellation: Cancellation) -> None:
    """Commit the cancellation. If no job has anything left to do, end the request too."""
    store = sync_pass.store
    name = cancellation.request

    def write() -> None:
        # This runs again if a job pushes first, so it sees whether the job has begun.
        report = store.latest_report(name)
        if report and report.final:
            return
        if not store.cancellations.add(name, [cancellation]):
            return
        if _job_is_at_work(sync_pass, report) or awaits_batches(store, name):
            return
        markdown = cancelled_report(store, cancellation)
        store.add_report(
            StoredReport(request=name, state="cancelled", markdown=markdown, at=cancellation.at)
        )

    sync_pass.publish(f"Cancel request {name}", write)
    sync_pass.memo.dispatched.pop(name, None)  # so that a job is started now to end it


def _job_is_at_work(sync_pass: SyncPass, report: StoredReport | None) -> bool:
    if report is None or report.state != "running":
        return False
    return report.job is None or not sync_pass.services.finished(report.job)
