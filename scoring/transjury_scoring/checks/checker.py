"""Runs every check on a translation, so that one fault gives one finding."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from transjury_scoring.checks import fences, plurals
from transjury_scoring.checks.code import code_findings
from transjury_scoring.checks.directives import fenced_findings
from transjury_scoring.checks.editions import without_language_menus
from transjury_scoring.checks.extent import goes_on_elsewhere
from transjury_scoring.checks.framing import remove_framing, remove_repeats
from transjury_scoring.checks.gaps import gap_findings
from transjury_scoring.checks.inline import inline_findings
from transjury_scoring.checks.layout import find_new_layouts
from transjury_scoring.checks.links import Anchors, has_in_page_link
from transjury_scoring.checks.nesting import nesting_findings
from transjury_scoring.checks.non_translations import non_translation
from transjury_scoring.checks.pairing import pair_blocks, without_guesses
from transjury_scoring.checks.placeholders import placeholder_findings
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.shapes import detail_findings, other_shape, with_skipped_level_closed
from transjury_scoring.checks.truncation import find_truncation
from transjury_scoring.checks.untranslated import UntranslatedText
from transjury_scoring.checks.wording import wording_findings
from transjury_scoring.documents import STRING, Block, Match, parse
from transjury_scoring.finding import Finding

# After a fault of one of these kinds, what the two blocks hold cannot be compared.
_NOT_COMPARABLE = ("directive", "table")


@dataclass(frozen=True)
class Report:
    """What the checker found, and the blocks of the two texts."""

    findings: tuple[Finding, ...]  # the faults, by line
    warnings: tuple[Finding, ...]
    source: list[Block]
    target: list[Block]
    rules: Rules

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def faults_and_warnings(self) -> list[Finding]:
        return sorted(self.findings + self.warnings, key=lambda finding: finding.line)

    def has_fault(self, *kinds: str) -> bool:
        return any(finding.kind in kinds for finding in self.findings)


def check(source: str, translation: str, rules: Rules) -> Report:
    """Check a translation against its source."""
    blocks = parse(source, rules.format)
    return compare(blocks, fences.read_and_repair(blocks, translation, rules.format), rules)


def check_string(
    source: str, translation: str, rules: Rules, plural_sources: Iterable[str] = ()
) -> Report:
    """Check one string of a catalogue. For a form of a plural, give all forms of the source."""
    forms: list[Block] = []
    for form in plural_sources:
        forms += parse(form, STRING)
    return check(source, translation, replace(rules, format=STRING, plural_sources=tuple(forms)))


def compare(
    source: list[Block], read: fences.ReadTranslation, rules: Rules, accepted: Iterable[str] = ()
) -> Report:
    """Check a translation against its source, when both are already parsed.

    `accepted` are translations that are known to be right. They show which names may be kept.
    """
    forms = []
    if source and rules.format is STRING:
        forms = plurals.source_forms(source[0].text, read.text)
    if forms:
        found = _plural_findings(forms, read.text, rules)
    else:
        found = read.findings + _content_findings(source, read.repaired, rules, accepted)
    faults = []
    warnings = []
    for finding in sorted(found, key=lambda finding: finding.line):
        if finding.kind in rules.ignore:
            continue
        if finding.is_warning:
            warnings.append(finding)
        else:
            faults.append(finding)
    return Report(tuple(faults), tuple(warnings), source, read.as_written, rules)


def _plural_findings(forms: list[str], translation: str, rules: Rules) -> list[Finding]:
    """Check each form of a plural that stands in one string. A fault of several counts once."""
    findings: dict[tuple[str, str], Finding] = {}
    for source, form in plurals.paired_forms(forms, plurals.forms_of(translation)):
        for finding in check_string(source, form, rules, forms).faults_and_warnings:
            known = findings.get((finding.kind, finding.problem))
            if known is None or known.is_warning:
                findings[finding.kind, finding.problem] = finding
    return list(findings.values())


def _content_findings(
    source: list[Block], target: list[Block], rules: Rules, accepted: Iterable[str]
) -> list[Finding]:
    """Judge the answer as a whole, and then block by block if that can tell anything more."""
    if len(source) > 1:
        source, target = without_language_menus(source, target)
    target, remarks = remove_framing(source, target, rules)
    target, repeats = remove_repeats(source, target)
    untranslated = UntranslatedText(target, rules, accepted)
    whole = non_translation(source, target, untranslated, rules)
    # An untranslated text still has the source's structure, but a refusal or a page has not.
    if whole and whole.kind != "untranslated" and whole.kind not in rules.ignore:
        return [whole]
    matches = pair_blocks(source, target, rules)
    findings = remarks + repeats + _aligned_findings(matches, untranslated, rules)
    if whole is None:
        return findings
    return [whole] + [finding for finding in findings if finding.kind != whole.kind]


def _aligned_findings(
    matches: list[Match], untranslated: UntranslatedText, rules: Rules
) -> list[Finding]:
    anchors = Anchors(matches) if has_in_page_link(matches) else None
    matches, new_layouts = find_new_layouts(matches, rules)
    findings = list(new_layouts.values())
    matches = without_guesses(matches, new_layouts, rules)
    truncation = find_truncation(matches, rules)
    if truncation:
        findings.append(truncation.finding)
        matches = truncation.matches_before
    headings_that_close_a_skip = set(with_skipped_level_closed(matches))
    comparable: list[Match] = []
    places: list[int] = []  # of those, among all the matches
    for place, match in enumerate(matches):
        if match in new_layouts:
            findings += wording_findings(match, untranslated, rules)
        elif match.is_paired:
            found = _block_findings(match.source[0], match.target[0], rules)
            if match in headings_that_close_a_skip:
                found = [finding.as_warning() for finding in found]
                found += detail_findings(match.source[0], match.target[0], rules)
            findings += found
            is_spoiled = any(one.kind in _NOT_COMPARABLE and not one.is_warning for one in found)
            if not is_spoiled and not fences.is_left_open(match):
                comparable.append(match)
                places.append(place)
    for place, match in zip(places, comparable, strict=True):
        for finding in wording_findings(match, untranslated, rules):
            is_short = finding.kind in ("shortened", "truncated")
            has_moved = is_short and goes_on_elsewhere(matches, place, rules)
            findings.append(finding.as_warning() if has_moved else finding)
        findings += placeholder_findings(match, untranslated.is_one_block, rules)
    findings += inline_findings(comparable, anchors, rules)
    findings += code_findings(comparable, rules)
    findings += gap_findings(matches, rules)
    # Most other faults also disturb the nesting, so it is reported only if it stands alone.
    if all(finding.is_warning for finding in findings):
        findings += nesting_findings(comparable)
    return findings


def _block_findings(source: Block, target: Block, rules: Rules) -> list[Finding]:
    """Compare two blocks in all but their prose and code."""
    broken = fences.closing_fault(source, target) or other_shape(source, target)
    if broken:
        return [broken]
    if source.fence or target.fence or source.kind in ("front_matter", "math"):
        return list(fenced_findings(source, target, rules))
    return list(detail_findings(source, target, rules))
