"""Answers that are no translation at all. Each gets a single finding."""

import re
from dataclasses import replace

from transjury_scoring.checks.describing import block_finding, opening
from transjury_scoring.checks.replies import REFUSAL_PROBLEM, is_refusal
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.untranslated import UntranslatedText, bare_letters
from transjury_scoring.documents import HOLE, STRING, Block, prose_of
from transjury_scoring.finding import Finding

# Up to four words and 60 characters, with no punctuation.
_TERM = re.compile(r"(?=.{1,60}\Z)(?:[\w'’–-]++ ?){1,4}")
_SMALL_WORD = re.compile(r"\W*[a-z]{0,3}\W*")
# A second line, or more text after a stop, a colon or an arrow.
_SECOND_PART = re.compile(r"\n|(?:[。！？：→]|: |->)\s*+\S")


def non_translation(
    source: list[Block], target: list[Block], untranslated: UntranslatedText, rules: Rules
) -> Finding | None:
    """Return a finding if the answer is empty, a refusal, an essay, or not translated."""
    if not source:
        return None
    if not target:
        # Some languages have no word for "the", or for the "th" of a date.
        may_be_blank = rules.format is STRING and bool(_SMALL_WORD.fullmatch(source[0].text))
        return Finding("empty", 1, 1, "The translation is empty").as_warning(may_be_blank)
    source_prose = prose_of(source, HOLE)
    answer = prose_of(target, HOLE)
    if answer != source_prose and is_refusal(source_prose, answer, rules):
        return block_finding("refusal", source[0], target[0], REFUSAL_PROBLEM, found=answer)
    if len(source) == 1 and source[0].kind == "paragraph" and rules.format is not STRING:
        essay = _essay(source[0], target, answer)
        if essay:
            return essay
    if len(target) > 1 and untranslated.is_untranslated(source_prose, answer, target[0]):
        is_a_copy = bare_letters(answer) == bare_letters(source_prose)
        problem = "Nothing was translated" if is_a_copy else "Little or nothing was translated"
        return block_finding("untranslated", source[0], target[0], problem, found=answer)
    return None


def _essay(paragraph: Block, target: list[Block], answer: str) -> Finding | None:
    """Return a finding if a model wrote about a short source, instead of translating it."""
    for block in target:
        if block.kind == "heading":
            problem = "Plain text came back as a page or a heading"
            return block_finding("page", paragraph, block, problem, paragraph.text, opening(block))
    if not _TERM.fullmatch(paragraph.text):
        return None
    if len(target) > 1 or _SECOND_PART.search(target[0].text):
        problem = "A term came back with more than its translation"
        finding = block_finding("commentary", paragraph, target[0], problem, paragraph.text, answer)
        # The translation comes first, unless a colon announces it.
        if target[0].lines[0].rstrip().endswith((":", "：")):
            return finding
        second_line = target[1].line if len(target) > 1 else target[0].last_line
        return replace(finding, line=second_line)
    return None
