"""Writing and reading a ballot: one line of ASCII that carries many answers.

The line is `ballot1.DECK.BROWSER.ANSWERS.NOTES.CHECKSUM`; docs/formats.md describes each part.
The voting page writes it, and a person posts it, mails it or saves it in a file.
"""

import base64
import json
import re
import string
import zlib
from typing import Literal, NamedTuple

from transjury.parsing.typed_text import half_width
from transjury.parsing.votes import MAX_NOTE_LENGTH
from transjury.records.base import Frozen
from transjury.records.issues import Text
from transjury.records.judgments import Winner

WAKE_WORD = "ballot1"  # the workflow looks for it in a comment
PREFIX = f"{WAKE_WORD}."
ISSUE_TITLE = "Ballot"  # of the issue that the page's link opens
MAX_SECONDS = 36 * 36 - 1

_WINNERS: dict[str, Winner] = {"a": "a", "b": "b", "t": "tie", "n": "neither"}
_BASE_36 = string.digits + string.ascii_lowercase

# Mail programs break long lines, put ">" before quoted ones, and add invisible characters.
# In a saved mail, a broken line ends in "=".
_WRAPPING = re.compile(r"=(?=\r?\n)|[\s>\u00ad\u200b-\u200f\u2060\ufeff]+")
# The start of a deck's id tells a ballot from talk about a file named ballot1.txt.
_START = re.compile(r"[Bb]allot1\.(?=[0-9a-f]{4})")
_BALLOT = re.compile(
    r"""
    (?P<deck> [0-9a-f]{10} ) \.
    (?P<browser> [0-9a-z]{8} ) \.
    (?P<answers> [0-9A-Za-z]* ) \.
    (?P<notes> [0-9A-Za-z_-]* ) \.
    (?P<checksum> [0-9a-f]{8} )
    """,
    re.VERBOSE,
)
_ANSWER = re.compile(r"(?P<number>[0-9a-z]{2})(?P<key>[abtnABTN])(?P<seconds>[0-9a-z]{2})")

# "cut": a part is missing. "changed": every part is there, but the checksum does not match.
Damage = Literal["cut", "changed"]


class Answer(NamedTuple):
    """A choice on the pair with this number in the deck.

    `winner` names the side as the voter saw it. `swapped` says that they saw the deck's B as A.
    """

    number: int
    winner: Winner
    seconds: int
    swapped: bool = False
    note: str = ""


class Ballot(NamedTuple):
    """One browser's answers to one deck. `browser` is a random word that the page keeps."""

    deck: str
    browser: str
    answers: tuple[Answer, ...]


class FoundBallots(NamedTuple):
    """The different whole ballots in a text, and what is wrong with each of the others."""

    whole: list[Ballot]
    damaged: list[Damage]


class _Notes(Frozen):
    by_number: dict[int, Text]


def write_ballot(ballot: Ballot) -> str:
    """Return a ballot's line, as the voting page writes it."""
    answers = "".join(_write_answer(answer) for answer in ballot.answers)
    notes = _write_notes(ballot.answers)
    start = f"{PREFIX}{ballot.deck}.{ballot.browser}.{answers}.{notes}."
    return start + _checksum(start)


def has_ballot(text: str) -> bool:
    """Return whether a text holds a ballot, whole or damaged."""
    return _START.search(_unwrapped(text)) is not None


def find_ballots(text: str) -> FoundBallots:
    """Return the ballots in a post or a file. Any other text in it is ignored."""
    whole: dict[Ballot, None] = {}
    damaged: list[Damage] = []
    for candidate in _START.split(_unwrapped(text))[1:]:
        match = _BALLOT.match(candidate)
        if match is None:
            damaged.append("cut")
            continue
        try:
            whole[_read(match)] = None
        except ValueError:
            damaged.append("changed")
    return FoundBallots(list(whole), damaged)


def _unwrapped(text: str) -> str:
    return _WRAPPING.sub("", half_width(text))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def _read(match: re.Match[str]) -> Ballot:
    """Return the ballot whose parts were matched. Raise `ValueError` if no page wrote it."""
    start = PREFIX + match.string[: match.start("checksum")]
    if _checksum(start) != match["checksum"]:
        raise ValueError("the checksum does not match")
    notes = _read_notes(match["notes"])
    answers = []
    for part in _ANSWER.finditer(match["answers"]):
        number = int(part["number"], 36)
        answer = Answer(
            number=number,
            winner=_WINNERS[part["key"].lower()],
            seconds=int(part["seconds"], 36),
            swapped=part["key"].isupper(),
            note=notes.get(number, "")[:MAX_NOTE_LENGTH],
        )
        answers.append(answer)
    if "".join(_write_answer(answer) for answer in answers) != match["answers"]:
        raise ValueError("an answer cannot be read")
    return Ballot(match["deck"], match["browser"], tuple(answers))


def _read_notes(encoded: str) -> dict[int, str]:
    """Return the notes by the numbers of their pairs."""
    if not encoded:
        return {}
    try:
        # A browser may cut a long note inside an emoji. Only this reader accepts the half.
        notes = json.loads(base64.urlsafe_b64decode(encoded + "=="))
        return _Notes(by_number=notes).by_number
    except (RecursionError, AttributeError) as error:
        raise ValueError("the notes are not texts") from error


def _write_answer(answer: Answer) -> str:
    key = answer.winner[0]
    if answer.swapped:
        key = key.upper()
    seconds = min(answer.seconds, MAX_SECONDS)
    return _two_digits(answer.number) + key + _two_digits(seconds)


def _write_notes(answers: tuple[Answer, ...]) -> str:
    notes = {answer.number: answer.note for answer in answers if answer.note}
    if not notes:
        return ""
    text = json.dumps(notes, ensure_ascii=False, separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _two_digits(number: int) -> str:
    high, low = divmod(number, 36)
    return _BASE_36[high] + _BASE_36[low]
