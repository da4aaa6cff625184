"""Checking the strings of a catalogue."""

from dataclasses import replace
from typing import TYPE_CHECKING

from transjury.gate.documents import refuse_if_too_long
from transjury.gate.files import FileToCheck
from transjury.gate.results import CheckedFile, PlacedFinding
from transjury.gate.settings import Settings
from transjury.records.base import digest
from transjury.records.baseline import Place
from transjury.store.catalogues import read_translated
from transjury_scoring import checks
from transjury_scoring.checks.habits import Habits
from transjury_scoring.checks.terms import term_findings
from transjury_scoring.documents.catalogues import Message
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

if TYPE_CHECKING:
    from transjury_scoring.glossary import Matcher


def check_catalogue(file: FileToCheck, settings: Settings) -> CheckedFile:
    """Check each translated string, and count the others."""
    catalogue = read_translated(file.source, file.translation, settings.languages)
    languages = settings.languages(catalogue.source_language, catalogue.target_language)
    rules = settings.rules(languages)
    pairs = [(message.source, message.translation or "") for message in catalogue.messages]
    rules = replace(rules, habits=Habits(pairs, rules.source, rules.target))
    glossary = settings.glossary(languages)
    lines = file.translation.read_bytes().decode(errors="replace").split("\n")
    placed = []
    untranslated = 0
    line = 1  # a key that the file lacks is shown at the key before it
    for message in catalogue.messages:
        line = message.line or line
        if message.translation is None:
            untranslated += 1
            findings = _no_translation(message, line, settings)
        else:
            refuse_if_too_long(message.source + message.translation, f"{file.translation}:{line}")
            findings = _findings(message, rules, glossary, lines)
        for finding in findings:
            place = Place.model_construct(source_block=digest(message.key, message.form))
            placed.append(PlacedFinding(finding, place))
    placed.sort(key=lambda one: one.finding.line)
    return CheckedFile(
        file.name,
        file.translation,
        languages.target,
        placed,
        strings=len(catalogue.messages),
        untranslated=untranslated,
    )


def _no_translation(message: Message, line: int, settings: Settings) -> list[Finding]:
    """Return a warning, since a program shows the source in such a string's place."""
    if "untranslated" in settings.config.checks.ignore:
        return []
    subject = f"The plural form “{message.form}”" if message.form else "The string"
    problem = f"{subject} has no translation"
    if not message.line:
        problem = f"{subject} of the key “{excerpt(message.key)}” is missing"
    finding = Finding("untranslated", line, message.source_line, problem, excerpt(message.source))
    return [finding.as_warning(not settings.require_complete)]


def _findings(
    message: Message, rules: checks.Rules, glossary: "Matcher | None", lines: list[str]
) -> list[Finding]:
    """Return the findings of one string, with the lines that they have in the file."""
    translation = message.translation or ""
    report = checks.check_string(message.source, translation, rules, message.plural_sources)
    findings = []
    for finding in report.faults_and_warnings + term_findings(report, glossary):
        line = _line_of(finding.found, message, lines)
        findings.append(replace(finding, line=line, source_line=message.source_line))
    return findings


def _line_of(piece: str, message: Message, lines: list[str]) -> int:
    """Return the line of a wrapped string that holds a piece of it, or else its first line."""
    for number, line in enumerate(lines[message.line - 1 : message.last_line], message.line):
        if piece in line:
            return number
    return message.line
