"""What can be wrong with one entry. Each problem is a plain sentence."""

from transjury.records.config import Config
from transjury.records.entries import Entry, control_character_problem
from transjury.records.entry_types import TYPE_RULES
from transjury_scoring import checks
from transjury_scoring.checks.references import misalignments


def length_problem(entry: Entry) -> str | None:
    """Return a problem if the source or the reference is longer than its type allows."""
    rules = TYPE_RULES[entry.type]
    if len(entry.source) > rules.max_length or len(entry.reference) > rules.max_translation_length:
        return f"A {entry.type} can be at most {rules.max_length:,} characters long."
    return None


def reference_problems(entry: Entry, config: Config) -> list[str]:
    """Return the signs that the texts are damaged, or do not belong together."""
    unprintable = control_character_problem(entry.source + entry.reference)
    if unprintable:
        return [f"The text {unprintable}."]
    # A document's reference is used passage by passage, so a part that it lacks does no harm.
    if not entry.reference or entry.is_divided:
        return []
    pair = config.language_pair
    return misalignments(entry.source, entry.reference, entry.type, pair.source, pair.target)


def objections(entry: Entry, config: Config) -> list[str]:
    """Return the reasons why `validate --strict` or `check` would refuse an entry."""
    from transjury.analysis.check_rules import rules_for  # It is slow to import, for `validate`.

    too_long = length_problem(entry)
    if too_long:
        return [too_long]
    problems = reference_problems(entry, config)
    # `check` would flag a term that a glossary keeps in the source language on purpose.
    if problems or entry.type == "term" or not entry.reference:
        return problems
    rules = rules_for(config.language_pair, config.checks)
    report = checks.check(entry.source, entry.reference, rules)
    return [finding.message for finding in report.findings]
