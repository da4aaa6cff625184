"""Paid commands: accept them, wake `work`, and keep one status comment each up to date."""

from contextlib import suppress
from datetime import timedelta
from typing import Literal

from transjury.git import PushRefusedError
from transjury.github import ForbiddenError
from transjury.handlers.judging_issues import pair_at
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.errors import UserError
from transjury.records.issues import Comment, Issue
from transjury.records.requests import Report, Request
from transjury.reports import message

WORK_WORKFLOW = "work.yml"
# Covers a cancelled run, a lost runner and a batch that is not ready yet.
_WAKE_AGAIN_AFTER = timedelta(minutes=20)

_UNFINISHED = "unfinished"

Kind = Literal["benchmark", "eval"]


def accept_benchmark(sync_pass: SyncPass, command: PostedCommand) -> None:
    _accept(sync_pass, command, "benchmark")


def accept_eval(sync_pass: SyncPass, command: PostedCommand) -> None:
    _accept(sync_pass, command, "eval")


def accept_scheduled(sync_pass: SyncPass) -> None:
    """One request for each period, named by the day on which the period began."""
    schedule, now = sync_pass.corpus.config.schedule, sync_pass.services.now()
    start = now.date() - timedelta(days=(now.toordinal() - 1) % schedule.every_days)
    due: dict[Kind, str | None] = {"benchmark": schedule.benchmark, "eval": schedule.eval}
    for kind, words in due.items():
        name = f"scheduled-{kind}-{start}"
        if words is not None and name not in sync_pass.store.requests:
            with sync_pass.isolate(f"schedule.{kind} in config.yaml"):
                _store(sync_pass, Request(id=name, command=kind, words=words, at=now))


def wake_work(sync_pass: SyncPass) -> None:
    now, earlier = sync_pass.services.now(), sync_pass.memo.dispatched
    pending = [request.id for request in sync_pass.store.pending_requests()]
    if any(name not in earlier or now - earlier[name] >= _WAKE_AGAIN_AFTER for name in pending):
        sync_pass.writer().dispatch(WORK_WORKFLOW, sync_pass.services.repository.branch)
        sync_pass.services.say(f"Started {WORK_WORKFLOW}")
        sync_pass.memo.dispatched = dict.fromkeys(pending, now)


def follow(sync_pass: SyncPass, comment: Comment) -> None:
    """Keep up the status comment of this comment's request, if it made one."""
    if str(comment.id) in sync_pass.store.requests:
        sync_pass.memo.shown_status.setdefault(str(comment.id), "")


def show_status(sync_pass: SyncPass) -> None:
    for name in list(sync_pass.memo.shown_status):
        with sync_pass.isolate(f"Status of request {name}"):
            _show(sync_pass, name)


def _accept(sync_pass: SyncPass, command: PostedCommand, kind: Kind) -> None:
    if command.id not in sync_pass.store.requests:
        sync_pass.permissions.require_writer(command.author)
        if pair_at(sync_pass, command.comment.issue):
            raise UserError("A report names systems, so ask on an issue that is not a blind pair.")
        request = Request(
            id=command.id,
            command=kind,
            words=command.words,
            at=sync_pass.services.now(),
            author=command.author.person,
            issue=command.comment.issue,
            files=_changed_files(sync_pass, command) if kind == "benchmark" else {},
        )
        try:
            _store(sync_pass, request)
        except PushRefusedError as error:
            # Only a maintainer can mend this, so say it now instead of trying on every pass.
            sync_pass.failures.append(str(error))
            raise UserError(error.advice) from None
    follow(sync_pass, command.comment)


def _changed_files(sync_pass: SyncPass, command: PostedCommand) -> dict[str, str]:
    from transjury.runs.pull_request import is_trial_file

    if not command.comment.on_pull:
        return {}
    config = sync_pass.corpus.config
    return sync_pass.tracker.pull_files(
        command.comment.issue, lambda path: is_trial_file(path, config)
    )


def _store(sync_pass: SyncPass, request: Request) -> None:
    """Parse first, so that a typo is answered now and not by a job with keys."""
    if request.command == "benchmark":
        from transjury.runs.options import parse_benchmark

        parse_benchmark(request.words, sync_pass.store, request.files)
    else:
        from transjury.suites.options import parse_eval

        parse_eval(request.words, sync_pass.store)
    sync_pass.publish(
        f"Accept /{request.command} {request.id}",
        lambda: sync_pass.store.requests.add(request.id, [request]),
    )


def _show(sync_pass: SyncPass, name: str) -> None:
    shown = sync_pass.memo.shown_status
    request = next(iter(sync_pass.store.requests.get(name)), None)
    report = sync_pass.store.latest_report(name)
    version = digest(report.state, report.markdown) if report else "queued"
    if request and version == shown[name]:
        return
    sync_pass.hold_lease()
    if request and request.issue and (issue := sync_pass.issue(request.issue)):
        marker = Marker("status", name, "" if report and report.final else _UNFINISHED)
        earlier = marker.find(issue.comments)
        body = message("status", request=request, report=report, url=sync_pass.tracker.url)
        with suppress(ForbiddenError):  # the issue is locked
            if earlier is None:
                sync_pass.writer().react_to_comment(int(name), "+1")
            elif report and report.final:
                _notify(sync_pass, issue, request, report, earlier)
            sync_pass.comment(issue.number, marker, body, over=earlier)
    if request is None or (report and report.final):
        del shown[name]
    else:
        shown[name] = version


def _notify(
    sync_pass: SyncPass, issue: Issue, request: Request, report: Report, status: Comment
) -> None:
    """Say in a new comment that the run has ended, because an edit notifies nobody."""
    status_marker = marker_of(status)
    if status_marker is None or status_marker.state != _UNFINISHED:
        return
    marker = Marker("ended", request.id)
    if marker.find(issue.comments) is None:
        url = sync_pass.tracker.url
        body = message("ended", request=request, report=report, url=url, status_comment=status.id)
        sync_pass.comment(issue.number, marker, body)
