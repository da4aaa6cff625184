"""Faults in a translated paragraph that show without understanding it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from transjury_scoring.checks.describing import block_finding, text_finding
from transjury_scoring.checks.editions import names_a_language
from transjury_scoring.checks.extent import adds_an_address, length_findings
from transjury_scoring.checks.numbers import number_findings
from transjury_scoring.checks.replies import (
    REFUSAL_PROBLEM,
    REMARK_PROBLEM,
    find_remark,
    is_refusal,
)
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.untranslated import UntranslatedText
from transjury_scoring.checks.wrong_language import language_finding
from transjury_scoring.documents import HOLE, Match, prose_of
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.finding import Finding

# What a model or a pipeline leaves behind: a lost byte, a special token, an escape, or JSON.
_DEBRIS = re.compile(r"""\ufffd|<\|\w{1,30}\|>|\\n(?![a-z])|^\{\s?"\w{1,30}":""")
# The same few characters, five times in a row.
_LOOP = re.compile(r"([^\W\d_].{1,30}?)\1{4}")
_PIECE_OF_A_LOOP = 4  # characters; even the shortest loop holds such a piece that comes again
_REACH_OF_A_PIECE = 40  # it does so within this many characters
_SHORTEST_REPEATED = 12  # characters; a shorter sentence may be repeated on purpose


def wording_findings(
    match: Match, untranslated: UntranslatedText, rules: Rules
) -> Iterator[Finding]:
    """Yield the worst fault in the prose of a match, the warnings before it, and wrong numbers."""
    if not match.source[0].prose and match.source[0].has_keyword:
        return  # a title that the translator added
    if not (match.source[0].prose or match.target[0].prose):
        return
    source = prose_of(match.source, HOLE)
    translation = prose_of(match.target, HOLE)
    for finding in _prose_findings(match, source, translation, untranslated, rules):
        yield finding
        if not finding.is_warning:
            break
    else:
        yield from number_findings(match, source, translation, rules)
    # Bold marks that work are gone from the prose.
    if translation.count("**") > source.count("**"):
        shown = translation[max(translation.index("**") - 10, 0) :]
        finding = text_finding("emphasis", match, "Bold marks show as asterisks", "", shown)
        yield finding.as_warning()


def _prose_findings(
    match: Match, source: str, translation: str, untranslated: UntranslatedText, rules: Rules
) -> Iterator[Finding]:
    """Yield what is wrong with a passage, the worst first."""
    if is_refusal(source, translation, rules):
        yield text_finding("refusal", match, REFUSAL_PROBLEM, "", translation)
    wrong_language = language_finding(match, source, translation, untranslated.is_one_block, rules)
    if wrong_language:
        yield wrong_language
        if not rules.source.may_have_written(translation) and names_a_language(translation):
            return  # it is no copy of the source either
    # Each part of a split paragraph has to be a translation.
    for part in match.target:
        if untranslated.is_untranslated(source, prose_of([part], HOLE), part):
            problem = "Left untranslated"
            finding = block_finding("untranslated", match.source[0], part, problem, found=part.text)
            yield finding.as_warning(untranslated.may_be_kept(part))
            return
    if untranslated.is_copied_heading(match):
        problem = "A heading may have been left untranslated"
        yield text_finding("untranslated", match, problem, "", translation).as_warning()
    remark = find_remark(source, translation, rules)
    if remark:
        finding = text_finding("commentary", match, REMARK_PROBLEM, "", remark)
        yield finding.as_warning(adds_an_address(match))
    yield from _copied_findings(match, untranslated)
    extra = _debris(source, translation) or _repeated_sentence(source, translation)
    if extra:
        yield text_finding("added", match, "Holds text that its source lacks", "", extra)
    yield from length_findings(match, source, translation, untranslated.is_one_block, rules)


def _copied_findings(match: Match, untranslated: UntranslatedText) -> Iterator[Finding]:
    """Yield a fault for a run of the source's words, or a warning if it is set apart."""
    anywhere = untranslated.copied_passage(match, in_quotations=True)
    if not anywhere:
        return
    in_the_open = untranslated.copied_passage(match, in_quotations=False)
    if in_the_open:
        yield text_finding("untranslated", match, "Partly left untranslated", "", in_the_open)
    else:
        problem = "A quotation was left untranslated"
        yield text_finding("untranslated", match, problem, "", anywhere).as_warning()


def _debris(source: str, translation: str) -> str:
    """Return a stray token or a loop that only the translation has, or else nothing."""
    patterns = (_DEBRIS, _LOOP) if _may_loop(translation) else (_DEBRIS,)
    for pattern in patterns:
        found = pattern.search(translation)
        if found and not pattern.search(source):
            return found[0]
    return ""


def _may_loop(text: str) -> bool:
    """Say whether a piece of a text soon comes again. That is much quicker to see than a loop."""
    for start in range(0, len(text) - _PIECE_OF_A_LOOP, _PIECE_OF_A_LOOP):
        piece = text[start : start + _PIECE_OF_A_LOOP]
        if piece in text[start + 1 : start + _REACH_OF_A_PIECE]:
            return True
    return False


def _repeated_sentence(source: str, translation: str) -> str:
    """Return a sentence that stands twice in a row, unless the source repeats one too."""
    for first, second in pairwise(split_sentences(translation, by_clause=True)):
        if first == second and len(first) > _SHORTEST_REPEATED:
            source_sentences = split_sentences(source, by_clause=True)
            return first if len(set(source_sentences)) == len(source_sentences) else ""
    return ""
