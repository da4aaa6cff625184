"""Numbers in a table's cells, in any country's style. A blank is unknown, never 0."""

import re

from transjury.dataset.importers.table import Row
from transjury.parsing.words import plain
from transjury.records.errors import UserError

_UNKNOWN = ("", "-", "n/a", "na", "none", "null", "unknown")
_NUMBER = re.compile(
    r"""(?P<whole>\d{0,12} | [1-9]\d{0,2} (?P<group>[,.'’ ]) \d{3} (?:(?P=group)\d{3}){0,2})
    (?: (?!(?P=group))[.,] (?P<fraction>\d+) )? (?P<power>e[-+]?\d\d?)?""",
    re.VERBOSE | re.ASCII,
)
# One thousand and something, or one and a bit.
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def as_amount(row: Row, name: str) -> float | None:
    typed = _typed(row[name])
    if (either := _EITHER.fullmatch(typed)) and either[1] == ",":
        raise UserError(f"the comma in {name} '{typed}' is ambiguous; use a point, or leave it out")
    return _number(typed, name)


def as_count(row: Row, name: str) -> int | None:
    typed = _typed(row[name])
    number = _number(re.sub(r"[.,]", "", typed) if _EITHER.fullmatch(typed) else typed, name)
    if number is not None and not number.is_integer():
        raise UserError(f"{name} is {typed!r}, not a whole number")
    return None if number is None else int(number)


def _typed(cell: str) -> str:
    return plain(cell).casefold().strip("$ ")


def _number(typed: str, name: str) -> float | None:
    if typed in _UNKNOWN:
        return None
    if not (parts := _NUMBER.fullmatch(typed)) or not (parts["whole"] or parts["fraction"]):
        raise UserError(f"{name} is {typed[:40]!r}, not a number such as 1234.5")
    whole = re.sub(r"\D", "", parts["whole"])
    return float(f"{whole}.{parts['fraction'] or 0}{parts['power'] or ''}")
