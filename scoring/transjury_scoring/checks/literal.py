"""Blocks whose content is not MyST: HTML, tables of contents, CSV, RST and cell metadata."""

import csv
import re
from collections.abc import Iterator

from transjury_scoring.checks.figures import same_cells
from transjury_scoring.checks.rules import differs
from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding

_TAG = re.compile(r"""</?[A-Za-z][\w-]*|\b(?:class|id)=["'][^"']{0,200}""")
_TITLED_ENTRY = re.compile(r"[^<]*+<([^<>]*)>\s*")
# Its name, and its argument if that is a dotted name or a path.
_RST_DIRECTIVE = re.compile(r"\.\. ([\w:-]{1,50})::(?: +(\w++[./][\w./-]++)$)?", re.MULTILINE)
_LONGEST_ROW = 10_000


def literal_findings(ours: Block, theirs: Block) -> Iterator[Finding]:
    texts = ours.text, theirs.text
    if ours.text == theirs.text:
        return
    if ours.kind == "html" or ours.name == "raw":
        old, new = (sorted(_TAG.findall(text)) for text in texts)
        if old != new:
            yield differs("html", ours, theirs, "HTML tags differ", *texts)
    elif ours.kind == "rule":
        if ours.text.replace(" ", "") != theirs.text.replace(" ", ""):
            yield differs("option", ours, theirs, "A cell's metadata differs", *texts)
    elif ours.name == "toctree":
        if _documents(ours) != _documents(theirs):
            yield differs("directive", ours, theirs, "The documents listed differ", *texts)
    elif ours.name == "eval-rst":
        if _RST_DIRECTIVE.findall(ours.text) != _RST_DIRECTIVE.findall(theirs.text):
            yield differs("directive", ours, theirs, "An embedded directive differs", *texts)
    elif ours.name == "csv-table" and not _same_table(ours, theirs):
        yield differs("table", ours, theirs, "A table's cells differ", *texts)


def _documents(toctree: Block) -> list[str]:
    entries = (_TITLED_ENTRY.fullmatch(line) or [line] * 2 for line in toctree.lines)
    return [name for entry in entries if (name := entry[1].strip())]


def _same_table(*tables: Block) -> bool:
    ours, theirs = ([_cells(line) for line in table.lines if line.strip()] for table in tables)
    return list(map(len, ours)) == list(map(len, theirs)) and all(map(same_cells, ours, theirs))


def _cells(line: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_ROW]], skipinitialspace=True))
