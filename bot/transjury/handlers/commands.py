"""New and edited comments are read, and each gets at most one reply."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from transjury.git import GitError
from transjury.github import ForbiddenError
from transjury.handlers import board, cancelling, exercises, pairs, requests, suggestions, votes
from transjury.handlers.installation import is_before_installation
from transjury.handlers.turn import CLOCK_SLACK, Ask, Turn
from transjury.parsing.commands import NAMES, find_commands
from transjury.parsing.markers import Marker, marker_of
from transjury.parsing.votes import looks_like_vote
from transjury.parsing.words import choose
from transjury.records.base import digest
from transjury.records.errors import DamagedFileError, UserError
from transjury.records.issues import Account, Comment
from transjury.reports import message

MAX_COMMANDS = 25
_PAID = ("benchmark", "eval")
# Past this many comments, moving the memo on is cheaper than listing them again.
_LONG_LIST = 50

# An action returns its part of the reply, and changes nothing when it is run a second time.
Action = Callable[[Turn, Ask], str | None]
_ACTIONS: dict[str, Action] = {
    "vote": votes.check_vote,
    "tally": votes.tally,
    "suggest": suggestions.suggest,
    "pairs": pairs.open_more,
    "translate": exercises.start,
    "why": exercises.explain,
    "benchmark": requests.accept_benchmark,
    "eval": requests.accept_eval,
    "cancel": cancelling.cancel,
    "stats": board.show_stats,
    "help": board.show_help,
}


def answer_comments(turn: Turn) -> None:
    memo = turn.memo
    comments = turn.tracker.comments_since(memo.comments_since)
    replied = {m.key for c in comments if (m := marker_of(c)) and m.kind == "reply"}
    waiting = {
        comment.id: (comment, comment.author)
        for comment in comments
        if comment.author and not (comment.ours or comment.author.is_bot)
    }
    exercise_issues = cache(lambda: exercises.by_issue(turn))
    try:
        for comment, author in list(waiting.values()):
            with turn.item(f"Comment {comment.id} on #{comment.issue}"):
                steps = []
                if memo.handled_comments.get(comment.id) != digest(comment.body):
                    steps = _steps(comment, author, exercise_issues().get(comment.issue))
                if steps and is_before_installation(turn, comment.updated, comments):
                    steps = []
                if steps and _answer(turn, steps, replied=str(comment.id) in replied):
                    turn.hold()
                    memo.handled_comments[comment.id] = digest(comment.body)
                del waiting[comment.id]
    finally:
        _move_on(turn, comments, [comment for comment, _ in waiting.values()])


def _answer(turn: Turn, steps: list[tuple[Action, Ask]], *, replied: bool) -> bool:
    """False for mere talk, which is not worth a write to the memo."""
    first = steps[0][1]
    comment, marker = first.comment, Marker("reply", str(first.comment.id))
    requests.follow(turn, comment)
    if replied or _answered_long_ago(turn, comment, marker):
        return True
    parts = list(dict.fromkeys(filter(None, (_part(turn, *step) for step in steps))))
    if parts and turn.people.allow_posts(first.author):
        with suppress(ForbiddenError):  # the issue is locked
            turn.comment(comment.issue, marker, "\n".join(parts))
    return bool(parts) or any(ask.command for _, ask in steps)


def _steps(comment: Comment, author: Account, exercise: str | None) -> list[tuple[Action, Ask]]:
    commands = find_commands(comment.body)
    names = [command.name for command in commands]
    if len(names) > MAX_COMMANDS or sum(name in _PAID for name in names) > 1:
        return [(_refuse_all, Ask(comment, author))]
    steps: list[tuple[Action, Ask]] = []
    if exercise:
        steps.append((exercises.take_answers, Ask(comment, author, words=exercise)))
    elif not commands and looks_like_vote(comment.body):
        steps.append((votes.show_how, Ask(comment, author)))
    for position, (name, words, text) in enumerate(commands):
        ask = Ask(comment, author, name, words, text, index=names[:position].count(name))
        steps.append((_ACTIONS.get(name, _refuse_unknown), ask))
    return steps


def _part(turn: Turn, action: Action, ask: Ask) -> str | None:
    try:
        return action(turn, ask)
    except (DamagedFileError, GitError):
        raise  # not the commenter's mistake: the next pass tries again
    except UserError as error:
        answers = action is exercises.take_answers
        return message("refusal", command=ask.command, answers=answers, problems=error.problems)


def _refuse_all(turn: Turn, ask: Ask) -> str | None:
    raise UserError(
        f"A comment can hold at most {MAX_COMMANDS} commands, and one /benchmark or /eval. "
        "Commas make a grid, as in model=claude,openai."
    )


def _refuse_unknown(turn: Turn, ask: Ask) -> str | None:
    return choose(f"/{ask.command}", (f"/{name}" for name in NAMES), "command")


def _answered_long_ago(turn: Turn, comment: Comment, marker: Marker) -> bool:
    """An edit brings an old comment back into the list, without the reply that it got."""
    since = turn.memo.comments_since
    if since is None or comment.created >= since:
        return False
    issue = turn.issue(comment.issue)
    return issue is None or marker.find(issue.comments) is not None


def _move_on(turn: Turn, comments: list[Comment], unfinished: list[Comment]) -> None:
    if not comments:
        return
    newest = min(max(comment.updated for comment in comments), turn.world.now() - CLOCK_SLACK)
    since = min([newest, *(comment.updated for comment in unfinished)])
    still_listed = {comment.id for comment in comments if comment.updated >= since}
    turn.memo.comments_since = since
    handled = turn.memo.handled_comments
    turn.memo.handled_comments = {key: handled[key] for key in still_listed & handled.keys()}
    if len(comments) - len(still_listed) > _LONG_LIST:
        turn.hold()
