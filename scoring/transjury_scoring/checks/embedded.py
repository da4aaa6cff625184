"""Faults in content that is not MyST: HTML, tables of contents, CSV, reST and cell metadata."""

import csv
import re
from collections.abc import Iterator

from transjury_scoring.checks.describing import block_finding
from transjury_scoring.checks.numbers import same_cells
from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding, Kind

_TAG_CLASS_OR_ID = re.compile(r"""</?[A-Za-z][\w-]*|\b(?:class|id)=["'][^"']{0,200}""")
_TITLED_DOCUMENT = re.compile(r"[^<]*+<(?P<name>[^<>]*)>\s*")
# Its name, and its argument if that is a dotted name or a path.
_REST_DIRECTIVE = re.compile(r"\.\. ([\w:-]{1,50})::(?: +(\w++[./][\w./-]++)$)?", re.MULTILINE)
_LONGEST_ROW = 10_000


def embedded_findings(source: Block, target: Block) -> Iterator[Finding]:
    """Yield a finding if more than the words of such content differ."""
    if source.text == target.text:
        return
    difference = _difference(source, target)
    if difference:
        kind, problem = difference
        yield block_finding(kind, source, target, problem, source.text, target.text)


def _difference(source: Block, target: Block) -> tuple[Kind, str] | None:
    if source.kind == "html" or source.name == "raw":
        if _tags(source) != _tags(target):
            return "html", "HTML tags differ"
    elif source.kind == "rule":
        if source.text.replace(" ", "") != target.text.replace(" ", ""):
            return "option", "A cell's metadata differs"
    elif source.name == "toctree":
        if _listed_documents(source) != _listed_documents(target):
            return "directive", "The documents listed differ"
    elif source.name == "eval-rst":
        if _REST_DIRECTIVE.findall(source.text) != _REST_DIRECTIVE.findall(target.text):
            return "directive", "An embedded directive differs"
    elif source.name == "csv-table" and not _same_csv(source, target):
        return "table", "A table's cells differ"
    return None


def _tags(html: Block) -> list[str]:
    return sorted(_TAG_CLASS_OR_ID.findall(html.text))


def _listed_documents(toctree: Block) -> list[str]:
    """Return the names in a table of contents. A line is `name` or `Title <name>`."""
    names = []
    for line in toctree.lines:
        titled = _TITLED_DOCUMENT.fullmatch(line)
        name = titled["name"] if titled else line
        if name.strip():
            names.append(name.strip())
    return names


def _same_csv(source: Block, target: Block) -> bool:
    source_rows = _csv_rows(source)
    target_rows = _csv_rows(target)
    if len(source_rows) != len(target_rows):
        return False
    for expected, found in zip(source_rows, target_rows, strict=True):
        if len(expected) != len(found) or not same_cells(expected, found):
            return False
    return True


def _csv_rows(table: Block) -> list[list[str]]:
    """Read each line by itself, so that one lost quotation mark spoils only its own row."""
    rows: list[list[str]] = []
    for line in table.lines:
        if line.strip():
            rows += csv.reader([line[:_LONGEST_ROW]], skipinitialspace=True)
    return rows
