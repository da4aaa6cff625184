"""One table as JSON, which is exact, and as CSV, which a spreadsheet reads as plain text."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

Cell = str | float | bool | None

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
_COMES_ALIVE = re.compile(
    r"[\t\r]|\s*(?:[=+\-@＝＋－＠]|[$(.]*\d[\d\s.,:/%e+\-)]*$|(?:true|false)\s*$)", re.IGNORECASE
)
_ROWS_AT_ONCE = 2_000


def write_table(stem: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> int:
    """Write `stem.json` and `stem.csv` without holding either in memory; count the rows."""
    stem.parent.mkdir(exist_ok=True)
    remaining, count = iter(rows), 0
    with (
        stem.with_suffix(".json").open("wb") as exact,
        # Excel needs the byte order mark to read UTF-8.
        stem.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as sheet,
    ):
        writer = csv.writer(sheet)
        writer.writerow(columns)
        exact.write(b"[")
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            objects = [dict(zip(columns, row, strict=True)) for row in chunk]
            exact.write(b",\n" * bool(count) + to_json(objects, inf_nan_mode="null")[1:-1])
            writer.writerows(zip(*map(_as_text, zip(*chunk, strict=True)), strict=True))
            count += len(chunk)
        exact.write(b"]\n")
    return count


def _as_text(column: Sequence[Cell]) -> Iterable[Cell]:
    if str not in set(map(type, column)):
        return column
    texts = (cell for cell in set(column) if isinstance(cell, str))
    quoted: dict[Cell, Cell] = {text: f"'{text}" for text in filter(_COMES_ALIVE.match, texts)}
    return map(quoted.get, column, column) if quoted else column
