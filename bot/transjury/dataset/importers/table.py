"""Rows of a CSV, TSV or JSONL file, as spreadsheets and scripts save them."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from transjury.dataset.importers.delimited import split_rows
from transjury.dataset.importers.progress import Progress, silent, with_progress
from transjury.parsing.words import plain
from transjury.records.entries import control_character_problem
from transjury.records.errors import UserError, group_problems
from transjury.store.files import read_text

T = TypeVar("T")
Row = dict[str, str]
MAX_BYTES = 500_000_000
_MOST_TITLE_ROWS = 50
_SEPARATORS = ",\t;|"
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[\w ]*")
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!)")


class Table:
    """`columns` gives each field the headings it may have; `needs` lists groups of fields, and a
    header holds one of each. A heading that several fields accept goes to the first still free.
    `advised` are further columns that a sheet needs, each with what to do about its absence.
    """

    def __init__(
        self,
        path: Path,
        columns: Mapping[str, Iterable[str]],
        needs: Sequence[Sequence[str]],
        advised: Mapping[str, str] | None = None,
    ) -> None:
        self.path = path
        self.ignored: dict[str, None] = {}
        self._columns = {name: list(map(_spelling, heads)) for name, heads in columns.items()}
        self._needs = needs
        self._fields_of = lru_cache(self._assign)
        self._advised = advised or {}

    def read(self, convert: Callable[[Row, int], T], progress: Progress = silent) -> list[T]:
        """`convert` takes a row and its line. Every bad row is reported, or none."""
        if self.path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise UserError(f"{self.path}: save the sheet as CSV (UTF-8) and import that")
        if self.path.stat().st_size > MAX_BYTES:
            raise UserError(f"{self.path}: larger than {MAX_BYTES:,} bytes; split it")
        lines = _without_fence(read_text(self.path).split("\n"))
        if "\0" in lines[0]:
            raise UserError(f"{self.path}:1: holds a NUL character; save the file as UTF-8")
        first = next((line for line in lines if line.strip()), "")
        is_json = self.path.suffix.lower() in (".jsonl", ".ndjson", ".json")
        if is_json and first.lstrip().startswith("["):
            raise UserError(f"{self.path} is a JSON array; write one object on each line (JSONL)")
        is_json = is_json or bool(re.match(r'\s*\{\s*"', first))
        rows = self._objects(lines) if is_json else self._cells(lines)
        converted, problems = [], []
        for line, row in with_progress(rows, "Rows read", progress):
            try:
                if isinstance(row, UserError):
                    raise row
                converted.append(convert(row, line))
            except UserError as error:
                problems += [(f"{self.path}:{line}", problem) for problem in error.problems]
        if problems:
            raise UserError(*group_problems(problems), "Nothing was imported.")
        if not converted:
            raise UserError(f"{self.path} has no rows.")
        return converted

    def _objects(self, lines: list[str]) -> Iterator[tuple[int, Row | UserError]]:
        for line, source in enumerate(lines, 1):
            if source.strip():
                try:
                    fields = json.loads(source, parse_float=str, parse_int=str)
                    yield line, self._row(tuple(fields), list(fields.values()))
                except (ValueError, TypeError, AttributeError, RecursionError):
                    yield line, UserError("not a JSON object on one line")
                except UserError as error:
                    yield line, error

    def _cells(self, lines: list[str]) -> Iterator[tuple[int, Row | UserError]]:
        separator, first, header = self._header(lines)
        for name in self._advised.keys() - self._fields_of(header):
            raise UserError(f"{self.path}:{first}: no '{name}' column; {self._advised[name]}")
        for line, cells in split_rows(lines, first, separator):
            try:
                if isinstance(cells, UserError):
                    raise cells
                if any(map(str.strip, cells)) and tuple(map(str.strip, cells)) != header:
                    yield line, self._row(header, cells)
            except UserError as error:
                yield line, error

    def _header(self, lines: list[str]) -> tuple[str, int, tuple[str, ...]]:
        """The separator, line and headings of the first row that names the needed columns."""
        filled = (item for item in enumerate(lines, 1) if re.search(r"\w", item[1]))
        for number, line in islice(filled, _MOST_TITLE_ROWS):
            for separator in _SEPARATORS:
                with suppress(csv.Error):
                    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                    header = tuple(map(str.strip, cells))
                    try:
                        if not self._lacking(self._fields_of(header)):
                            return separator, number, header
                    except UserError as error:
                        raise UserError(f"{self.path}:{number}: {error}") from None
        wanted = " and ".join(map(_either, self._needs))
        raise UserError(f"{self.path}: found no header row with the columns {wanted}")

    def _assign(self, header: tuple[str, ...]) -> dict[str, int]:
        takers = {
            index: [name for name, heads in self._columns.items() if _spelling(heading) in heads]
            for index, heading in enumerate(header)
        }
        fields: dict[str, int] = {}
        for index in sorted(filter(takers.get, takers), key=lambda index: len(takers[index])):
            name = next((name for name in takers[index] if name not in fields), takers[index][0])
            if (other := fields.setdefault(name, index)) != index:
                raise UserError(
                    f"both '{header[other]}' and '{header[index]}' could be the {name}; rename one"
                )
        return fields

    def _lacking(self, fields: Mapping[str, int]) -> list[str]:
        return [_either(group) for group in self._needs if fields.keys().isdisjoint(group)]

    def _row(self, header: tuple[str, ...], cells: Sequence[object]) -> Row:
        fields = self._fields_of(header)
        if lacking := self._lacking(fields):
            raise UserError(f"has no {' and no '.join(lacking)}")
        if any(str(cell).strip() for cell in cells[len(header) :]):
            raise UserError("has more cells than the header; quote a cell that holds the separator")
        row = dict.fromkeys(self._columns, "")
        names = {index: name for name, index in fields.items()}
        for index, (heading, cell) in enumerate(zip(header, cells, strict=False)):
            if index in names:
                row[names[index]] = _text(heading, cell)
            elif cell:
                self.ignored[heading or f"column {index + 1}"] = None
        return row


def _without_fence(lines: list[str]) -> list[str]:
    """Blank out a Markdown fence around the table, as a chat assistant writes one.

    The assistant's words before and after the fence go too. Line numbers stay as they are.
    """
    opening = None
    for index, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        if _FENCE.fullmatch(line):
            opening = index
            break
        if '"' in line or "\t" in line:
            return lines  # The table has begun, so a later fence is part of a cell.
    if opening is None:
        return lines
    closing = len(lines)
    for index in range(len(lines) - 1, opening, -1):
        if _FENCE.fullmatch(lines[index]):
            closing = index
            break
    return [""] * (opening + 1) + lines[opening + 1 : closing]


def _text(heading: str, cell: object) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str) or re.search("[\ud800-\udfff]", cell):
        raise UserError(f"'{heading}' is not text")
    problem = control_character_problem(cell)
    if problem:
        raise UserError(f"'{heading}' {problem}")
    if _FORMULA_ERROR.fullmatch(bare := cell.strip()):
        raise UserError(f"'{heading}' holds the spreadsheet error {bare}")
    # An indented first line is meaningful in Markdown, if the others are too.
    return cell.lstrip("\n").rstrip() if "\n " in bare else bare


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"'{name}'" for name in names)


def _spelling(heading: str) -> str:
    return re.sub(r"[\W_]+", "", plain(heading).casefold())
