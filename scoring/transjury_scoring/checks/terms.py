"""Glossary terms that are not translated as agreed."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from transjury_scoring.checks.checker import Report
from transjury_scoring.checks.pairing import pair_blocks, without_guesses
from transjury_scoring.documents import HOLE, Match, prose_of
from transjury_scoring.finding import NON_TRANSLATIONS, Finding
from transjury_scoring.languages import Language
from transjury_scoring.text import excerpt

if TYPE_CHECKING:
    from transjury_scoring.glossary import Matcher

_NAME = re.compile(r"[A-Z][\w-]+")


def term_findings(report: Report, glossary: "Matcher | None") -> list[Finding]:
    """Return a finding for each term of a source block whose translation lacks the agreed words."""
    if glossary is None:
        return []
    language = report.rules.target
    uses: Counter[str] = Counter()
    misses = []
    for match in _translated_pairs(report):
        source = prose_of(match.source, HOLE)
        translation = prose_of(match.target)
        terms = glossary.find_in_prose(source)
        uses.update(term for term, _ in terms)
        for term, agreed in glossary.missing(terms, translation):
            problem = f"The term “{excerpt(term)}” is not translated as in the glossary"
            lines = (match.target[0].line, match.source[0].line_of(term))
            may_be_right = _keeps_a_name(term, source, translation, language)
            may_be_right = may_be_right or _is_shortened(agreed, translation, language)
            finding = Finding("glossary", *lines, problem, excerpt(agreed))
            misses.append((term, finding.as_warning(may_be_right)))
    missed = Counter(term for term, _ in misses)
    findings = []
    for term, finding in misses:
        # A single word often has another sense. A page that mostly follows the glossary shows
        # that it means the glossary's.
        is_one_word = report.rules.source.spaced and " " not in term
        is_in_doubt = is_one_word and len(report.source) > 1 and 2 * missed[term] > uses[term]
        findings.append(finding.as_warning(finding.is_warning or is_in_doubt))
    return findings


def _translated_pairs(report: Report) -> list[Match]:
    """Return the paired blocks, without those that were reported as no translation at all."""
    reported = {finding.line for finding in report.findings if finding.kind in NON_TRANSLATIONS}
    matches = pair_blocks(report.source, report.target, report.rules)
    matches = without_guesses(matches, (), report.rules)
    return [match for match in matches if match.is_paired and match.target[0].line not in reported]


def _keeps_a_name(term: str, source: str, translation: str, language: Language) -> bool:
    """Say whether the term's acronym is kept, or its name in a language with another script."""
    for name in _NAME.findall(term):
        is_kept = name in source and re.search(rf"\b{re.escape(name)}\b", translation, re.ASCII)
        if is_kept and (name.isupper() or not language.may_have_written(name)):
            return True
    return False


def _is_shortened(agreed: str, translation: str, language: Language) -> bool:
    """Say whether a language without spaces has the agreed words, but for a particle or an ending.

    偏导 is short for 偏导数, if no other letter follows it.
    """
    if language.spaced or len(agreed) < 2:
        return False
    no_particles = str.maketrans("", "", language.particles)
    if agreed.translate(no_particles) in translation.translate(no_particles):
        return True
    return bool(re.search(rf"{re.escape(agreed[:-1])}(?![^\W{language.particles}])", translation))
