"""Numbers must keep their value, however a language writes them."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"(?<![\d.,])\d++(?:[.,\u202f\u00a0٫٬]\d++)*")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[^\d-](?=\d{3}(?!\d))")
_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")
_NEGATIVE = re.compile(r"[\s*($]*+[-−–]\d")


def changed_number(source: str, translation: str) -> tuple[str, str] | None:
    """Return the source's number and the translation's, if exactly one was replaced by another.

    A number that is only lost or only added is no fault, since words can replace digits.
    """
    in_source = _numbers(source)
    if not in_source:
        return None
    in_translation = _numbers(translation)
    lost = [in_source[digits] for digits in in_source.keys() - in_translation.keys()]
    added = [in_translation[digits] for digits in in_translation.keys() - in_source.keys()]
    if len(lost) != 1 or len(added) != 1:
        return None
    expected = lost[0]
    found = added[0]
    # A single digit may be a month or an hour, so it counts only as a percentage.
    are_percentages = f"{expected}%" in source and f"{found}%" in translation
    if are_percentages or len(expected) == len(found) > 1:
        return expected, found
    return None


def same_cells(source: Iterable[str], translation: Iterable[str]) -> bool:
    """Say whether each cell that holds only a number holds the same one in the translation."""
    for expected, found in zip(source, translation, strict=False):
        is_only_a_number = _NUMBER.search(expected) and not _LETTER.search(expected)
        if is_only_a_number and not _same_number(expected, found):
            return False
    return True


def _same_number(expected: str, found: str) -> bool:
    if _LETTER.search(found):  # a unit such as 万 may have replaced some zeros
        return _numbers(expected).keys() <= _numbers(found).keys()
    return _value(expected) == _value(found)


def _numbers(text: str) -> dict[str, str]:
    """Return a text's numbers as written, by their digits. Units move zeros, so those are cut."""
    return {_ascii_digits(number).strip("0"): number for number in _NUMBER.findall(text)}


def _value(cell: str) -> tuple[bool, list[str]]:
    """Return whether a number is negative, and its digits on each side of the decimal mark."""
    is_negative = bool(_NEGATIVE.match(cell))
    parts = _DIGITS.findall(_THOUSANDS_SEPARATOR.sub("", cell))
    return is_negative, [_ascii_digits(part) for part in parts]


def _ascii_digits(number: str) -> str:
    return "".join(str(int(digit)) for digit in number if digit.isdecimal())
