"""Whether a translation of MyST kept everything that it must."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury_scoring.checks.reopening import reopen
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.structure import structure_findings
from transjury_scoring.checks.whole import flatten, non_translation, unwrap
from transjury_scoring.checks.wording import Wording
from transjury_scoring.documents import Block, align, parse
from transjury_scoring.finding import WARNINGS, Finding

__all__ = ["Report", "Rules", "check", "compare"]


@dataclass(frozen=True)
class Report:
    """The findings, and qebench's five scores, each None where there is nothing to check."""

    findings: tuple[Finding, ...]
    warnings: tuple[Finding, ...]
    source: list[Block]
    target: list[Block]
    rules: Rules

    @property
    def ok(self) -> bool:
        return not self.findings

    def has_fault(self, *kinds: str) -> bool:
        return any(finding.kind in kinds for finding in self.findings)


def check(source: str, translation: str, rules: Rules) -> Report:
    return compare(parse(source), translation, rules)


def compare(
    source: list[Block], translation: str, rules: Rules, accepted: Iterable[str] = ()
) -> Report:
    """For a source parsed once. `accepted` translations tell a kept name from a copied word."""
    text, wrapped = unwrap(source, translation.lstrip("\ufeff"))
    findings = [wrapped] if wrapped else []
    lines_before = wrapped.line if wrapped else 0
    target = written = flatten(source, parse(text, lines_before=lines_before))
    if reopened := reopen(source, written, text, lines_before):
        target = reopened[0]
        findings.append(reopened[1])
    wording = Wording(target, rules, accepted)
    verdict = non_translation(source, target, wording)
    if verdict and verdict.kind not in rules.ignore:
        findings.append(verdict)
    if not verdict or verdict.kind == "untranslated" or verdict.kind in rules.ignore:
        found = structure_findings(
            align(source, target, rules.source, rules.target), wording, rules
        )
        findings += [one for one in found if not (verdict and one.kind == verdict.kind)]
    kept = sorted((one for one in findings if one.kind not in rules.ignore), key=lambda f: f.line)
    faults = tuple(one for one in kept if one.kind not in WARNINGS)
    warnings = tuple(one for one in kept if one.kind in WARNINGS)
    return Report(faults, warnings, source, written, rules)
