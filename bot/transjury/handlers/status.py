"""The status comment of each request, and the notice when the request ends.

`memo.shown_status` lists the requests that are followed, with a digest of the report last shown.
"""

from contextlib import suppress
from typing import Literal, NamedTuple

from transjury.github import ForbiddenError
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.issues import Comment, Issue
from transjury.records.requests import Request, StoredReport
from transjury.reports import message

# The state in the marker of a status comment that does not show a final report yet.
_UNFINISHED = "unfinished"


class VotingStatus(NamedTuple):
    """How the voting on a comparison stands. `sentence` gives the progress or the answer."""

    state: Literal["open", "no_pairs", "decided", "replaced", "stopped"]
    sentence: str = ""
    page_url: str = ""  # of the voting page, if that is known


def follow(sync_pass: SyncPass, comment: Comment) -> None:
    """Start to follow the request that this comment made, if it made one."""
    request_id = str(comment.id)
    if request_id in sync_pass.store.requests:
        sync_pass.memo.shown_status.setdefault(request_id, "")


def show_status(sync_pass: SyncPass) -> None:
    """Bring the status comment of every followed request up to date.

    A comparison that has been run is left to `handlers.comparisons`, which waits for the votes.
    """
    for request_id in list(sync_pass.memo.shown_status):
        if request_id in sync_pass.store.comparisons:
            continue
        with sync_pass.isolate(f"Status of request {request_id}"):
            update(sync_pass, request_id)


def update(sync_pass: SyncPass, request_id: str, voting: VotingStatus | None = None) -> None:
    """Show a followed request's latest report. Stop following it when nothing more can change."""
    shown = sync_pass.memo.shown_status
    stored = sync_pass.store.requests.get(request_id)
    if not stored:  # a maintainer removed its file
        sync_pass.hold_lease()
        del shown[request_id]
        return
    request = stored[0]
    report = sync_pass.store.latest_report(request_id)
    if report is None or report.state != "done":
        voting = None
    version = digest(report.state, report.markdown, *voting or ()) if report else "queued"
    if version == shown[request_id]:
        return
    sync_pass.hold_lease()
    issue = sync_pass.issues.get(request.issue) if request.issue else None
    if issue:
        with suppress(ForbiddenError):  # the issue is locked
            _post(sync_pass, issue, request, report, voting)
    is_undecided = voting is not None and voting.state in ("open", "no_pairs")
    if report and report.final and not is_undecided:
        del shown[request_id]
    else:
        shown[request_id] = version


def _post(
    sync_pass: SyncPass,
    issue: Issue,
    request: Request,
    report: StoredReport | None,
    voting: VotingStatus | None,
) -> None:
    """Post or edit the status comment. It is written last, so a pass that is cut off goes on."""
    has_ended = report is not None and report.final
    marker = Marker("status", request.id, "" if has_ended else _UNFINISHED)
    earlier = marker.find(issue.comments)
    values = {"request": request, "report": report, "voting": voting, "url": sync_pass.tracker.url}
    if earlier is None:
        sync_pass.writer().react_to_comment(int(request.id), "+1")
    elif has_ended and _is_unfinished(earlier):
        _notify(sync_pass, issue, request, message("ended", **values, status_comment=earlier.id))
    sync_pass.issues.comment(issue.number, marker, message("status", **values), over=earlier)


def _is_unfinished(status: Comment) -> bool:
    marker = marker_of(status)
    return marker is not None and marker.state == _UNFINISHED


def _notify(sync_pass: SyncPass, issue: Issue, request: Request, body: str) -> None:
    """Say in a new comment that the request has ended, because an edit notifies nobody."""
    marker = Marker("ended", request.id)
    if marker.find(issue.comments) is None:
        sync_pass.issues.comment(issue.number, marker, body)
