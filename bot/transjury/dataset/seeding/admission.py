"""What a seeded entry must pass, and what a seeding command reports."""

from dataclasses import dataclass

from transjury.analysis.scorer import rules_for
from transjury.records.config import Config
from transjury.records.entries import Entry, control_character_problem
from transjury.records.entry_types import TYPE_RULES
from transjury_scoring import checks
from transjury_scoring.checks.references import misalignments

NEAR_DUPLICATE = 85  # percent of characters in common


@dataclass(frozen=True)
class Seeded:
    added: list[Entry]
    notes: list[str]


def objections(entry: Entry, config: Config) -> list[str]:
    """Why `validate --strict` or `check` would refuse an entry, in plain sentences."""
    limit, codes = TYPE_RULES[entry.type].max_length, config.language_pair
    if max(len(entry.source), len(entry.reference)) > limit:
        return [f"A {entry.type} can be at most {limit:,} characters long."]
    unprintable = control_character_problem(entry.source + entry.reference)
    if unprintable:
        return [f"The text {unprintable}."]
    problems = misalignments(entry.source, entry.reference, entry.type, codes.source, codes.target)
    if problems or entry.type == "term":  # a glossary may keep a term in the source language
        return problems
    report = checks.check(entry.source, entry.reference, rules_for(codes, config.checks))
    return [finding.message for finding in report.findings]
