"""The sentences of a paragraph, with their markup whole."""

import re
from collections.abc import Iterator

from transjury.records.entries import MAX_LENGTH
from transjury_scoring import documents
from transjury_scoring.languages import Language

_CLOSERS = r"""["'”’»」』)）*_]*"""
_STOP = re.compile(rf"[。！？]+{_CLOSERS}|[.!?؟।]+(?: »)?{_CLOSERS}(?= |$)")
_ENDS = re.compile(rf"[.!?؟।。！？](?: »)?{_CLOSERS}$")
# An initial, "e.g." or a short title such as "Prof." or "Fig.". A doubtful stop is not a break.
_ABBREVIATION = re.compile(r"(?:\b[^\W\d]|\.\w+|\b[A-Z][a-z]{1,3}|\b(?:vs|cf|al|ex))\.$")
_VERBATIM = re.compile(r"\\.|(`++).+?\1|\$\$.+?\$\$|\$(?:\\.|[^$\\])+\$|\[[^\[\]]*\]\([^()]*\)")
_BRACKETS = dict(zip("(（[“«", ")）]”»", strict=True))
_LINE_BREAK = re.compile(r"\s*\n\s*")
_SHORTEST, _LONGEST = 40, 260  # letters of prose


def split(block: documents.Block, lang: Language) -> list[str]:
    """Every piece between two sentence breaks, each on one line; none of a huge block."""
    if len(block.text) > MAX_LENGTH["paragraph"]:
        return []
    text = _unwrap(block.text, lang)
    masked = _masked(text)
    pieces, start = [], 0
    for stop in _breaks(masked):
        pieces.append(text[start:stop].strip())
        start = stop
    return [*pieces, text[start:].strip()]


def is_whole(text: str) -> bool:
    """Not a lead-in to a formula, its continuation, or part of a longer aside."""
    masked = _masked(text)
    return starts_sentence(text) and ends_sentence(text) and _is_balanced(masked)


def starts_sentence(text: str) -> bool:
    first = text.lstrip("*_\"'“«¿¡ ")[:1]
    return first in ("$", "{", "`", "[") or (first.isalpha() and not first.islower())


def ends_sentence(text: str) -> bool:
    return bool(_ENDS.search(text[-20:]))


def is_handy(prose: str, lang: Language) -> bool:
    """Long enough to say something, and short enough to judge at a glance."""
    return _SHORTEST <= lang.size(prose) <= _LONGEST


def _unwrap(text: str, lang: Language) -> str:
    def join(gap: re.Match[str]) -> str:
        touching = text[gap.start() - 1] + text[gap.end() : gap.end() + 1]
        return " " if lang.spaced or any(map(str.isascii, touching)) else ""

    return _LINE_BREAK.sub(join, text).strip()


def _masked(text: str) -> str:
    """The same length, with math, code and links as filler that starts a sentence."""
    return _VERBATIM.sub(lambda found: "X" * len(found[0]), text)


def _breaks(masked: str) -> Iterator[int]:
    start = 0
    for stop in _STOP.finditer(masked):
        end = stop.end()
        if (
            starts_sentence(masked[end : end + 8])
            and not _ABBREVIATION.search(masked, max(end - 12, 0), end)
            and _is_balanced(masked[start:end])
        ):
            start = end
            yield end


def _is_balanced(masked: str) -> bool:
    paired = all(masked.count(left) == masked.count(right) for left, right in _BRACKETS.items())
    return paired and masked.count("**") % 2 == masked.count("*") % 2 == masked.count('"') % 2 == 0
