"""Reading replies to a translation exercise: numbered translations, and `/why`.

An answer is a number, the translation, and then a `confidence:` line and a `notes:` line, which
are both optional. A `confidence:` line, even an empty one, shows where the translation ends.
Without it, text that could be either translation or remark is refused, with the reason.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from transjury.parsing.commands import without_commands
from transjury.parsing.typed_text import half_width
from transjury.parsing.words import choose
from transjury.records.errors import UserError
from transjury.records.translations import Reason

REASONS: tuple[Reason, ...] = get_args(Reason)
MAX_ANSWER_LENGTH = 12_000

_USE_BRACKETS = "Start each translation on a line of its own, with its number in square brackets."
_USE_LABELS = (
    "End the translation with a line of its own such as 'confidence: 4', "
    "and put any remark below that, after 'notes:'."
)

# An answer starts with "[1]". If none does, "1." and "1)" also start one. Each can be bold.
_BRACKETED_NUMBER = re.compile(r"^ {0,3}\**\[(\d{1,3})\]\**[.:]? ?", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^ {0,3}\**[#(]?(\d{1,3})(?:[.,:](?!\d)|\))\**[ \t]*", re.MULTILINE)
# A label starts a line, and can be bold.
_CONFIDENCE_LABEL = re.compile(r"\n {0,3}\**(?P<word>conf(?:idence)?)\** ?[:=]\**", re.IGNORECASE)
_NOTES_LABEL = re.compile(r"\n {0,3}\**(?P<word>notes?)\** ?[:=]\**", re.IGNORECASE)
_CONFIDENCE = re.compile(r"\s*(?P<digit>[1-5])(?:/5)?\.?(?:[\s,;|]+|$)")
_LABEL_INSIDE_LINE = re.compile(r"(?<![a-z])(?:conf|confidence|notes?)\** ?[:=]", re.IGNORECASE)
# As in "4", "(4)" and "4/5", but not the end of a longer number.
_FINAL_DIGIT = re.compile(r"(?<![A-Za-z\d])(?<!\d[.,])([1-5])(?:/5)? ?\)?$")
_QUOTED_LINE = re.compile(r"^ {0,3}>.*\n?", re.MULTILINE)
_FENCE_LINE = re.compile(r"^ {0,3}```+[\w{}-]* *$\n?", re.MULTILINE)
_WHOLE_FENCE = re.compile(r"(`{3,20})(?:text|markdown|md)?\n(?P<content>.*)\n\1", re.DOTALL)
_WHY = re.compile(r"(?:[\[#]?(?P<number>\d{1,3})[\].:,)]*\s*)?(?P<reason>[A-Za-z-]*)[\s,.:-]*")


class TypedTranslation(NamedTuple):
    number: int
    text: str
    confidence: int | None
    notes: str


class Why(NamedTuple):
    """The words after `/why`."""

    number: int | None
    reason: Reason
    note: str


def parse_answers(body: str, sources: Sequence[str]) -> list[TypedTranslation]:
    """Return the translations in a comment, without blank ones. Number 1 is the first source."""
    text = without_commands(body).strip()
    fence = _WHOLE_FENCE.fullmatch(text)
    if fence:  # the template was pasted with its fence
        text = fence["content"]
    parts = _split_by_number(text, sources)
    bracketed = _BRACKETED_NUMBER.search(half_width(text)) is not None
    answers = []
    for number, part in parts.items():
        source = sources[number - 1]
        answer = _read_answer(number, part, source)
        if number < len(sources) and number + 1 not in parts:
            _refuse_run_on(answer, source, bracketed=bracketed)
        if answer.text:
            answers.append(answer)
    return answers


def parse_why(words: str) -> Why:
    """Read the words after `/why`: an optional number, a reason, and an optional note."""
    # The bot describes the reason `technical` as "another technical term", and people copy that.
    words = re.sub(r"(?i)^([\W\d]*)(?:another )?technical term\b", r"\1technical", words)
    match = _WHY.match(half_width(words))
    if match is None or not match["reason"]:
        raise UserError(f"Give a reason, as in /why 1 context. Choose from: {', '.join(REASONS)}.")
    number = int(match["number"]) if match["number"] else None
    reason = cast(Reason, choose(match["reason"], REASONS, "reason"))
    return Why(number, reason, words[match.end() :].strip())


def _split_by_number(text: str, sources: Sequence[str]) -> dict[int, str]:
    """Return the text that follows each answer's number."""
    starts = list(_BRACKETED_NUMBER.finditer(half_width(text)))
    if not starts:
        starts = list(_LIST_NUMBER.finditer(half_width(text)))
        if len(starts) > 1 and any(_LIST_NUMBER.search(source) for source in sources):
            raise UserError(f"One of these entries holds a numbered list. {_USE_BRACKETS}")
    ends = [start.start() for start in starts[1:]] + [len(text)]
    parts = {}
    for start, end in zip(starts, ends, strict=False):
        number = int(start[1])
        if not 1 <= number <= len(sources):
            raise UserError(f"There is no entry {number}; they run from 1 to {len(sources)}.")
        if number in parts:
            raise UserError(f"Entry {number} is answered twice.")
        parts[number] = text[start.end() : end]
    return parts


