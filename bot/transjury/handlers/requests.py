"""Paid commands: store each one as a request, and start the workflow that carries it out."""

from datetime import timedelta
from functools import partial
from typing import Literal

from transjury.git import PushRefusedError
from transjury.handlers import status
from transjury.handlers.judging_issues import pair_at
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.records.errors import UserError
from transjury.records.requests import Request
from transjury.reports import phrase

WORK_WORKFLOW = "work.yml"
# A request stays pending when its runner is lost, or while its batch is not ready.
_WAKE_AGAIN_AFTER = timedelta(minutes=20)

PaidCommand = Literal["benchmark", "compare", "eval"]


def accept_compare(sync_pass: SyncPass, command: PostedCommand) -> None:
    """Answer `/compare`."""
    _accept(sync_pass, command, "compare")


def accept_benchmark(sync_pass: SyncPass, command: PostedCommand) -> None:
    """Answer `/benchmark`."""
    _accept(sync_pass, command, "benchmark")


def accept_eval(sync_pass: SyncPass, command: PostedCommand) -> None:
    """Answer `/eval`."""
    _accept(sync_pass, command, "eval")


def accept_scheduled(sync_pass: SyncPass) -> None:
    """Store the requests that `schedule` in `config.yaml` asks for, once in each period."""
    schedule = sync_pass.corpus.config.schedule
    now = sync_pass.services.now()
    days_into_period = (now.toordinal() - 1) % schedule.every_days
    first_day = now.date() - timedelta(days=days_into_period)
    scheduled: dict[PaidCommand, str | None] = {
        "benchmark": schedule.benchmark,
        "eval": schedule.eval,
    }
    for name, words in scheduled.items():
        request_id = f"scheduled-{name}-{first_day}"
        if words is not None and request_id not in sync_pass.store.requests:
            with sync_pass.isolate(f"schedule.{name} in config.yaml"):
                _store(sync_pass, Request(id=request_id, command=name, words=words, at=now))


def wake_work(sync_pass: SyncPass) -> None:
    """Start the work workflow if a pending request is new, or has waited for a while."""
    pending = [request.id for request in sync_pass.store.pending_requests()]
    if not any(_needs_a_job(sync_pass, request_id) for request_id in pending):
        return
    now = sync_pass.services.now()
    sync_pass.writer().dispatch(WORK_WORKFLOW, sync_pass.services.repository.branch)
    sync_pass.services.say(f"Started {WORK_WORKFLOW}")
    sync_pass.memo.dispatched = dict.fromkeys(pending, now)


def _needs_a_job(sync_pass: SyncPass, request_id: str) -> bool:
    last_started = sync_pass.memo.dispatched.get(request_id)
    return last_started is None or sync_pass.services.now() - last_started >= _WAKE_AGAIN_AFTER


def _accept(sync_pass: SyncPass, command: PostedCommand, name: PaidCommand) -> None:
    if command.id not in sync_pass.store.requests:
        request = _new_request(sync_pass, command, name)
        try:
            _store(sync_pass, request)
        except PushRefusedError as error:
            # Only a maintainer can mend this, so reply now instead of trying on every pass.
            sync_pass.failures.append(str(error))
            raise UserError(error.advice) from None
    status.follow(sync_pass, command.comment)


def _new_request(sync_pass: SyncPass, command: PostedCommand, name: PaidCommand) -> Request:
    """Return the request for a command, if this person may ask for it on this issue."""
    sync_pass.permissions.require_writer(command.author)
    comment = command.comment
    if pair_at(sync_pass, comment.issue):
        raise UserError(phrase("refusals.report_on_a_pair"))
    files = {}
    if name != "eval" and comment.on_pull:
        files = _trial_files(sync_pass, comment.issue)
    if name == "compare" and files:
        raise UserError(phrase("refusals.compare_unmerged"))
    return Request(
        id=command.id,
        command=name,
        words=command.words,
        at=sync_pass.services.now(),
        author=command.author.person,
        issue=comment.issue,
        files=files,
    )


def _trial_files(sync_pass: SyncPass, pull: int) -> dict[str, str]:
    """Return the text of the prompts and the glossary that a pull request changes."""
    from transjury.runs.pull_request import is_trial_file

    return sync_pass.tracker.pull_files(
        pull, partial(is_trial_file, config=sync_pass.corpus.config)
    )


def _store(sync_pass: SyncPass, request: Request) -> None:
    """Commit a request. Its words are parsed first, so that a typo is answered at once."""
    store = sync_pass.store
    # The parsers are slow to import, and most passes need neither.
    if request.command == "benchmark":
        from transjury.runs.options import parse_benchmark

        parse_benchmark(request.words, store, request.files)
    elif request.command == "compare":
        from transjury.runs.compare.options import parse_compare

        parse_compare(request.words, sync_pass.corpus)
    else:
        from transjury.suites.options import parse_eval

        parse_eval(request.words, store)
    subject = f"Accept /{request.command} {request.id}"
    sync_pass.publish(subject, lambda: store.requests.add(request.id, [request]))
