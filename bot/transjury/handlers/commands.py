"""Reading new and edited comments, and giving each at most one reply."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from transjury.git import GitError
from transjury.github import ForbiddenError, TrackerError
from transjury.handlers import (
    ballots,
    board,
    cancelling,
    exercise_answers,
    exercises,
    pairs,
    requests,
    status,
    suggestions,
    votes,
)
from transjury.handlers.installation import is_before_installation
from transjury.handlers.pass_issues import CLOCK_SLACK
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.ballots import has_ballot
from transjury.parsing.commands import NAMES, find_commands
from transjury.parsing.markers import Marker, keys_of
from transjury.parsing.votes import looks_like_vote
from transjury.parsing.words import choose
from transjury.records.base import digest
from transjury.records.errors import DamagedFileError, UserError
from transjury.records.issues import Account, Comment
from transjury.reports import message, phrase

MAX_COMMANDS = 25
_PAID_COMMANDS = ("compare", "benchmark", "eval")
# Past this many comments, one push to save the memo is cheaper than listing them again.
_LONG_LIST = 50

# An action returns its part of the reply, and changes nothing when it is run a second time.
Action = Callable[[SyncPass, PostedCommand], str | None]
_ACTIONS: dict[str, Action] = {
    "vote": votes.check_vote,
    "tally": votes.tally,
    "suggest": suggestions.suggest,
    "pairs": pairs.open_more,
    "translate": exercises.start,
    "why": exercise_answers.record_reason,
    "compare": requests.accept_compare,
    "benchmark": requests.accept_benchmark,
    "eval": requests.accept_eval,
    "cancel": cancelling.cancel,
    "stats": board.show_stats,
    "help": board.show_help,
}


class _Step(NamedTuple):
    """One thing to do for a comment."""

    action: Action
    command: PostedCommand


def answer_comments(sync_pass: SyncPass) -> None:
    """Answer the comments that were posted or edited since the last pass."""
    comments = sync_pass.issues.new_comments
    inbox = _Inbox(sync_pass, comments)
    unfinished = {comment.id: comment for comment in comments}
    try:
        for comment in comments:
            with sync_pass.isolate(f"Comment {comment.id} on #{comment.issue}"):
                inbox.handle(comment)
                del unfinished[comment.id]
    finally:
        _remember_position(sync_pass, comments, list(unfinished.values()))


class _Inbox:
    """The comments that one pass has listed."""

    def __init__(self, sync_pass: SyncPass, comments: list[Comment]) -> None:
        self._sync_pass = sync_pass
        self._comments = comments
        self._replied_to = keys_of("reply", comments)

    def handle(self, comment: Comment) -> None:
        """Carry out a person's comment and reply to it, unless that was done before."""
        sync_pass = self._sync_pass
        if comment.read_error:
            raise TrackerError(f"It could not be read. {comment.read_error}")
        author = comment.author
        if author is None or author.is_bot or comment.ours:
            return
        if sync_pass.memo.handled_comments.get(comment.id) == digest(comment.body):
            return
        steps = _steps(comment, author, self._exercise_ids.get(comment.issue))
        if not steps or is_before_installation(sync_pass, comment.updated, self._comments):
            return
        status.follow(sync_pass, comment)
        if not self._has_reply(comment):
            reply = _run_steps(sync_pass, steps)
            if reply:
                _post_reply(sync_pass, comment, author, reply)
            elif not any(step.command.name for step in steps):
                return  # mere talk is not worth a push to save the memo
        sync_pass.hold_lease()
        sync_pass.memo.handled_comments[comment.id] = digest(comment.body)

    @cached_property
    def _exercise_ids(self) -> dict[int, str]:
        return exercises.ids_by_issue(self._sync_pass)

    def _has_reply(self, comment: Comment) -> bool:
        if _reply_marker(comment).key in self._replied_to:
            return True
        since = self._sync_pass.memo.comments_since
        if since is None or comment.created >= since:
            return False
        # An edit brought this old comment back into the list, without the reply that it got.
        issue = self._sync_pass.issues.get(comment.issue)
        return issue is None or _reply_marker(comment).find(issue.comments) is not None


