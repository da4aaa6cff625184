"""Glossary terms that are not translated as agreed."""

from transjury_scoring.checks.checker import Report
from transjury_scoring.checks.pairing import pair_blocks, without_guesses
from transjury_scoring.documents import HOLE, prose_of
from transjury_scoring.finding import NON_TRANSLATIONS, Finding
from transjury_scoring.glossary import Matcher
from transjury_scoring.text import excerpt


def term_findings(report: Report, glossary: Matcher | None) -> list[Finding]:
    """Return a fault for each term of a source block whose translation lacks the agreed words."""
    if glossary is None:
        return []
    # A block that is no translation at all has been reported already.
    reported = {finding.line for finding in report.findings if finding.kind in NON_TRANSLATIONS}
    matches = pair_blocks(report.source, report.target, report.rules)
    findings = []
    for match in without_guesses(matches, (), report.rules):
        if not match.is_paired or match.target[0].line in reported:
            continue
        terms = glossary.find_in_prose(prose_of(list(match.source), HOLE))
        for term, agreed in glossary.missing(terms, prose_of(list(match.target))):
            problem = f"The term “{excerpt(term)}” is not translated as in the glossary"
            source_line = match.source[0].line_of(term)
            finding = Finding(
                "glossary", match.target[0].line, source_line, problem, excerpt(agreed)
            )
            findings.append(finding)
    return findings
