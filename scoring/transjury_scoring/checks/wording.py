"""Faults in a translated paragraph that show without understanding it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from transjury_scoring.checks.describing import block_finding
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.numbers import changed_number
from transjury_scoring.checks.replies import REFUSAL_PROBLEM, is_commentary, is_refusal
from transjury_scoring.checks.rules import Rules
from transjury_scoring.checks.untranslated import WORD, UntranslatedText, bare_letters
from transjury_scoring.documents import HOLE, Match, prose_of
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.finding import Finding

# What a model or a pipeline leaves behind: a lost byte, a special token, an escape, or JSON.
_DEBRIS = re.compile(r"""\ufffd|<\|\w{1,30}\|>|\\n(?![a-z])|^\{\s?"\w{1,30}":""")
# The same few characters, five times in a row.
_LOOP = re.compile(r"([^\W\d_].{1,30}?)\1{4}")
_SHORTEST_REPEATED = 12  # characters; a shorter sentence may be repeated on purpose

_LEEWAY_LONGER = Leeway(2.2, slack=25)
_LETTERS_PER_HOLE = 6  # a formula may be put into words
_LEEWAY_SHORTER = Leeway(2.0, slack=25)
_LEEWAY_WITH_FEWER_SENTENCES = Leeway(1.316, slack=16.4)
_FEW_WORDS = 3


def wording_findings(
    match: Match, untranslated: UntranslatedText, rules: Rules
) -> Iterator[Finding]:
    """Yield the worst fault in the prose of a match, and a warning for bold that will not show."""
    if not (match.source[0].prose or match.target[0].prose):
        return
    source = prose_of(match.source, HOLE)
    translation = prose_of(match.target, HOLE)
    fault = _not_translated(match, source, translation, untranslated, rules)
    if fault is None:
        fault = _other_content(match, source, translation, untranslated, rules)
    if fault:
        yield fault
    # Bold marks that work are gone from the prose.
    if translation.count("**") > source.count("**"):
        shown = translation[max(translation.index("**") - 10, 0) :]
        problem = "Bold marks show as asterisks"
        finding = block_finding("emphasis", match.source[0], match.target[0], problem, found=shown)
        yield finding.as_warning()


def _not_translated(
    match: Match, source: str, translation: str, untranslated: UntranslatedText, rules: Rules
) -> Finding | None:
    first = match.source[0]
    if is_refusal(source, translation, rules):
        return block_finding("refusal", first, match.target[0], REFUSAL_PROBLEM, found=translation)
    # Each part of a split paragraph has to be a translation.
    for part in match.target:
        if untranslated.is_untranslated(source, prose_of([part], HOLE), part):
            return block_finding("untranslated", first, part, "Left untranslated", found=part.text)
    return None


def _other_content(
    match: Match, source: str, translation: str, untranslated: UntranslatedText, rules: Rules
) -> Finding | None:
    """Return a finding if a translation says more or less than its source, or another number."""
    blocks = (match.source[0], match.target[0])
    texts = (match.source[0].text, match.target[-1].text)
    lengths = Lengths(source, translation, rules.source, rules.target)
    if is_commentary(source, translation, rules) or _is_too_long(source, lengths):
        return block_finding("commentary", *blocks, "Says more than its source", *texts)
    copied = untranslated.copied_passage(match)
    if copied:
        return block_finding("untranslated", *blocks, "Partly left untranslated", found=copied)
    extra = _debris(source, translation) or _repeated_sentence(source, translation)
    if extra:
        return block_finding("added", *blocks, "Holds text that its source lacks", found=extra)
    if _is_too_short(source, translation, lengths):
        return block_finding("shortened", *blocks, "Says much less than its source", *texts)
    numbers = changed_number(source, translation)
    if numbers:
        return block_finding("number", *blocks, "A number differs", *numbers)
    return None


def _is_too_long(source: str, lengths: Lengths) -> bool:
    slack = _LEEWAY_LONGER.slack + _LETTERS_PER_HOLE * source.count(HOLE)
    return lengths.is_too_long(Leeway(_LEEWAY_LONGER.factor, slack))


def _is_too_short(source: str, translation: str, lengths: Lengths) -> bool:
    if not bare_letters(translation):
        return len(WORD.findall(source)) > _FEW_WORDS
    if not lengths.is_too_short(_LEEWAY_WITH_FEWER_SENTENCES):
        return False
    if lengths.is_too_short(_LEEWAY_SHORTER):
        return True
    return len(_sentences(translation)) < len(_sentences(source))


def _debris(source: str, translation: str) -> str:
    """Return a stray token or a loop that only the translation has, or else nothing."""
    for pattern in (_DEBRIS, _LOOP):
        found = pattern.search(translation)
        if found and not pattern.search(source):
            return found[0]
    return ""


def _repeated_sentence(source: str, translation: str) -> str:
    """Return a sentence that stands twice in a row, unless the source repeats one too."""
    for first, second in pairwise(_sentences(translation)):
        if first == second and len(first) > _SHORTEST_REPEATED:
            source_sentences = _sentences(source)
            return first if len(set(source_sentences)) == len(source_sentences) else ""
    return ""


def _sentences(prose: str) -> list[str]:
    return split_sentences(prose, by_clause=True)
