"""Whether a translation of MyST kept everything that it must."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury_scoring.checks import style
from transjury_scoring.checks.blocks import has_mixed_fences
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

    @property
    def directive_balance(self) -> bool | None:
        """As many fenced blocks as the source, and as many of them closed."""
        ours, theirs = (
            sorted(block.is_closed for block in side if block.fence not in ("", "$$"))
            for side in (self.source, self.target)
        )
        wrapped = any(finding.kind == "wrapped" for finding in self.findings)
        return ours == theirs and not wrapped if ours else None

    @property
    def fence_consistency(self) -> bool | None:
        """Displayed math is there, and none of it mixes `$$` with a `{math}` fence."""
        ours, theirs = (
            [has_mixed_fences(block) for block in side if block.kind == "math"]
            for side in (self.source, self.target)
        )
        return bool(theirs) and sum(theirs) <= sum(ours) if ours else None

    @property
    def code_block_integrity(self) -> bool | None:
        """Every code block is there and does what it did."""
        ours, theirs = (
            [block.is_closed for block in side if block.kind == "code"]
            for side in (self.source, self.target)
        )
        changed = any(finding.kind in ("code", "code_string") for finding in self.findings)
        return sum(theirs) >= sum(ours) and not changed if ours else None

    @property
    def fullwidth_punctuation(self) -> float | None:
        return style.native_punctuation(self.target, self.rules.target)

    @property
    def directive_spacing(self) -> float | None:
        return style.role_spacing(self.target, self.rules.target)


def check(source: str, translation: str, rules: Rules) -> Report:
    return compare(parse(source), translation, rules)


def compare(
    source: list[Block], translation: str, rules: Rules, accepted: Iterable[str] = ()
) -> Report:
    """For a source parsed once. `accepted` translations tell a kept name from a copied word."""
    text, wrapped = unwrap(source, translation.lstrip("\ufeff"))
    findings = [wrapped] if wrapped else []
    lines_before = wrapped.line if wrapped else 0
    target = written = flatten(source, parse(text, lines_before))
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
