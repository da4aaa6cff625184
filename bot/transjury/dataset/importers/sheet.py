"""The rows of a CSV, TSV or JSONL file, as spreadsheets and scripts save them."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from transjury.analysis.progress import Progress, silent, with_progress
from transjury.dataset.files import SURROGATE
from transjury.dataset.importers.columns import Columns, Header
from transjury.dataset.importers.delimited import split_rows
from transjury.records.entries import control_character_problem
from transjury.records.errors import UserError, group_problems
from transjury.store.files import read_text
from transjury_scoring.text import name_some

T = TypeVar("T")
Row = dict[str, str]  # The text of every field. A field with no column is empty.
# A row's line number, and its headings and cells or else the reason why it cannot be read.
RawRow = tuple[int, tuple[Header, Sequence[object]] | UserError]

MAX_BYTES = 500_000_000
_MOST_TITLE_ROWS = 50
_SEPARATORS = ",\t;|"
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[\w ]*")
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!)")


class Sheet:
    """A file of rows.

    `advice_if_absent` names further columns that a CSV or TSV file must have, each with what to
    do about its absence.
    """

    def __init__(
        self, path: Path, columns: Columns, advice_if_absent: Mapping[str, str] | None = None
    ) -> None:
        self._path = path
        self._columns = columns
        self._advice_if_absent = advice_if_absent or {}
        self._ignored_headings: dict[str, None] = {}  # A set that keeps its order.

    def read(self, convert: Callable[[Row, int], T], progress: Progress = silent) -> list[T]:
        """Return `convert(row, line)` for every row, or raise one error for all the bad rows."""
        converted = []
        problems = []
        for line, raw in with_progress(self._raw_rows(), "Rows read", progress):
            try:
                if isinstance(raw, UserError):
                    raise raw
                converted.append(convert(self._row(*raw), line))
            except UserError as error:
                problems += [(f"{self._path}:{line}", problem) for problem in error.problems]
        if problems:
            raise UserError(*group_problems(problems), "Nothing was imported.")
        if not converted:
            raise UserError(f"{self._path} has no rows.")
        return converted

    def notes(self) -> list[str]:
        """Return what the user should know once the sheet has been read."""
        if not self._ignored_headings:
            return []
        return [f"Columns not imported: {name_some(list(self._ignored_headings))}."]

    def _raw_rows(self) -> Iterator[RawRow]:
        path = self._path
        if path.suffix.lower() in _WORKBOOK_SUFFIXES:
            raise UserError(f"{path}: save the sheet as CSV (UTF-8) and import that")
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: larger than {MAX_BYTES:,} bytes; split it")
        lines = _without_fence(read_text(path).split("\n"))
        if "\0" in lines[0]:
            raise UserError(f"{path}:1: holds a NUL character; save the file as UTF-8")

        first_line = next((line for line in lines if line.strip()), "")
        has_json_name = path.suffix.lower() in _JSON_SUFFIXES
        if has_json_name and first_line.lstrip().startswith("["):
            raise UserError(f"{path} is a JSON array; write one object on each line (JSONL)")
        if has_json_name or _JSON_OBJECT.match(first_line):
            return _json_rows(lines)
        return self._delimited_rows(lines)

    def _delimited_rows(self, lines: list[str]) -> Iterator[RawRow]:
        header_line, separator, header = self._find_header(lines)
        for field, advice in self._advice_if_absent.items():
            if field not in self._columns.assign(header).values():
                raise UserError(f"{self._path}:{header_line}: no '{field}' column; {advice}")
        for line, cells in split_rows(lines, header_line, separator):
            if isinstance(cells, UserError):
                yield line, cells
                continue
            # Sheets that were pasted together repeat their header.
            stripped = tuple(cell.strip() for cell in cells)
            if any(stripped) and stripped != header:
                yield line, (header, cells)

    def _find_header(self, lines: list[str]) -> tuple[int, str, Header]:
        """Return the line, separator and headings of the first row with the required columns."""
        rows_tried = 0
        # A title such as "English" could pass for a header with one column, so a fuller one wins.
        bare_headers = []
        for number, line in enumerate(lines, 1):
            if rows_tried == _MOST_TITLE_ROWS:
                break
            if not re.search(r"\w", line):
                continue
            rows_tried += 1
            for separator in _SEPARATORS:
                header = _split_header(line, separator)
                try:
                    if self._columns.missing(header):
                        continue
                except UserError as error:
                    raise UserError(f"{self._path}:{number}: {error}") from None
                if self._columns.has_expected(header):
                    return number, separator, header
                bare_headers.append((number, separator, header))
        if bare_headers:
            return bare_headers[0]
        if not any(line.strip() for line in lines):
            raise UserError(f"{self._path}: the file is empty")
        required = self._columns.describe_required()
        raise UserError(f"{self._path}: found no header row with the columns {required}")

    def _row(self, header: Header, cells: Sequence[object]) -> Row:
        missing = self._columns.missing(header)
        if missing:
            raise UserError(f"has no {' and no '.join(missing)}")
        if any(str(cell).strip() for cell in cells[len(header) :]):
            raise UserError("has more cells than the header; quote a cell that holds the separator")
        field_in_column = self._columns.assign(header)
        row = dict.fromkeys(self._columns.fields, "")
        for index, (heading, cell) in enumerate(zip(header, cells, strict=False)):
            if index in field_in_column:
                row[field_in_column[index]] = _cell_text(heading, cell)
            elif cell:
                self._ignored_headings[heading or f"column {index + 1}"] = None
        return row


def _json_rows(lines: list[str]) -> Iterator[RawRow]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            # Numbers stay text, as they are in a CSV file.
            fields = json.loads(line, parse_float=str, parse_int=str, parse_constant=str)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            yield number, (tuple(fields), list(fields.values()))
        else:
            yield number, UserError("not a JSON object on one line")


def _split_header(line: str, separator: str) -> Header:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return ()
    return tuple(cell.strip() for cell in cells)


def _without_fence(lines: list[str]) -> list[str]:
    """Blank out a Markdown fence around the rows, as a chat assistant writes one.

    The assistant's words before and after the fence go too. Line numbers stay as they are.
    """
    opening = None
    for index, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        if _FENCE.fullmatch(line):
            opening = index
            break
        if '"' in line or "\t" in line:
            break  # The rows have begun, so a later fence is part of a cell.
    if opening is None:
        return lines
    closing = len(lines)
    for index in range(len(lines) - 1, opening, -1):
        if _FENCE.fullmatch(lines[index]):
            closing = index
            break
    return [""] * (opening + 1) + lines[opening + 1 : closing]


def _cell_text(heading: str, cell: object) -> str:
    """Return a cell's text without the space around it, or refuse a cell that is not text."""
    if cell is None:
        return ""
    if not isinstance(cell, str) or SURROGATE.search(cell):
        raise UserError(f"'{heading}' is not text")
    problem = control_character_problem(cell)
    if problem:
        raise UserError(f"'{heading}' {problem}")
    stripped = cell.strip()
    if _FORMULA_ERROR.fullmatch(stripped):
        raise UserError(f"'{heading}' holds the spreadsheet error {stripped}")
    if "\n " in stripped:
        # Later lines are indented, so the first line's indent may matter in Markdown.
        return cell.lstrip("\n").rstrip()
    return stripped
