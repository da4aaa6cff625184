"""Writing a table as JSON, which is exact, and as CSV, which a spreadsheet reads as text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

Cell = str | float | bool | None

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"[\t\r]|\s*(?:[=+\-@＝＋－＠]|[$(.]*\d[\d\s.,:/%e+\-)]*$|(?:true|false)\s*$)", re.IGNORECASE
)
_ROWS_AT_ONCE = 2_000


def write_table(stem: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> int:
    """Write `stem.json` and `stem.csv` without holding either in memory. Return the row count."""
    stem.parent.mkdir(exist_ok=True)
    count = 0
    with (
        stem.with_suffix(".json").open("wb") as json_file,
        stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as csv_file,
    ):
        # Excel needs the byte order mark. The codec "utf-8-sig" would slow down every row.
        csv_file.write("\ufeff")
        csv_writer = csv.writer(csv_file)
        csv_writer.writerow(columns)
        json_file.write(b"[")
        for chunk in _chunks(rows):
            if count:
                json_file.write(b",\n")
            json_file.write(_json_items(columns, chunk))
            csv_writer.writerows(_for_a_spreadsheet(chunk))
            count += len(chunk)
        json_file.write(b"]\n")
    return count


def _chunks(rows: Iterable[Sequence[Cell]]) -> Iterator[list[Sequence[Cell]]]:
    remaining = iter(rows)
    while True:
        chunk = list(islice(remaining, _ROWS_AT_ONCE))
        if not chunk:
            return
        yield chunk


def _json_items(columns: Sequence[str], rows: list[Sequence[Cell]]) -> bytes:
    """Return the rows as the items of a JSON list, without the list's brackets."""
    objects = [dict(zip(columns, row, strict=True)) for row in rows]
    return to_json(objects, inf_nan_mode="null")[1:-1]


def _for_a_spreadsheet(rows: list[Sequence[Cell]]) -> Iterable[Sequence[Cell]]:
    """Put an apostrophe before each text that needs one to stay text.

    This goes column by column, because a column repeats its values and each is tested only once.
    """
    columns = zip(*rows, strict=True)
    safe_columns = [_quote_column(column) for column in columns]
    return zip(*safe_columns, strict=True)


def _quote_column(column: Sequence[Cell]) -> Sequence[Cell]:
    quoted: dict[Cell, Cell] = {}
    for cell in set(column):
        if isinstance(cell, str) and _NOT_READ_AS_TEXT.match(cell):
            quoted[cell] = f"'{cell}"
    if not quoted:
        return column
    return [quoted.get(cell, cell) for cell in column]
