"""Reading replies to a translation exercise: numbered translations, and `/why`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast, get_args

from transjury.parsing.commands import narrow, without_commands
from transjury.parsing.words import choose
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.records.translations import Reason

REASONS: tuple[Reason, ...] = get_args(Reason)
MAX_ANSWER_LENGTH = 12_000
_ONE_BY_ONE = "Start each translation on a line of its own, with its number in square brackets."
_BRACKETED = re.compile(r"^ {0,3}\**\[(\d{1,3})\]\**[.:]? ?", re.MULTILINE)
_NUMBERED = re.compile(r"^ {0,3}\**[#(]?(\d{1,3})(?:[.,:](?!\d)|\))\**[ \t]*", re.MULTILINE)
_CONFIDENCE = re.compile(
    r"(?im)[ \t|;,(]{0,4}(?<![a-z])(?:\*\*)?conf(?:idence)?(?:\*\*)?"
    r"(?: ?[:=](?:\*\*)?[ \t]{0,8}(?:\n(?=\d$))?| (?=\d$))([^\s|;,)]*)[|;,)]?"
)
# At the very end: (4), | 4, 4/5, or a line that holds 4 after a label in any language.
_BARE_CONFIDENCE = re.compile(
    r"(?:\( ?(?=\d(?:/5)? ?\))|(?:[|;]|(?<!\d),|\n(?:\w{1,12} ?:)?) ?| (?=\d/5))(\d)(?:/5)? ?\)?$"
)
_NOTES = re.compile(r"(?im)(?:(?:^|\|) {0,3}notes?|(?<![a-z])notes) ?[:=]")
_TEMPLATE_LABEL = re.compile(r"^(?:confidence|notes):", re.MULTILINE)
_QUOTE_OR_FENCE = (re.compile(r"(?m)^ {0,3}>.*\n?"), re.compile(r"(?m)^ {0,3}```+[\w{}-]* *$\n?"))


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
    bracketed = list(_BRACKETED.finditer(narrowed))
    starts = bracketed or list(_NUMBERED.finditer(narrowed))
    if not bracketed and len(starts) > 1 and any(map(_NUMBERED.search, sources)):
        raise UserError(f"One of these entries holds a numbered list. {_ONE_BY_ONE}")
    unanswered = set(range(1, len(sources) + 1)) - {int(start[1]) for start in starts}
    answers: dict[int, Answer] = {}
    for start, following in pairwise([*starts, None]):
        assert start is not None
        number = int(start[1])
        if not 1 <= number <= len(sources):
            raise UserError(f"There is no entry {number}; they run from 1 to {len(sources)}.")
        if number in answers:
            raise UserError(f"Entry {number} is answered twice.")
        piece = text[start.end() : following.start() if following else None]
        answers[number] = answer = _answer(number, piece, sources[number - 1])
        stray = re.compile(
            rf"(?m)\[{number + 1}]|{'^' if bracketed else '(?:^| )'}{number + 1}[.,:)]"
        )
        if number + 1 in unanswered and _last(stray, answer.text, sources[number - 1]):
            raise UserError(
                f"Entry {number} seems to run on into entry {number + 1}. {_ONE_BY_ONE}"
            )
    return [answer for answer in answers.values() if answer.text]


def parse_why(words: str) -> Why:
    words = re.sub(r"(?i)^([\W\d]*)(?:another )?technical term\b", r"\1technical", words)
    parts = re.match(r"(?:[\[#]?(\d{1,3})[\].:,)]*\s*)?([A-Za-z-]*)[\s,.:-]*", narrow(words))
    assert parts is not None  # every part is optional
    if not parts[2]:
        raise UserError(f"Give a reason, as in /why 1 context. Choose from: {', '.join(REASONS)}.")
    reason = cast(Reason, choose(parts[2], REASONS, "reason"))
    return Why(int(parts[1]) if parts[1] else None, reason, words[parts.end() :].strip())


def _without_wrapping(body: str) -> str:
    """Drop commands, and a fence pasted with the template."""
    text = without_commands(body).strip()
    fenced = re.fullmatch(r"(`{3,20})(?:text|markdown|md)?\n(.*)\n\1", text, re.DOTALL)
    return fenced[2] if fenced else text


def _answer(number: int, piece: str, source: str) -> Answer:
    for markup in _QUOTE_OR_FENCE:
        if not markup.search(source):  # then it quotes the question, or wraps the answer
            piece = markup.sub("", piece)
    piece, typed, notes = _split_labels(piece, source)
    if "\n" not in source and len(source) <= TYPE_RULES["term"].max_length:
        # A short line has no second paragraph, so that is a remark, or the confidence.
        text, _, remark = piece.partition("\n\n")
        if not _BARE_CONFIDENCE.match(narrow(f"\n{remark}")):
            piece, notes = text.strip(), f"{remark}\n{notes}".strip()
    if typed is None:
        piece, typed = _split_bare_confidence(number, piece, source)
    if typed and not re.fullmatch(r"[1-5](?:/5)?\.?", typed):
        raise UserError(f"The confidence of entry {number} must be 1 to 5, not '{typed[:20]}'.")
    if len(piece) > MAX_ANSWER_LENGTH:
        raise UserError(f"Entry {number} is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    return Answer(number, piece, int(typed[0]) if typed else None, notes)


def _split_labels(piece: str, source: str) -> tuple[str, str | None, str]:
    """The translation, the confidence as typed if it has a label, and the notes."""
    notes = ""
    if labelled := _last(_CONFIDENCE, piece, source):
        piece = piece[: labelled.start()] + "\n" + piece[labelled.end() :]
    if noted := _last(_NOTES, piece, source):
        piece, notes = piece[: noted.start()], piece[noted.end() :]
    elif labelled and piece[: labelled.start()].strip():
        piece, notes = piece[: labelled.start()], piece[labelled.start() :]
    return piece.strip(), labelled[1] if labelled else None, notes.strip()


def _split_bare_confidence(number: int, piece: str, source: str) -> tuple[str, str]:
    narrowed = narrow(piece)
    bare = _BARE_CONFIDENCE.search(narrowed)
    ending = bare or re.search(r" ([1-5])$", narrowed)
    if ending is None or narrowed.count(ending[1]) <= narrow(source).count(ending[1]):
        return piece, ""
    if bare is None:
        raise UserError(
            f"The {ending[1]} that ends entry {number} could be your confidence or part of the "
            "translation. Put your confidence on the line below, as in 'confidence: 4'."
        )
    return piece[: bare.start()].strip(), bare[1]


def _last(label: re.Pattern[str], piece: str, source: str) -> re.Match[str] | None:
    """A label's last match, unless the source has as many and they are simply translated."""
    narrowed, source = narrow(piece), narrow(source)
    if not (matches := list(label.finditer(narrowed))):
        return None
    copied = _TEMPLATE_LABEL.match(narrowed, matches[-1].start())
    is_label = copied and not _TEMPLATE_LABEL.search(source)
    return matches[-1] if is_label or len(matches) > len(label.findall(source)) else None
