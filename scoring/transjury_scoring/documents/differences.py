"""Where two texts differ, word by word."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from transjury_scoring.text import composed

# A web address, or the target of a Markdown link. It is compared and marked as one word.
# The dashboard hands this pattern to the browser, so it must also be valid in JavaScript.
ADDRESS = re.compile(
    r"(?:(?:https?|ftp)://|www\.|(?<=\]\())"
    r"(?:[^\s<>\"`()，。、；：！？（）「」“”]|\([^\s()]*\))+"
    r"(?<![.,;:!?])"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Time and memory grow with the product of the two lengths. Longer texts are compared by line.
_MOST_COMPARISONS = 400_000_000


class Piece(NamedTuple):
    """A part of a text, and whether the other text lacks it."""

    text: str
    differs: bool

    @property
    def is_omission(self) -> bool:
        """Whether it is the empty place where only the other text has words."""
        return not self.text


class Stretch(NamedTuple):
    """Items of two lists that are either the same, or all different."""

    is_equal: bool
    left: slice
    right: slice


def differences(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    """Return both texts in pieces. Joining a text's pieces gives back that text exactly."""
    left = words(a)
    right = words(b)
    if len(left) * len(right) > _MOST_COMPARISONS:
        left = a.splitlines(keepends=True)
        right = b.splitlines(keepends=True)
    left_pieces: list[Piece] = []
    right_pieces: list[Piece] = []
    for stretch in stretches(_composed_parts(a, left), _composed_parts(b, right)):
        left_text = "".join(left[stretch.left])
        right_text = "".join(right[stretch.right])
        # A missing space is no omission.
        if left_text or right_text.strip():
            left_pieces.append(Piece(left_text, not stretch.is_equal))
        if right_text or left_text.strip():
            right_pieces.append(Piece(right_text, not stretch.is_equal))
    return left_pieces, right_pieces


def _composed_parts(text: str, parts: list[str]) -> list[str]:
    # Nearly every text is composed already, and one test is quicker than one for each word.
    return parts if composed(text) == text else [composed(part) for part in parts]


def stretches(left: list[str], right: list[str]) -> Iterator[Stretch]:
    """Divide two lists into stretches, so that as many items as possible are in equal ones."""
    steps = Indel.opcodes(left, right)
    for is_equal, group in groupby(steps, key=lambda step: step.tag == "equal"):
        run = list(group)
        left_items = slice(run[0].src_start, run[-1].src_end)
        right_items = slice(run[0].dest_start, run[-1].dest_end)
        yield Stretch(is_equal, left_items, right_items)


def words(text: str) -> list[str]:
    """Split a text into addresses, words, and the spaces and marks between them."""
    if "://" not in text and "www." not in text and "](" not in text:
        return _icu_words(text)
    found: list[str] = []
    start = 0
    for address in ADDRESS.finditer(text):
        found += _icu_words(text[start : address.start()])
        found.append(address[0])
        start = address.end()
    return found + _icu_words(text[start:])


def _icu_words(text: str) -> list[str]:
    """Split with ICU, as browsers do. It has dictionaries for Chinese, Japanese and Thai."""
    from icu4py.breakers import WordBreaker

    if not _SURROGATE.search(text):
        return list(WordBreaker(text, "en"))
    found = []
    start = 0
    # ICU refuses a lone surrogate, so it reads a copy and the words are cut from the original.
    for word in WordBreaker(_SURROGATE.sub("\ufffd", text), "en"):
        found.append(text[start : start + len(word)])
        start += len(word)
    return found