def _steps(comment: Comment, author: Account, exercise_id: str | None) -> list[_Step]:
    """Return what a comment asks for, in order."""
    commands = find_commands(comment.body)
    names = [command.name for command in commands]
    paid_names = [name for name in names if name in _PAID_COMMANDS]
    if len(names) > MAX_COMMANDS or len(paid_names) > 1:
        return [_Step(_refuse_all, PostedCommand(comment, author))]
    steps = []
    if has_ballot(comment.body):
        steps.append(_Step(ballots.answer_comment, PostedCommand(comment, author)))
    elif exercise_id:
        posted = PostedCommand(comment, author, words=exercise_id)
        steps.append(_Step(exercise_answers.take_answers, posted))
    elif not commands and looks_like_vote(comment.body):
        steps.append(_Step(votes.show_how, PostedCommand(comment, author)))
    for position, command in enumerate(commands):
        index = names[:position].count(command.name)
        posted = PostedCommand(comment, author, command.name, command.words, command.text, index)
        steps.append(_Step(_ACTIONS.get(command.name, _refuse_unknown), posted))
    return steps


def _run_steps(sync_pass: SyncPass, steps: list[_Step]) -> str:
    """Run the steps, and return the whole reply. It says nothing twice."""
    parts = []
    for step in steps:
        part = _run_step(sync_pass, step)
        if part and part not in parts:
            parts.append(part)
    return "\n".join(parts)


def _run_step(sync_pass: SyncPass, step: _Step) -> str | None:
    """Run a step and return its part of the reply. The commenter's mistake becomes a refusal."""
    try:
        return step.action(sync_pass, step.command)
    except (DamagedFileError, GitError):
        raise  # not the commenter's mistake: the next pass tries again
    except UserError as error:
        were_answers = step.action is exercise_answers.take_answers
        name = step.command.name
        return message("refusal", command=name, answers=were_answers, problems=error.problems)


def _post_reply(sync_pass: SyncPass, comment: Comment, author: Account, reply: str) -> None:
    if sync_pass.permissions.allow_posts(author):
        with suppress(ForbiddenError):  # the issue is locked
            sync_pass.issues.comment(comment.issue, _reply_marker(comment), reply)


def _reply_marker(comment: Comment) -> Marker:
    """Return the marker of a comment's one reply. A ballot that was edited gets another."""
    if has_ballot(comment.body):
        return Marker("reply", f"{comment.id}-{ballots.version_of(comment.body)}")
    return Marker("reply", str(comment.id))


def _refuse_all(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    raise UserError(phrase("refusals.too_many_commands", most=MAX_COMMANDS))


def _refuse_unknown(sync_pass: SyncPass, command: PostedCommand) -> str | None:
    """Raise the error for a misspelt command. `choose` names the nearest real one in it."""
    return choose(f"/{command.name}", [f"/{name}" for name in NAMES], "command")


def _remember_position(
    sync_pass: SyncPass, comments: list[Comment], unfinished: list[Comment]
) -> None:
    """Note in the memo where the next pass starts reading: at the first unfinished comment."""
    if not comments:
        return
    memo = sync_pass.memo
    newest = max(comment.updated for comment in comments)
    since = min(newest, sync_pass.services.now() - CLOCK_SLACK)
    for comment in unfinished:
        since = min(since, comment.updated)
    memo.comments_since = since
    listed_again = {comment.id for comment in comments if comment.updated >= since}
    for comment_id in list(memo.handled_comments):
        if comment_id not in listed_again:
            del memo.handled_comments[comment_id]
    if len(comments) - len(listed_again) > _LONG_LIST:
        sync_pass.hold_lease()
