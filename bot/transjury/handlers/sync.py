"""One pass: do whatever is outstanding, whichever event woke the bot."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from transjury.git import GitError
from transjury.git.lease import Lease, LeaseLostError
from transjury.github import RateLimitError
from transjury.handlers import (
    alerts,
    board,
    cancelling,
    commands,
    deploying,
    entries,
    exercises,
    labels,
    pairs,
    requests,
    reveals,
    scores,
    votes,
)
from transjury.handlers.services import Services
from transjury.handlers.sync_pass import StopPassError, SyncPass
from transjury.records.memo import Memo

# Votes first: they need no API write, and so are safe before any limit is reached.
HANDLERS: dict[str, Callable[[SyncPass], None]] = {
    "Votes": votes.record_votes,
    "Labels": labels.create_labels,
    "Scores": scores.keep_scores,
    "Stopped runs": cancelling.notice_stops,
    "Comments": commands.answer_comments,
    "Schedule": requests.accept_scheduled,
    "Work": requests.wake_work,
    "Status": requests.show_status,
    "Alerts": alerts.keep_alerts,
    "Entries": entries.answer_forms,
    "Exercises": exercises.close_finished,
    "Pairs": pairs.keep_open,
    "Reveals": reveals.end_pairs,
    "Replacement pairs": pairs.keep_open,
    "Board": board.keep_board,
    "Glossary review": board.keep_review,
    "Dashboard": deploying.deploy_dashboard,
}


@dataclass
class SyncResult:
    """`changed` asks for a new dashboard. `postponed` says why a later pass has to go on."""

    changed: bool = False
    postponed: str = ""
    failures: list[str] = field(default_factory=list)


def sync(services: Services) -> SyncResult:
    services.repository.require_clean()
    lease = Lease(services.repository, "sync", services.holder, services.now, services.finished)
    try:
        if not lease.is_free():
            return SyncResult(postponed="Another run is at work.")
        services.repository.pull()
        sync_pass = SyncPass(services, lease, _recall(lease.memo))
    except RateLimitError as error:
        return SyncResult(postponed=str(error))
    result = SyncResult(failures=sync_pass.failures)
    try:
        _run_handlers(sync_pass, result)
    except (RateLimitError, LeaseLostError) as error:
        result.postponed = str(error)
    except StopPassError as error:
        result.failures.append(str(error))
    finally:
        lease.memo = sync_pass.memo.model_dump_json()
        with suppress(GitError):  # the next pass sees that this run is over
            lease.release()
    return result


def _run_handlers(sync_pass: SyncPass, result: SyncResult) -> None:
    for name, handler in HANDLERS.items():
        with sync_pass.isolate(name):
            handler(sync_pass)
        result.changed = sync_pass.facts_changed
    if sync_pass.facts_changed and not (sync_pass.failures or sync_pass.overtaken):
        sync_pass.hold_lease()
        sync_pass.memo.settled_head = sync_pass.head


def _recall(memo: str) -> Memo:
    """A memo is only a short cut, so one that another release wrote is dropped."""
    try:
        return Memo.model_validate_json(memo)
    except ValidationError:
        return Memo()
