"""Three ways stop a paid run: `/cancel`, deleting its command, and cancelling its workflow run.

Closing the issue is not one of them. A merge closes a pull request, and the author of an issue can
close it without write access.
"""

from datetime import timedelta

from transjury.handlers.cancellation import awaits_batches, cancellation_of, cancelled_report
from transjury.handlers.requests import WORK_WORKFLOW
from transjury.handlers.turn import Ask, Turn
from transjury.records.errors import UserError
from transjury.records.issues import Issue
from transjury.records.requests import Cancellation, Report, Request
from transjury.reports import message

# A workflow run can seem a little older than the moment at which the bot started it.
_CLOCK_DIFFERENCE = timedelta(seconds=5)


def cancel(turn: Turn, ask: Ask) -> str:
    """Answer `/cancel`: stop the runs that earlier comments on this issue asked for."""
    turn.people.require_writer(ask.author)
    comment = ask.comment
    for request in turn.store.pending_requests():
        if request.issue == comment.issue and int(request.id) < comment.id:
            cancellation = Cancellation(
                request=request.id, reason="cancel_command", at=turn.world.now(), comment=comment.id
            )
            _record(turn, cancellation)
    # Counted from the store, so that a pass that was cut off gives the same reply.
    count = sum(stored.comment == comment.id for stored in turn.store.cancellations)
    if not count:
        raise UserError("No run of this issue is queued or running.")
    return message("cancelling", count=count)


def notice_stops(turn: Turn) -> None:
    """Cancel each request whose command was deleted, or whose workflow run was cancelled."""
    for request in turn.store.pending_requests():
        if cancellation_of(turn.store, request.id):
            continue
        with turn.item(f"Request {request.id}"):
            now = turn.world.now()
            if _workflow_was_cancelled(turn, request):
                _record(turn, Cancellation(request=request.id, reason="workflow_cancelled", at=now))
            elif _command_was_deleted(turn, request):
                _record(turn, Cancellation(request=request.id, reason="comment_deleted", at=now))


def _workflow_was_cancelled(turn: Turn, request: Request) -> bool:
    report = turn.store.latest_report(request.id)
    if report and report.job and turn.tracker.run_cancelled(report.job):
        return True
    started = turn.memo.dispatched.get(request.id)
    if started is None:
        return False
    # A run can be cancelled before it reports. Only the newest run counts, because GitHub itself
    # cancels a waiting run when a newer one takes its place.
    run = turn.tracker.latest_run(WORK_WORKFLOW)
    if run is None or run.conclusion != "cancelled":
        return False
    return run.created >= started - _CLOCK_DIFFERENCE


def _command_was_deleted(turn: Turn, request: Request) -> bool:
    if request.issue is None or _has_command(turn.issue(request.issue), request):
        return False
    # The list of issues can lag, so read this one again before stopping a run.
    return not _has_command(turn.tracker.issue(request.issue), request)


def _has_command(issue: Issue | None, request: Request) -> bool:
    if issue is None:
        return False
    return any(str(comment.id) == request.id for comment in issue.comments)


def _record(turn: Turn, cancellation: Cancellation) -> None:
    """Commit the cancellation. If no job has anything left to do, end the request too."""
    store, name = turn.store, cancellation.request

    def write() -> None:
        report = store.latest_report(name)
        if report and report.final:
            return
        if not store.cancellations.add(name, [cancellation]):
            return
        if _job_is_at_work(turn, report) or awaits_batches(store, name):
            return
        markdown = cancelled_report(store, cancellation)
        store.add_report(
            Report(request=name, state="cancelled", markdown=markdown, at=cancellation.at)
        )

    turn.publish(f"Cancel request {name}", write)
    turn.memo.dispatched.pop(name, None)  # so that a job is started now to end it


def _job_is_at_work(turn: Turn, report: Report | None) -> bool:
    if report is None or report.state != "running":
        return False
    return report.job is None or not turn.world.finished(report.job)
