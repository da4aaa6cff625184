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
    ballots,
    board,
    cancelling,
    commands,
    comparisons,
    decisions,
    decks,
    deploying,
    entries,
    exercises,
    held_votes,
    labels,
    pairs,
    requests,
    reveals,
    rush,
    scores,
    status,
    votes,
)
from transjury.handlers.services import Services
from transjury.handlers.sync_pass import StopPassError, SyncPass
from transjury.records.memo import Memo

# The handlers run in this order, and a failure is reported under the handler's name.
# Votes come first: they need no API write, and so are safe before any limit is reached.
# Opening pairs takes the most writes, so it comes after closing them.
HANDLERS: dict[str, Callable[[SyncPass], None]] = {
    "Votes": votes.record_votes,
    "Held votes": held_votes.record_held_votes,
    "Ballots": ballots.count_ballots,
    "Labels": labels.create_labels,
    "Scores": scores.keep_scores,
    "Replies to ballots": ballots.answer_issues,
    "Deck": decks.keep_deck,
    "Stopped runs": cancelling.notice_stops,
    "Comments": commands.answer_comments,
    "Schedule": requests.accept_scheduled,
    "Work": requests.wake_work,
    "Status": status.show_status,
    "Alerts": alerts.keep_alerts,
    "Entries": entries.answer_forms,
    "Exercises": exercises.close_finished,
    "Clicks": held_votes.tell_clickers,
    "Reveals": reveals.end_pairs,
    "Decision": decisions.record_decision,
    "Pairs": pairs.keep_open,
    "Comparisons": comparisons.show_progress,
    "Board": board.keep_board,
    "Announcement": decisions.announce_decisions,
    "Glossary review": board.keep_review,
    "More pairs": pairs.open_the_rest,
    "Dashboard": deploying.deploy_dashboard,
    "Waiting pairs": pairs.require_all_open,
}
_UPDATES = ("Comparisons", "Board", "Dashboard")  # these can wait in a rush of ballots


@dataclass
class SyncResult:
    """How a pass ended."""

    changed: bool = False  # whether the dashboard is out of date
    postponed: str = ""  # why a later pass has to go on, if it has to
    failures: list[str] = field(default_factory=list)


def sync(services: Services) -> SyncResult:
    """Run one pass."""
    repository = services.repository
    repository.require_clean()
    lease = Lease(repository, "sync", services.holder, services.now, services.finished)
    try:
        if not lease.is_free():
            return SyncResult(postponed="Another run is at work.")
        repository.pull()
        sync_pass = SyncPass(services, lease, _read_memo(lease.memo))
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
    if sync_pass.issues.must_save_memo:
        sync_pass.hold_lease()
    updates_wait = False
    for name, handler in HANDLERS.items():
        with sync_pass.isolate(name):
            if name in _UPDATES and rush.can_updates_wait(sync_pass):
                updates_wait = True
            else:
                handler(sync_pass)
        result.changed = sync_pass.facts_changed
    left_nothing_undone = not sync_pass.failures and not sync_pass.overtaken
    if updates_wait:
        sync_pass.memo.rush_head = sync_pass.ballots_only_head
    elif sync_pass.facts_changed and left_nothing_undone:
        # Until the next commit, later passes can skip all work that depends only on the facts.
        sync_pass.hold_lease()
        sync_pass.memo.settled_head = sync_pass.head
        sync_pass.memo.settled_at = sync_pass.services.now()


def _read_memo(text: str) -> Memo:
    """Return the last pass's memo. A memo only saves work, so an unreadable one is dropped."""
    try:
        return Memo.model_validate_json(text)
    except ValidationError:
        return Memo()
