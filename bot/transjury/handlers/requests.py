"""Paid commands: accept them, wake `work`, and keep one status comment each up to date."""

from contextlib import suppress
from datetime import timedelta
from typing import Literal

from transjury.git import PushRefusedError
from transjury.github import ForbiddenError
from transjury.handlers.turn import Ask, Turn
from transjury.handlers.votes import pair_at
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


def accept_benchmark(turn: Turn, ask: Ask) -> None:
    _accept(turn, ask, "benchmark")


def accept_eval(turn: Turn, ask: Ask) -> None:
    _accept(turn, ask, "eval")


def accept_scheduled(turn: Turn) -> None:
    """One request for each period, named by the day on which the period began."""
    schedule, now = turn.corpus.config.schedule, turn.world.now()
    start = now.date() - timedelta(days=(now.toordinal() - 1) % schedule.every_days)
    due: dict[Kind, str | None] = {"benchmark": schedule.benchmark, "eval": schedule.eval}
    for kind, words in due.items():
        name = f"scheduled-{kind}-{start}"
        if words is not None and name not in turn.store.requests:
            with turn.item(f"schedule.{kind} in config.yaml"):
                _store(turn, Request(id=name, command=kind, words=words, at=now))


def wake_work(turn: Turn) -> None:
    now, earlier = turn.world.now(), turn.memo.dispatched
    pending = [request.id for request in turn.store.pending_requests()]
    if any(name not in earlier or now - earlier[name] >= _WAKE_AGAIN_AFTER for name in pending):
        turn.write().dispatch(WORK_WORKFLOW, turn.world.repository.branch)
        turn.world.say(f"Started {WORK_WORKFLOW}")
        turn.memo.dispatched = dict.fromkeys(pending, now)


def follow(turn: Turn, comment: Comment) -> None:
    """Keep up the status comment of this comment's request, if it made one."""
    if str(comment.id) in turn.store.requests:
        turn.memo.shown_status.setdefault(str(comment.id), "")


def show_status(turn: Turn) -> None:
    for name in list(turn.memo.shown_status):
        with turn.item(f"Status of request {name}"):
            _show(turn, name)


def _accept(turn: Turn, ask: Ask, kind: Kind) -> None:
    if ask.id not in turn.store.requests:
        turn.people.require_writer(ask.author)
        if pair_at(turn, ask.comment.issue):
            raise UserError("A report names systems, so ask on an issue that is not a blind pair.")
        request = Request(
            id=ask.id,
            command=kind,
            words=ask.words,
            at=turn.world.now(),
            author=ask.author.person,
            issue=ask.comment.issue,
            files=_changed_files(turn, ask) if kind == "benchmark" else {},
        )
        try:
            _store(turn, request)
        except PushRefusedError as error:
            # Only a maintainer can mend this, so say it now instead of trying on every pass.
            turn.failures.append(str(error))
            raise UserError(error.advice) from None
    follow(turn, ask.comment)


def _changed_files(turn: Turn, ask: Ask) -> dict[str, str]:
    from transjury.runs.pull_request import is_trial_file

    if not ask.comment.on_pull:
        return {}
    config = turn.corpus.config
    return turn.tracker.pull_files(ask.comment.issue, lambda path: is_trial_file(path, config))


def _store(turn: Turn, request: Request) -> None:
    """Parse first, so that a typo is answered now and not by a job with keys."""
    if request.command == "benchmark":
        from transjury.runs.options import parse_benchmark

        parse_benchmark(request.words, turn.store, request.files)
    else:
        from transjury.suites.options import parse_eval

        parse_eval(request.words, turn.store)
    turn.publish(
        f"Accept /{request.command} {request.id}",
        lambda: turn.store.requests.add(request.id, [request]),
    )


def _show(turn: Turn, name: str) -> None:
    shown = turn.memo.shown_status
    request = next(iter(turn.store.requests.get(name)), None)
    report = turn.store.latest_report(name)
    version = digest(report.state, report.markdown) if report else "queued"
    if request and version == shown[name]:
        return
    turn.hold()
    if request and request.issue and (issue := turn.issue(request.issue)):
        marker = Marker("status", name, "" if report and report.final else _UNFINISHED)
        earlier = marker.find(issue.comments)
        body = message("status", request=request, report=report, url=turn.tracker.url)
        with suppress(ForbiddenError):  # the issue is locked
            if earlier is None:
                turn.write().react_to_comment(int(name), "+1")
            elif report and report.final:
                _notify(turn, issue, request, report, earlier)
            turn.comment(issue.number, marker, body, over=earlier)
    if request is None or (report and report.final):
        del shown[name]
    else:
        shown[name] = version


def _notify(turn: Turn, issue: Issue, request: Request, report: Report, status: Comment) -> None:
    """Say in a new comment that the run has ended, because an edit notifies nobody."""
    status_marker = marker_of(status)
    if status_marker is None or status_marker.state != _UNFINISHED:
        return
    marker = Marker("ended", request.id)
    if marker.find(issue.comments) is None:
        url = turn.tracker.url
        body = message("ended", request=request, report=report, url=url, status_comment=status.id)
        turn.comment(issue.number, marker, body)
