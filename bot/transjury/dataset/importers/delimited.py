"""Splitting the lines of a CSV or TSV file into cells."""

import csv
import re
from collections.abc import Iterator

from transjury.records.errors import UserError

_QUOTED_CELL = re.compile(r'"(?>(?:[^"]++|"")*)"')
_NEEDS_QUOTES = re.compile(r'[",;]')
_QUOTE_ADVICE = "put a cell that holds a quotation mark in quotes, and double the mark"


def split_rows(
    lines: list[str], header_line: int, separator: str
) -> Iterator[tuple[int, list[str] | UserError]]:
    """Yield the line number and the cells of each row below the header, or the row's problem."""
    header, body = lines[header_line - 1], lines[header_line:]
    width = header.count("\t") + 1
    if separator == "\t" and _quotes_are_text(header, body, width):
        for number, line in enumerate(body, header_line + 1):
            yield number, line.split("\t")
        return
    ended = (line + "\n" for line in body)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    while reader.line_num < len(body):
        start = reader.line_num
        number = header_line + start + 1
        try:
            cells = next(reader)
        except csv.Error as error:
            is_too_long = "limit" in str(error)
            yield number, UserError(str(error) if is_too_long else f"{error}; {_QUOTE_ADVICE}")
            continue
        if separator == "\t" and _joins_rows(body[start : reader.line_num], width):
            yield number, UserError(f"a quotation mark joins it to the next rows; {_QUOTE_ADVICE}")
        else:
            yield number, cells


def _quotes_are_text(header: str, body: list[str], width: int) -> bool:
    """Return whether a TSV file's quotation marks belong to its text.

    A spreadsheet wraps some cells in quotes, but a script usually just joins them with tabs.
    A file is of the second kind if each line is a whole row, and some mark is not a wrapping.
    """
    if '"' in header:
        return False
    if not all(_is_whole_row(line, width) for line in body if line.strip()):
        return False
    for line in body:
        if '"' in line and any(_has_own_quote(cell) for cell in line.split("\t")):
            return True
    return False


def _has_own_quote(cell: str) -> bool:
    """Return whether a cell has a quotation mark that a spreadsheet would not have written."""
    cell = cell.strip()
    if _QUOTED_CELL.fullmatch(cell):
        return len(cell) > len('""') and not _NEEDS_QUOTES.search(cell[1:-1])
    return '"' in cell


def _is_whole_row(line: str, width: int) -> bool:
    cells = line.rstrip().split("\t")
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) >= 2 and len(cells) <= width


def _joins_rows(lines: list[str], width: int) -> bool:
    """Return whether the lines that were read as one row begin and end with whole rows."""
    if len(lines) < 2:
        return False
    return all(line.count("\t") + 1 == width for line in (lines[0], lines[-1]))
