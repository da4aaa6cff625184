"""Checking a document against its source."""

from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from transjury.gate.results import CheckedFile, PlacedFinding
from transjury.gate.settings import Settings
from transjury.records.base import digest
from transjury.records.baseline import Place
from transjury.records.errors import UserError
from transjury_scoring import checks
from transjury_scoring.checks.terms import term_findings
from transjury_scoring.documents import MYST, Block, format_of
from transjury_scoring.finding import Finding
from transjury_scoring.text import composed, with_plain_line_ends

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
# These have no counterpart on one side. Their line there is only the one before the gap.
_ONLY_IN_TRANSLATION = ("added", "commentary")
_ONLY_IN_SOURCE = ("missing",)


def refuse_if_too_long(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise UserError(f"{name} is too long: a document can have at most {limits}.")


def check_document(
    name: str, path: Path, source: str, translation: str, settings: Settings
) -> CheckedFile:
    """Check a translation, which was read from `path`."""
    languages = settings.languages()
    rules = replace(settings.rules(languages), format=format_of(path) or MYST)
    report = checks.check(source, translation, rules)
    findings = report.faults_and_warnings + term_findings(report, settings.glossary(languages))
    if not findings:
        return CheckedFile(name, path, languages.target, [])
    source_side = _Side(source, report.source)
    translated_side = _Side(translation, report.target)
    placed = []
    for finding in sorted(findings, key=lambda finding: finding.line):
        placed.append(PlacedFinding(finding, _place(finding, source_side, translated_side)))
    return CheckedFile(name, path, languages.target, placed, frozenset(source_side.block_hashes))


class _Side:
    """Hashes of a text's lines and blocks. They do not depend on spacing or line endings."""

    def __init__(self, text: str, blocks: list[Block]) -> None:
        self._lines = with_plain_line_ends(text).split("\n")
        self._first_lines = [block.line for block in blocks]
        self.block_hashes = [_hash(block.name + block.argument + block.text) for block in blocks]

    def line(self, number: int) -> str:
        return _hash("".join(self._lines[number - 1 : number]))

    def block(self, line: int, *, before: int = 0) -> str:
        """Return the hash of the block at a line, or of an earlier one."""
        index = bisect_right(self._first_lines, line) - 1 - before
        return self.block_hashes[index] if index >= 0 else ""


def _hash(text: str) -> str:
    return digest("".join(composed(text).split()))


def _place(finding: Finding, source: _Side, translation: _Side) -> Place:
    line = "" if finding.kind in _ONLY_IN_SOURCE else translation.line(finding.line)
    before = translation.block(finding.line, before=1)
    if finding.kind in _ONLY_IN_TRANSLATION:
        return Place.model_construct(line=line, before=before)
    return Place.model_construct(
        source_block=source.block(finding.source_line),
        source_line=source.line(finding.source_line),
        line=line,
        before=before,
    )
