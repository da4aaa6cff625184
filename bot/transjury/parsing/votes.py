"""Reading a judging issue's reactions and `/vote` comments as one vote a person."""

import re
from collections import defaultdict
from datetime import datetime
from typing import Literal, NamedTuple, cast, get_args

from transjury.parsing.commands import find_commands, narrow, own_words
from transjury.parsing.words import choose
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Emoji, Issue, Post, Reaction
from transjury.records.judgments import Winner

# Thumbs would favour a side.
BALLOT: dict[Emoji, Winner] = {"rocket": "a", "hooray": "b", "eyes": "tie", "confused": "neither"}
MAX_NOTE_LENGTH = 2_000
_CRITERIA = ("accuracy", "fluency")
_NO_MARKS = (None, None)
_SYMBOLS = dict(zip("🚀🎉👀😕", BALLOT.values(), strict=True))
_SIDE = re.compile(r"[*_`\"'“(\[]*([A-Za-z0-9]+|\S+)[*_`\"'”)\]]*[\s,.!;:-]*")
# What follows the choice in "a or b", "a<b", "A和B都不好" and "a, b".
_SECOND_SIDE = re.compile(
    r"(?i)(?:[\s,]*(?:[|/&+=<>~≈]|(?:or|and) )\s*|[^\x00-\x7f]{1,2})(?:a|b|tie|neither)(?![a-z])"
    r"|\W+[ab]\W*$"
)
_SCORE_LINE = re.compile(r"(?i) *(?:acc|flu)[a-z]* ?[=:\d]")
_MARKS = re.compile(
    r"(?i)(?<![a-z])(accuracy|fluency|(?:acc|flu)[a-z]{0,9}(?= ?[=:]))"
    r"(?: ?[=:]? ?(-?[\d.]*\d(?: ?[,/ ] ?-?\d[\d.]*)*)[,;]?| ?=(\S*))"
)
_ATTEMPT = re.compile(
    r"(?i)(?:@\S+ )?[`*\\/ ]{0,6}(?:votes?[: ]{0,3}(?:a|b|tie|neither)(?![a-z])"
    rf"|(?:a|b|tie|neither|[{''.join(_SYMBOLS)}] ?[ab]?)\W*$)"
)

Marks = tuple[float, float] | tuple[None, None]


class Choice(NamedTuple):
    winner: Winner
    accuracy: Marks = _NO_MARKS
    fluency: Marks = _NO_MARKS
    note: str = ""


class Vote(NamedTuple):
    voter: Account
    choice: Choice
    at: datetime
    via: Literal["reaction", "comment"]


def parse_vote(text: str) -> Choice:
    """The text after `/vote`: the rest of its line, and any lines of scores below."""
    words, *below = text.split("\n")
    words = " ".join([words, *(line for line in below if _SCORE_LINE.match(narrow(line)))])
    for symbol, meaning in _SYMBOLS.items():
        words = re.sub(rf"(?i)^{symbol} *(?:{meaning}\b)?", f"{meaning} ", words)
    narrowed = narrow(words)
    side = _SIDE.match(narrowed)
    if not side or _SECOND_SIDE.match(narrow(words.replace("、", "/")), side.end(1)):
        raise UserError("Name one choice: /vote a, /vote b, /vote tie or /vote neither.")
    winner = cast(Winner, choose(side[1], get_args(Winner), "choice"))
    marks: dict[str, Marks] = {}
    note, position = "", side.end()
    for match in _MARKS.finditer(narrowed, position):
        criterion = choose(match[1], _CRITERIA, "score")
        if criterion in marks:
            raise UserError(f"'{criterion}' is given twice.")
        marks[criterion] = _parse_marks(criterion, match[2] or match[3])
        note, position = note + words[position : match.start()], match.end()
    note = (note + words[position:]).strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise UserError(f"A note can be at most {MAX_NOTE_LENGTH:,} characters long.")
    return Choice(winner, marks.get("accuracy", _NO_MARKS), marks.get("fluency", _NO_MARKS), note)


def looks_like_vote(body: str) -> bool:
    """Whether a comment with no command, such as "B" or "vote b", was meant as one."""
    return _ATTEMPT.match(narrow(own_words(body).strip())) is not None


def count_votes(issue: Issue, until: datetime | None = None) -> list[Vote]:
    """Oldest first. The latest comment beats reactions; conflicting reactions count as none."""
    reactions: dict[Account, list[Reaction]] = defaultdict(list)
    for reaction in issue.reactions:
        voter = _human(reaction)
        if voter and reaction.emoji in BALLOT and (until is None or reaction.created <= until):
            reactions[voter].append(reaction)
    votes = {
        voter.id: Vote(voter, Choice(BALLOT[own[0].emoji]), own[0].created, "reaction")
        for voter, own in reactions.items()
        if len(own) == 1
    }
    for comment in sorted(issue.comments, key=lambda comment: (comment.created, comment.id)):
        voter = _human(comment)
        if voter and (until is None or comment.updated <= until) and (choice := _choice(comment)):
            votes[voter.id] = Vote(voter, choice, comment.updated, "comment")
    return sorted(votes.values(), key=lambda vote: (vote.at, vote.voter.id))


def _human(post: Post) -> Account | None:
    return None if post.ours or post.author is None or post.author.is_bot else post.author


def _choice(comment: Comment) -> Choice | None:
    if comment.edited_by_other or comment.hidden:
        return None
    texts = [command.text for command in find_commands(comment.body) if command.name == "vote"]
    try:
        return parse_vote(texts[-1]) if texts else None
    except UserError:
        return None  # the commands handler tells its author


def _parse_marks(criterion: str, typed: str) -> Marks:
    marks = re.fullmatch(
        r"([0-4](?:\.\d+)?|5(?:\.0)?) ?[, ] ?([0-4](?:\.\d+)?|5(?:\.0)?)\.?", typed
    )
    if not marks:
        raise UserError(
            f"'{criterion}' takes two scores from 0 to 5, for A and then B, as in "
            f"{criterion}=4,2; it was given '{typed[:40]}'."
        )
    return float(marks[1]), float(marks[2])
