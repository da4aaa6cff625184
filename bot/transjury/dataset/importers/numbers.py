"""Numbers in a sheet's cells, in any country's style. A blank is unknown, and never 0."""

import re

from transjury.dataset.importers.sheet import Row
from transjury.parsing.words import plain
from transjury.records.errors import UserError

_UNKNOWN = ("", "-", "n/a", "na", "none", "null", "unknown")
_MINUS_SIGN = "\u2212"
_NUMBER = re.compile(
    r"""
    (?P<whole>
        \d{0,12}                                    # plain digits,
      | [1-9]\d{0,2} (?P<group>[,.'’ ]) \d{3}       # or groups of three
        (?:(?P=group)\d{3}){0,2}                    # with one separator throughout
    )
    (?: (?!(?P=group))[.,] (?P<fraction>\d+) )?     # decimals, after another separator
    (?P<power>e[-+]?\d\d?)?
    """,
    re.VERBOSE | re.ASCII,
)
# "1,200" is either a little over one, or over a thousand.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def as_amount(row: Row, field: str) -> float | None:
    """Return the number in a field that may have decimals, or None if it is unknown."""
    return _amount(_normalise(row[field]), field)


def as_signed_amount(row: Row, field: str) -> float | None:
    """Return the number in a field that may also be negative, or None if it is unknown."""
    typed = _normalise(row[field])
    size = _amount(typed.removeprefix("+").removeprefix("-").removeprefix(_MINUS_SIGN), field)
    if size and typed.startswith(("-", _MINUS_SIGN)):
        return -size
    return size


def as_count(row: Row, field: str) -> int | None:
    """Return the whole number in a field, or None if it is unknown."""
    typed = _normalise(row[field])
    if _AMBIGUOUS.fullmatch(typed):
        typed = re.sub(r"[.,]", "", typed)  # A count has no decimals, so this is thousands.
    number = _parse(typed, field)
    if number is None:
        return None
    if not number.is_integer():
        raise UserError(f"{field} is {typed!r}, not a whole number")
    return int(number)


def _amount(typed: str, field: str) -> float | None:
    if _AMBIGUOUS.fullmatch(typed) and "," in typed:
        raise UserError(
            f"the comma in {field} '{typed}' is ambiguous; use a point, or leave it out"
        )
    return _parse(typed, field)


def _normalise(cell: str) -> str:
    return plain(cell).casefold().strip("$ ")


def _parse(typed: str, field: str) -> float | None:
    if typed in _UNKNOWN:
        return None
    parts = _NUMBER.fullmatch(typed)
    if parts is None or not (parts["whole"] or parts["fraction"]):
        raise UserError(f"{field} is {typed[:40]!r}, not a number such as 1234.5")
    whole = re.sub(r"\D", "", parts["whole"])
    fraction = parts["fraction"] or "0"
    power = parts["power"] or ""
    return float(f"{whole}.{fraction}{power}")
