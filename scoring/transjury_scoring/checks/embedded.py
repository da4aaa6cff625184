"""Faults in content that is not MyST: HTML, tables of contents, CSV, reST and cell metadata."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator

from transjury_scoring.checks.describing import block_finding, body_finding
from transjury_scoring.checks.numbers import same_cells
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding, Kind

_TAG_CLASS_OR_ID = re.compile(r"""</?[A-Za-z][\w-]*|\b(?:class|id)=["'][^"']{0,200}""")
_TITLED_DOCUMENT = re.compile(r"[^<]*+<(?P<name>[^<>]*)>\s*")
# Its name, and its argument if that is a dotted name or a path.
_REST_DIRECTIVE = re.compile(r"\.\. ([\w:-]{1,50})::(?: +(\w++[./][\w./-]++)$)?", re.MULTILINE)
_LONGEST_ROW = 10_000


def embedded_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    """Yield a finding if more than the words of such content differ."""
    if source.text == target.text:
        return
    if source.kind == "html" or source.name == "raw":
        yield from _html_findings(source, target)
    elif source.kind == "rule":
        if source.text.replace(" ", "") != target.text.replace(" ", ""):
            problem = "A cell's metadata differs"
            yield block_finding("option", source, target, problem, source.text, target.text)
    elif source.name == "toctree":
        yield from _differing("directive", source, target, "The documents listed differ", _document)
    elif source.name == "eval-rst":
        problem = "An embedded directive differs"
        yield from _differing("directive", source, target, problem, _rest_directive)
    elif source.name == "csv-table" and not _same_csv(source, target, rules):
        yield body_finding("table", source, target, "A table's cells differ", _digits)


def _differing(
    kind: Kind, source: Block, target: Block, problem: str, key: Callable[[str], str]
) -> Iterator[Finding]:
    """Yield a finding if what `key` takes from each line is not the same in two bodies."""
    if "".join(map(key, source.lines)) != "".join(map(key, target.lines)):
        yield body_finding(kind, source, target, problem, key)


def _html_findings(source: Block, target: Block) -> Iterator[Finding]:
    """Yield a finding if the tags differ. Whole elements that were only added may be a gloss."""
    expected = Counter(_TAG_CLASS_OR_ID.findall(source.text))
    found = Counter(_TAG_CLASS_OR_ID.findall(target.text))
    if expected == found:
        return
    added = found - expected
    opened = sorted(tag[1:] for tag in added.elements() if tag[0] == "<" and tag[1] != "/")
    closed = sorted(tag[2:] for tag in added.elements() if tag.startswith("</"))
    is_gloss = expected <= found and [name for name in opened if name != "br"] == closed
    yield body_finding("html", source, target, "HTML tags differ", _tags).as_warning(is_gloss)


def _tags(line: str) -> list[str]:
    return _TAG_CLASS_OR_ID.findall(line)


def _document(line: str) -> str:
    """Return the name on a line of a table of contents, which is `name` or `Title <name>`."""
    titled = _TITLED_DOCUMENT.fullmatch(line)
    name = titled["name"].strip() if titled else line.strip()
    return f"{name}\n" if name else ""


def _rest_directive(line: str) -> str:
    return "".join(f"{name} {argument}\n" for name, argument in _REST_DIRECTIVE.findall(line))


def _digits(line: str) -> str:
    return "".join(filter(str.isdigit, line))


def _same_csv(source: Block, target: Block, rules: Rules) -> bool:
    source_rows = _csv_rows(source)
    target_rows = _csv_rows(target)
    if len(source_rows) != len(target_rows):
        return False
    for expected, found in zip(source_rows, target_rows, strict=True):
        if len(expected) != len(found) or not same_cells(expected, found, rules):
            return False
    return True


def _csv_rows(table: Block) -> list[list[str]]:
    """Read each line by itself, so that one lost quotation mark spoils only its own row."""
    rows: list[list[str]] = []
    for line in table.lines:
        if line.strip():
            rows += csv.reader([line[:_LONGEST_ROW]], skipinitialspace=True)
    return rows
