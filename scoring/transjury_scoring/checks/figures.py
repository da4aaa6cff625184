"""Numbers must keep their value, however a language writes them."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"(?<![\d.,])\d++(?:[.,\u202f\u00a0٫٬]\d++)*")
_GROUPING = re.compile(r"(?<=\d)[^\d-](?=\d{3}(?!\d))")
_LETTER = re.compile(r"[^\W\d_]")
_MINUS = re.compile(r"[\s*($]*+[-−–]\d")


def changed_number(source: str, text: str) -> tuple[str, str] | None:
    """One figure for another. Units move zeros and words replace digits, so nothing less counts."""
    wanted = _numbers(source)
    present = _numbers(text) if wanted else {}
    lost = [digits for digits in wanted if digits not in present]
    gained = [digits for digits in present if digits not in wanted]
    if len(lost) == len(gained) == 1:
        expected, found = wanted[lost[0]], present[gained[0]]
        # A lone digit may be a month or an hour, unless the same sign follows it on both sides.
        is_share = f"{expected}%" in source and f"{found}%" in text
        if len(expected) == len(found) > 1 or is_share:
            return expected, found
    return None


def same_cells(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """Whether each cell that holds only a number holds the same one in the translation."""
    for old, new in zip(ours, theirs, strict=False):
        if _LETTER.search(old) or not _NUMBER.search(old):
            continue
        if (
            _numbers(old).keys() - _numbers(new)
            if _LETTER.search(new)
            else _value(old) != _value(new)
        ):
            return False
    return True


def _numbers(text: str) -> dict[str, str]:
    return {_digits(number).strip("0"): number for number in _NUMBER.findall(text)}


def _value(cell: str) -> tuple[bool, list[str]]:
    """The sign, and the runs of digits on either side of a decimal mark."""
    return bool(_MINUS.match(cell)), list(map(_digits, re.findall(r"\d+", _GROUPING.sub("", cell))))


def _digits(number: str) -> str:
    return "".join(str(int(digit)) for digit in number if digit.isdecimal())
