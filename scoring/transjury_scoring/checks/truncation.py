"""A translation that ends before its source does."""

import re
from typing import NamedTuple

from transjury_scoring.checks.describing import opening
from transjury_scoring.checks.fences import is_left_open
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING, Match, prose_of
from transjury_scoring.documents.sentences import ends_sentence, split_sentences
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

# Any closing punctuation or symbol, but not a comma or an opening bracket.
_FINAL_MARK = re.compile(rf"[^\w\s{HOLE},，、،(（]\s*$")
_FINAL_ELLIPSIS = re.compile(r"(?:…|\.\.\.)\s*$")
# A comma, a bracket that is not closed, a single letter, a Japanese particle, or the Arabic "the".
_OPEN_END = re.compile(r"(?:[,，、،]|[(（「“«][^)）」”»]*| [^\W\d_]|[のをがはにとへ]| ال)$")
_LETTERS_OF_A_SHORT_MESSAGE = 45
_LETTERS_OF_A_SHORT_WORD = 5
_LEAST_SHARE_OF_LONG_WORDS = 0.6
_ENDING = 20  # characters that are searched for those
# How much shorter a translation with no final mark may be: at the very end of a text, elsewhere,
# and if its source has no final mark either.
_LEEWAY_FOR_A_SENTENCE = Leeway(1.25, slack=5)
_LEEWAY_FOR_A_MESSAGE = Leeway(1.55, slack=6, spells_out_acronyms=False)
_LEEWAY_FOR_A_STRING = Leeway(1.75, slack=6, spells_out_acronyms=False)  # they are often terse
_LEEWAY_FOR_AN_OPEN_END = Leeway(1.45, slack=6, spells_out_acronyms=False)
_LEEWAY_FOR_A_PHRASE = Leeway(1.7, slack=8)
_LEEWAY_FOR_A_TERM = Leeway(1.54, slack=19)  # a language may have one short word for it
_LEEWAY_FOR_A_SUMMARY = Leeway(4.0, slack=4, spells_out_acronyms=False)
_WORDS_OF_A_TERM = 5
_LEAST_SHARE_OF_A_BODY = 0.7
_FEWEST_MISSING = 2  # a single lost block at the end is reported as missing
_SHOWN_OF_THE_END = 60


class Truncation(NamedTuple):
    finding: Finding
    matches_before: list[Match]  # those that were translated to their end


def find_truncation(matches: list[Match], rules: Rules) -> Truncation | None:
    """Find where a translation breaks off, either inside a block or between two."""
    translated = [index for index, match in enumerate(matches) if match.target]
    if not translated or not matches[translated[-1]].source:
        return None
    last = translated[-1]
    match = matches[last]
    source = match.source[0]
    target = match.target[-1]
    missing = [later.source[0] for later in matches[last + 1 :]]
    if source.kind != target.kind:
        # The body of a misnamed directive is read differently, but it is not missing.
        missing = [block for block in missing if block.line > source.last_line]
    problem = "The translation ends early"
    if _breaks_off(match, bool(missing), rules):
        expected = excerpt(opening(source))
        found = excerpt(opening(target)[-_SHOWN_OF_THE_END:])
        finding = Finding("truncated", target.last_line, source.line, problem, expected, found)
        ends_in_a_space = target.text.endswith(" ") and not source.text.endswith(" ")
        if not ends_in_a_space and may_be_terse(source.prose, target.prose, rules):
            return Truncation(finding.as_warning(), matches)
        return Truncation(finding, matches[:last])
    if len(missing) < _FEWEST_MISSING or is_left_open(match):
        return None
    expected = excerpt(opening(missing[0]))
    finding = Finding("truncated", target.last_line, missing[0].line, problem, expected)
    return Truncation(finding, matches[: last + 1])


def _breaks_off(match: Match, more_is_missing: bool, rules: Rules) -> bool:
    """Say whether the last translated block stops in the middle of what its source holds."""
    source = match.source[0]
    target = match.target[-1]
    if is_left_open(match):
        is_short = len(target.text) < _LEAST_SHARE_OF_A_BODY * len(source.text)
        return is_short and target.name == source.name
    if source.kind not in ("paragraph", "item"):
        return False
    source_prose = prose_of(match.source, HOLE)
    translation = prose_of(match.target, HOLE)
    if translation == source_prose or _looks_finished(source_prose, translation):
        return False
    lengths = Lengths(source_prose, translation, rules.source, rules.target)
    if ends_sentence(source_prose) and rules.format is not STRING:
        return more_is_missing or lengths.is_too_short(_LEEWAY_FOR_A_SENTENCE)
    return stops_short(source_prose, translation, lengths, rules)


def stops_short(source: str, translation: str, lengths: Lengths, rules: Rules) -> bool:
    """Say whether a passage ends with no mark, well before it has said what its source does."""
    if _looks_finished(source, translation):
        return False
    is_a_term = len(source.split()) <= _WORDS_OF_A_TERM
    if not is_a_term and _ends_open(translation, rules):
        return lengths.is_too_short(_LEEWAY_FOR_AN_OPEN_END)
    # A message or a lead-in is often written without its final mark, so that alone is no sign.
    if ends_sentence(source) or source.endswith((":", "：")):
        is_a_string = rules.format is STRING
        return lengths.is_too_short(_LEEWAY_FOR_A_STRING if is_a_string else _LEEWAY_FOR_A_MESSAGE)
    return lengths.is_too_short(_LEEWAY_FOR_A_TERM if is_a_term else _LEEWAY_FOR_A_PHRASE)


def may_be_terse(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a message may be whole in far fewer words, as "Logged out" is."""
    if rules.format is not STRING or _ends_open(translation, rules):
        return False
    is_short = rules.source.size(source) <= _LETTERS_OF_A_SHORT_MESSAGE
    if _has_a_proper_end(translation, rules) and (is_short or len(split_sentences(source)) == 1):
        lengths = Lengths(source, translation, rules.source, rules.target)
        return not lengths.is_too_short(_LEEWAY_FOR_A_SUMMARY)
    has_clauses = ", " in source or len(split_sentences(source, by_clause=True)) > 1
    if has_clauses or not is_short:
        return False
    # A terse message drops the short words that only grammar needs.
    long_words = [word for word in source.split() if len(word) > _LETTERS_OF_A_SHORT_WORD]
    needed = _LEAST_SHARE_OF_LONG_WORDS * rules.source.size(" ".join(long_words))
    return rules.target.size(translation) >= needed


def _has_a_proper_end(translation: str, rules: Rules) -> bool:
    """Say whether a message ends with a stop, or with a word that ends another message too."""
    if ends_sentence(translation):
        return True
    return rules.endings is not None and rules.endings.is_shared(translation)


def _ends_open(translation: str, rules: Rules) -> bool:
    """Say whether a text ends where more must follow, such as after "and" or a comma."""
    last_word = translation.rpartition(" ")[2]
    return last_word in rules.target.common_words or bool(_OPEN_END.search(translation[-_ENDING:]))


def _looks_finished(source: str, translation: str) -> bool:
    """Say whether a translation ends in a mark. An ellipsis needs an open end in the source too."""
    ends_alike = source.rstrip(". ").endswith(HOLE) and translation.rstrip().endswith(HOLE)
    if ends_alike and source.count(HOLE) <= translation.count(HOLE):
        return True
    if _FINAL_ELLIPSIS.search(translation[-_ENDING:]):
        return source.endswith((":", "：")) or bool(_FINAL_ELLIPSIS.search(source[-_ENDING:]))
    return bool(_FINAL_MARK.search(translation[-_ENDING:]))
