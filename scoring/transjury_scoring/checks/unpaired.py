"""Faults in a part that does not follow its source, and so has no paragraph to compare with.

Without these checks, a baseline that accepts such a part would also accept a refusal in it.
"""

from collections.abc import Iterator

from transjury_scoring.checks.describing import text_finding
from transjury_scoring.checks.replies import REFUSAL_PROBLEM, reads_as_a_refusal
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.wrong_language import language_finding
from transjury_scoring.documents import HOLE, Block, Match, prose_of
from transjury_scoring.finding import Finding
from transjury_scoring.languages import other_scripts


def unpaired_findings(lost: list[Block], added: list[Block], rules: Rules) -> Iterator[Finding]:
    """Yield a fault for each added block that is a refusal, or is in the wrong language."""
    source = prose_of(lost, HOLE)
    has_a_third_script = bool(other_scripts(rules.source, rules.target).search(source))
    for block in added:
        match = Match((lost[0],), (block,))
        translation = prose_of([block], HOLE)
        if reads_as_a_refusal(translation, rules):
            yield text_finding("refusal", match, REFUSAL_PROBLEM, "", translation)
        elif translation and not has_a_third_script:
            finding = language_finding(match, "", translation, False, rules)
            if finding and not finding.is_warning:
                yield finding
