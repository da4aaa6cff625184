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
from transjury.handlers.turn import StopPassError, Turn, World
from transjury.records.memo import Memo

# Votes first: they need no API write, and so are safe before any limit is reached.
HANDLERS: dict[str, Callable[[Turn], None]] = {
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
class Outcome:
    """`changed` asks for a new dashboard. `put_off` says why a later pass has to go on."""

    changed: bool = False
    put_off: str = ""
    failures: list[str] = field(default_factory=list)


def sync(world: World) -> Outcome:
    world.repository.require_clean()
    lease = Lease(world.repository, "sync", world.holder, world.now, world.finished)
    try:
        if not lease.is_free():
            return Outcome(put_off="Another run is at work.")
        world.repository.pull()
        turn = Turn(world, lease, _recall(lease.memo))
    except RateLimitError as error:
        return Outcome(put_off=str(error))
    outcome = Outcome(failures=turn.failures)
    try:
        _run_handlers(turn, outcome)
    except (RateLimitError, LeaseLostError) as error:
        outcome.put_off = str(error)
    except StopPassError as error:
        outcome.failures.append(str(error))
    finally:
        lease.memo = turn.memo.model_dump_json()
        with suppress(GitError):  # the next pass sees that this run is over
            lease.release()
    return outcome


def _run_handlers(turn: Turn, outcome: Outcome) -> None:
    for name, handler in HANDLERS.items():
        with turn.item(name):
            handler(turn)
        outcome.changed = turn.facts_changed
    if turn.facts_changed and not (turn.failures or turn.overtaken):
        turn.hold()
        turn.memo.settled_head = turn.head


def _recall(memo: str) -> Memo:
    """A memo is only a short cut, so one that another release wrote is dropped."""
    try:
        return Memo.model_validate_json(memo)
    except ValidationError:
        return Memo()