def _read_answer(number: int, part: str, source: str) -> TypedTranslation:
    for markup in (_QUOTED_LINE, _FENCE_LINE):
        if not markup.search(source):  # then it quotes the question, or wraps the answer
            part = markup.sub("", part)
    confidence_label = _last_label(_CONFIDENCE_LABEL, part, source)
    confidence = None
    notes = ""
    if confidence_label:
        confidence, notes = _read_confidence(number, part[confidence_label.end() :])
        part = part[: confidence_label.start()]
    notes_label = _last_label(_NOTES_LABEL, part, source)
    if notes_label:
        notes = f"{part[notes_label.end() :].strip()}\n{notes}"
        part = part[: notes_label.start()]
    text = part.strip()
    if len(text) > MAX_ANSWER_LENGTH:
        raise UserError(f"Entry {number} is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    if confidence_label is None:
        _refuse_unclear_end(number, text, source)
    return TypedTranslation(number, text, confidence, notes.strip())


def _last_label(label: re.Pattern[str], part: str, source: str) -> re.Match[str] | None:
    """Return the label's last match, unless the source's own lines with that word explain it."""
    matches = list(label.finditer(half_width(part)))
    if not matches:
        return None
    word = matches[-1]["word"]
    times_in_answer = [match["word"] for match in matches].count(word)
    times_in_source = label.findall(half_width(f"\n{source}")).count(word)
    return matches[-1] if times_in_answer > times_in_source else None


def _read_confidence(number: int, text: str) -> tuple[int | None, str]:
    """Read the text after `confidence:`. Return the confidence, and the rest as the notes."""
    match = _CONFIDENCE.match(half_width(text))
    if match is None:
        typed = text.partition("\n")[0].strip()
        if typed:
            raise UserError(f"The confidence of entry {number} must be 1 to 5, not '{typed[:20]}'.")
    confidence = int(match["digit"]) if match else None
    rest = text[match.end() :] if match else text
    notes = "\n" + rest.strip()
    label = _NOTES_LABEL.match(half_width(notes))
    if label:
        notes = notes[label.end() :]
    return confidence, notes.strip()


def _refuse_unclear_end(number: int, text: str, source: str) -> None:
    """Raise if the translation may hold a confidence or a remark that the source does not."""
    text = half_width(text)
    source = half_width(source)
    digit = _FINAL_DIGIT.search(text)
    if digit and text.count(digit[1]) > source.count(digit[1]):
        doubt = f"The {digit[1]} that ends entry {number} could be your confidence"
    elif len(_LABEL_INSIDE_LINE.findall(text)) > len(_LABEL_INSIDE_LINE.findall(source)):
        doubt = f"The word before a colon in entry {number} could be a label"
    elif "\n\n" in text and "\n\n" not in source:
        doubt = f"The last paragraph of entry {number} could be a remark"
    else:
        return
    raise UserError(f"{doubt} or part of the translation. {_USE_LABELS}")


def _refuse_run_on(answer: TypedTranslation, source: str, *, bracketed: bool) -> None:
    """Raise if the next entry's number stands in this answer, but not in its source."""
    following = answer.number + 1
    before_list_number = "^" if bracketed else "(?:^| )"
    pattern = re.compile(rf"\[{following}]|{before_list_number}{following}[.,:)]", re.MULTILINE)
    times_in_answer = len(pattern.findall(half_width(answer.text)))
    if times_in_answer > len(pattern.findall(half_width(source))):
        raise UserError(
            f"Entry {answer.number} seems to run on into entry {following}. {_USE_BRACKETS}"
        )
