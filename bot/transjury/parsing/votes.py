"""Reading a judging issue's reactions and `/vote` comments as one vote a person."""

import re
from collections import defaultdict
from datetime import datetime
from typing import Literal, NamedTuple, cast, get_args

from transjury.parsing.commands import Command, find_commands
from transjury.parsing.typed_text import half_width, without_mail_tail
from transjury.parsing.words import choose
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Emoji, Issue, Post, Reaction
from transjury.records.judgments import Winner

# Thumbs up and down would favour a side.
VOTE_REACTIONS: dict[Emoji, Winner] = {
    "rocket": "a",
    "hooray": "b",
    "eyes": "tie",
    "confused": "neither",
}
MAX_NOTE_LENGTH = 2_000

_SYMBOLS: dict[str, Winner] = {"🚀": "a", "🎉": "b", "👀": "tie", "😕": "neither"}
_CRITERIA = ("accuracy", "fluency")
_NO_MARKS = (None, None)

# The first word, with any emphasis, quotation marks or brackets around it.
_WINNER = re.compile(r"[*_`\"'“(\[]*(?P<word>[A-Za-z0-9]+|\S+)[*_`\"'”)\]]*[\s,.!;:-]*")
_SECOND_WINNER = re.compile(
    r"""
      (?: [\s,]* (?:[|/&+=<>~≈] | or[ ] | and[ ]) \s*   # as in "a or b" and "a<b"
        | [^\x00-\x7f]{1,2}                             # as in "A和B都不好"
      ) (?:a|b|tie|neither) (?![a-z])
    | \W+ [ab] \W* $                                    # as in "a, b"
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MARKS_LINE = re.compile(r" *(?:acc|flu)[a-z]* ?[=:\d]", re.IGNORECASE)
_MARKS = re.compile(
    r"""
    (?<![a-z])
    (?P<criterion> accuracy | fluency | (?:acc|flu)[a-z]{0,9} (?=[ ]?[=:]) )   # or a misspelling
    (?: [ ]?[=:]?[ ]? (?P<numbers> -?[\d.]*\d (?:[ ]?[,/ ][ ]?-?\d[\d.]*)* ) [,;]?
      | [ ]?= (?P<other> \S* )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ZERO_TO_FIVE = r"[0-4](?:\.\d+)?|5(?:\.0)?"
_TWO_MARKS = re.compile(rf"(?P<a>{_ZERO_TO_FIVE}) ?[, ] ?(?P<b>{_ZERO_TO_FIVE})\.?")
_FAILED_VOTE = re.compile(
    r"""
    (?:@\S+[ ])? [`*\\/ ]{0,6}
    (?: votes? [: ]{0,3} (?:a|b|tie|neither) (?![a-z])        # "vote b", with no slash
      | (?: a|b|tie|neither | [🚀🎉👀😕][ ]?[ab]? ) \W* $     # a choice and nothing else
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ISSUE_NUMBER = re.compile(r"(?:(?:on|for) )?\(?#(?P<number>\d{1,9})\b", re.IGNORECASE)

# The marks from 0 to 5 that a voter gave A and B, or none.
Marks = tuple[float, float] | tuple[None, None]


class Choice(NamedTuple):
    """What a person says about two texts."""

    winner: Winner
    accuracy: Marks = _NO_MARKS
    fluency: Marks = _NO_MARKS
    note: str = ""


class Vote(NamedTuple):
    """A choice that was made on a judging issue."""

    voter: Account
    choice: Choice
    at: datetime
    via: Literal["reaction", "comment"]


def parse_vote(text: str) -> Choice:
    """Read the text after `/vote`: the rest of its line, and any lines of marks below."""
    line, *lines_below = text.split("\n")
    for below in lines_below:
        if _MARKS_LINE.match(half_width(below)):
            line += " " + below
    for symbol, word in _SYMBOLS.items():
        line = re.sub(rf"^{symbol} *(?:{word}\b)?", f"{word} ", line, flags=re.IGNORECASE)
    winner, position = _read_winner(line)
    marks, note = _read_marks_and_note(line, position)
    if len(note) > MAX_NOTE_LENGTH:
        raise UserError(f"A note can be at most {MAX_NOTE_LENGTH:,} characters long.")
    return Choice(winner, marks.get("accuracy", _NO_MARKS), marks.get("fluency", _NO_MARKS), note)


def looks_like_vote(body: str) -> bool:
    """Return whether a comment with no command, such as "B" or "vote b", was meant as a vote."""
    text = half_width(without_mail_tail(body).strip())
    return _FAILED_VOTE.match(text) is not None


def count_votes(issue: Issue, until: datetime | None = None) -> list[Vote]:
    """Return one vote for each person, oldest first. Their latest `/vote` beats their reactions."""
    by_voter = {}
    for vote in _reaction_votes(issue, until) + _comment_votes(issue, until):
        by_voter[vote.voter.id] = vote
    return sorted(by_voter.values(), key=lambda vote: (vote.at, vote.voter.id))


def who_clicked_twice(issue: Issue) -> list[Account]:
    """Return the people who have no vote because they clicked more than one choice."""
    voters = {vote.voter.id for vote in count_votes(issue)}
    return [person for person in _clicks(issue, None) if person.id not in voters]


def named_issue(choice: Choice) -> int | None:
    """Return the issue that a vote is meant for, as in `/vote a #12`, if it names one."""
    match = _ISSUE_NUMBER.match(half_width(choice.note))
    return int(match["number"]) if match else None


def votes_meant_here(comment: Comment) -> list[Command]:
    """Return a comment's `/vote` commands, without those that name another issue."""
    commands = [command for command in find_commands(comment.body) if command.name == "vote"]
    meant_here = []
    for command in commands:
        try:
            number = named_issue(parse_vote(command.text))
        except UserError:
            number = None
        if number in (None, comment.issue):
            meant_here.append(command)
    return meant_here


def _read_winner(line: str) -> tuple[Winner, int]:
    """Return the choice that starts the line, and the position after it."""
    match = _WINNER.match(half_width(line))
    with_slashes = half_width(line.replace("、", "/"))  # "a、b" lists two choices
    if match is None or _SECOND_WINNER.match(with_slashes, match.end("word")):
        raise UserError("Name one choice: /vote a, /vote b, /vote tie or /vote neither.")
    winner = choose(match["word"], get_args(Winner), "choice")
    return cast(Winner, winner), match.end()


def _read_marks_and_note(line: str, position: int) -> tuple[dict[str, Marks], str]:
    """Return the marks after `position` by criterion, and all other text there as the note."""
    marks: dict[str, Marks] = {}
    note = ""
    for match in _MARKS.finditer(half_width(line), position):
        criterion = choose(match["criterion"], _CRITERIA, "score")
        if criterion in marks:
            raise UserError(f"'{criterion}' is given twice.")
        marks[criterion] = _parse_marks(criterion, match["numbers"] or match["other"])
        note += line[position : match.start()]
        position = match.end()
    note += line[position:]
    return marks, note.strip()


def _parse_marks(criterion: str, typed: str) -> Marks:
    match = _TWO_MARKS.fullmatch(typed)
    if match is None:
        raise UserError(
            f"'{criterion}' takes two scores from 0 to 5, for A and then B, as in "
            f"{criterion}=4,2; it was given '{typed[:40]}'."
        )
    return float(match["a"]), float(match["b"])


def _clicks(issue: Issue, until: datetime | None) -> dict[Account, list[Reaction]]:
    """Return each person's reactions that stand for a choice."""
    by_voter: dict[Account, list[Reaction]] = defaultdict(list)
    for reaction in issue.reactions:
        voter = _person_behind(reaction)
        is_in_time = until is None or reaction.created <= until
        if voter and is_in_time and reaction.emoji in VOTE_REACTIONS:
            by_voter[voter].append(reaction)
    return by_voter


def _reaction_votes(issue: Issue, until: datetime | None) -> list[Vote]:
    """Return the votes made by a click. Two different clicks from one person are no vote."""
    votes = []
    for voter, reactions in _clicks(issue, until).items():
        if len(reactions) == 1:
            [reaction] = reactions
            choice = Choice(VOTE_REACTIONS[reaction.emoji])
            votes.append(Vote(voter, choice, reaction.created, "reaction"))
    return votes


def _comment_votes(issue: Issue, until: datetime | None) -> list[Vote]:
    """Return every valid `/vote`, in the order in which the comments were posted."""
    votes = []
    for comment in sorted(issue.comments, key=lambda each: (each.created, each.id)):
        voter = _person_behind(comment)
        is_in_time = until is None or comment.updated <= until
        if voter and is_in_time:
            choice = _choice_in(comment)
            if choice:
                votes.append(Vote(voter, choice, comment.updated, "comment"))
    return votes


def _person_behind(post: Post) -> Account | None:
    """Return a post's author, or None for a bot or a deleted account."""
    if post.ours or post.author is None or post.author.is_bot:
        return None
    return post.author


def _choice_in(comment: Comment) -> Choice | None:
    """Return the choice of the comment's last `/vote`, if that is valid and its author's own."""
    if comment.edited_by_other or comment.hidden:
        return None
    commands = votes_meant_here(comment)
    if not commands:
        return None
    try:
        return parse_vote(commands[-1].text)
    except UserError:
        return None  # the handler of `/vote` tells its author
