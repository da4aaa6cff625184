"""Reading replies to a translation exercise: numbered translations, and `/why`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast, get_args

from transjury.domain.commands import find_commands, narrow, own_words
from transjury.domain.errors import UserError
from transjury.domain.translations import Reason
from transjury.domain.words import choose

REASONS: tuple[Reason, ...] = get_args(Reason)
MAX_ANSWER_LENGTH = 12_000
_BRACKETED = re.compile(r"^ {0,3}\**\[(\d{1,3})\]\**[.:]? ?", re.MULTILINE)
_NUMBERED = re.compile(r"^ {0,3}\**[#(]?(\d{1,3})(?:[.,:](?!\d)|\))\**[ \t]*", re.MULTILINE)
_CONFIDENCE = re.compile(r"(?im)(?:^|[ \t|;,(]{1,4})conf(?:idence)? ?[:=] ?([^\s|;,)]*)[|;,)]?")
_BARE_CONFIDENCE = re.compile(r"(?:\( ?(\d)(?:/5)? ?\)|\| ?(\d)(?:/5)?)$")
_NOTES = re.compile(r"(?im)(?:^|\|) {0,3}notes? ?[:=]")


class Answer(NamedTuple):
    number: int
    text: str
    confidence: int | None
    notes: str


class Why(NamedTuple):
    number: int | None
    reason: Reason
    note: str


def parse_answers(body: str, sources: Sequence[str]) -> list[Answer]:
    """The translations in a comment, numbered from 1 like `sources`. Blank ones are left out."""
    text = _without_wrapping(body)
    narrowed = narrow(text)
    starts = list(_BRACKETED.finditer(narrowed))
    if not starts:
        starts = list(_NUMBERED.finditer(narrowed))
        if len(starts) > 1 and any(_NUMBERED.search(source) for source in sources):
            raise UserError(
                "One of these entries holds a numbered list, so start each translation with its "
                "number in square brackets, as in [1]."
            )
    answers: dict[int, Answer] = {}
    for start, following in pairwise([*starts, None]):
        assert start is not None
        number = int(start[1])
        if not 1 <= number <= len(sources):
            raise UserError(f"There is no entry {number}; they run from 1 to {len(sources)}.")
        if number in answers:
            raise UserError(f"Entry {number} is answered twice.")
        piece = text[start.end() : following.start() if following else None]
        answers[number] = _answer(number, piece, sources[number - 1])
    return [answer for answer in answers.values() if answer.text]


def parse_why(words: str) -> Why:
    parts = re.match(r"(?:[\[#]?(\d{1,3})[\].:,)]*\s*)?([A-Za-z-]*)[\s,.:-]*", narrow(words))
    assert parts is not None  # every part is optional
    if not parts[2]:
        raise UserError(f"Give a reason, as in /why 1 context. Choose from: {', '.join(REASONS)}.")
    reason = cast(Reason, choose(parts[2], REASONS, "reason"))
    return Why(int(parts[1]) if parts[1] else None, reason, words[parts.end() :].strip())


def _without_wrapping(body: str) -> str:
    """Drop commands, a quoted post above the answers, and a fence pasted with the template."""
    text = own_words(body)
    for command in find_commands(text):
        text = re.sub(rf"(?im)^ *[/／]\w+\W* ?{re.escape(command.words)} *$", "", text, count=1)
    text = re.sub(r"\A(?:\s*>.*\n)+", "", text).strip()
    fenced = re.fullmatch(r"(`{3,})(?:text|markdown|md)?\n(.*)\n\1", text, re.DOTALL)
    return fenced[2] if fenced else text


def _answer(number: int, piece: str, source: str) -> Answer:
    typed, notes = "", ""
    if labelled := _last(_CONFIDENCE, piece, unless_in=source):
        typed, piece = labelled[1], piece[: labelled.start()] + "\n" + piece[labelled.end() :]
    if noted := _last(_NOTES, piece, unless_in=source):
        piece, notes = piece[: noted.start()], piece[noted.end() :].strip()
    elif labelled and (after := piece[labelled.start() :].strip()) and piece.strip() != after:
        piece, notes = piece[: labelled.start()], after
    piece = piece.strip()
    if not labelled and (bare := _last(_BARE_CONFIDENCE, piece, unless_in=source)):
        typed, piece = bare[1] or bare[2], piece[: bare.start()].strip()
    if typed and not re.fullmatch(r"[1-5](?:/5)?\.?", typed):
        raise UserError(f"The confidence of entry {number} must be 1 to 5, not '{typed[:20]}'.")
    if len(piece) > MAX_ANSWER_LENGTH:
        raise UserError(f"Entry {number} is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    return Answer(number, piece, int(typed[0]) if typed else None, notes)


def _last(label: re.Pattern[str], piece: str, unless_in: str) -> re.Match[str] | None:
    """A label's last match, unless the source has as many and they are simply translated."""
    matches = list(label.finditer(narrow(piece)))
    return matches[-1] if len(matches) > len(label.findall(narrow(unless_in))) else None
