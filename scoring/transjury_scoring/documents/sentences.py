"""Splitting text into sentences, with their markup whole."""

import re

from transjury_scoring.languages import Language
from transjury_scoring.text import HOLE

_CLOSERS = r"""(?: »)?["'”’»」』)）\]*_]*+"""
# A full-width stop is never part of a word or a number, so it needs no space after it.
_FULL_WIDTH_STOPS = "。！？"
_COLONS = ":;：；"
_STOP = re.compile(
    rf"[。！？]++{_CLOSERS}|[：；]++|[.!?؟।:;](?<![.!?؟।:;]{{2}})[.!?؟।:;]*+{_CLOSERS}(?=\s|$)"
)
_FINAL_STOP = re.compile(rf"[.!?؟।。！？]{_CLOSERS}$")
# An initial, "e.g." or a short title such as "Prof." or "Fig.".
_ABBREVIATION = re.compile(r"(?:\b[^\W\d]|\.\w+|\b[A-Z][a-z]{1,3}|\b(?:vs|cf|al|ex))\.$")
_LONGEST_ABBREVIATION = 12
# An escape, code, math or a link.
_VERBATIM = re.compile(
    r"\\.|(`++).{1,2000}?\1|\$\$.{1,2000}?\$\$|\$(?>(?:\\.|[^$\\]){1,2000})\$"
    r"|\[[^\[\]]*+\]\([^()]*+\)"
)
_SIGN_OF_VERBATIM = re.compile(r"[\\`$\[]")
_BRACKETS = {"(": ")", "（": "）", "[": "]", "“": "”", "«": "»"}
# After this many characters, an open bracket or quotation is taken to be a typing mistake.
_LONGEST_ASIDE = 1_000
_LINE_BREAK = re.compile(r"\s*\n\s*")


def split_sentences(text: str, *, by_clause: bool = False) -> list[str]:
    """Return the sentences of a paragraph. Where a stop is doubtful, the text is not split.

    `by_clause` also splits at a colon or semicolon, and inside brackets. Use it to compare two
    languages, since one may end a sentence where the other only pauses.
    """
    masked = _mask_markup(text)
    pieces = []
    start = 0
    for stop in _STOP.finditer(masked):
        if stop.end() < len(text) and _is_break(stop, start, by_clause):
            pieces.append(text[start : stop.end()].strip())
            start = stop.end()
    pieces.append(text[start:].strip())
    return [piece for piece in pieces if piece]


def is_whole_sentence(text: str) -> bool:
    """Say whether a text stands alone, and is not a lead-in, a continuation or half an aside."""
    return starts_sentence(text) and ends_sentence(text) and _is_balanced(_mask_markup(text))


def starts_sentence(text: str) -> bool:
    """Say whether a text opens with markup, or with a letter that is not in lower case."""
    first = text.lstrip("*_\"'“«¿¡ \n")[:1]
    if first in ("$", "{", "`", "[", HOLE):
        return True
    return first.isalpha() and not first.islower()


def ends_sentence(text: str) -> bool:
    """Say whether a text ends with a stop, before any closing quotation marks or brackets."""
    return bool(_FINAL_STOP.search(text[-20:]))


def join_lines(text: str, language: Language) -> str:
    """Return a wrapped paragraph on one line. Chinese needs no space where a line ended."""

    def joint(line_break: re.Match[str]) -> str:
        before = text[line_break.start() - 1]
        after = text[line_break.end() : line_break.end() + 1]
        touches_ascii = any(character.isascii() for character in before + after)
        return " " if language.spaced or touches_ascii else ""

    return _LINE_BREAK.sub(joint, text).strip()


def _is_break(stop: re.Match[str], start: int, by_clause: bool) -> bool:
    """Say whether the sentence that began at `start` ends at this stop."""
    text = stop.string
    end = stop.end()
    mark = stop[0][0]
    if mark in _COLONS:
        return by_clause
    if mark not in _FULL_WIDTH_STOPS:
        if not starts_sentence(text[end : end + 8]):
            return False
        if _ABBREVIATION.search(text, max(end - _LONGEST_ABBREVIATION, 0), end):
            return False
    if by_clause or end - start > _LONGEST_ASIDE:
        return True
    return _is_balanced(text[start:end])


def _mask_markup(text: str) -> str:
    """Return a text of the same length, with capital letters in place of math, code and links."""
    if not _SIGN_OF_VERBATIM.search(text):
        return text
    return _VERBATIM.sub(lambda markup: "X" * len(markup[0]), text)


def _is_balanced(text: str) -> bool:
    """Say whether every bracket, quotation and emphasis that a text opens is also closed."""
    for opening, closing in _BRACKETS.items():
        if text.count(opening) != text.count(closing):
            return False
    return all(text.count(mark) % 2 == 0 for mark in ("**", "*", '"'))
