"""A translation that ends before its source does."""

from typing import NamedTuple

from transjury_scoring.checks.describing import end_of, opening
from transjury_scoring.checks.endings import ends_open, has_a_final_mark, is_a_term, looks_finished
from transjury_scoring.checks.fences import is_left_open
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.messages import ending_of
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING, Block, Match, prose_of
from transjury_scoring.documents.sentences import ends_sentence
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

# How much shorter a translation with no final mark may be: at the very end of a text, elsewhere,
# and if its source has no final mark either.
_LEEWAY_FOR_A_SENTENCE = Leeway(1.25, slack=5)
_LEEWAY_FOR_A_LOST_MARK = Leeway(1.35, slack=3, spells_out_acronyms=False)
_LEEWAY_FOR_A_LEAD_IN = Leeway(1.55, slack=6, spells_out_acronyms=False)
_LEEWAY_FOR_AN_OPEN_END = Leeway(1.45, slack=6, spells_out_acronyms=False)
_LEEWAY_FOR_A_PHRASE = Leeway(1.7, slack=8)
_LEEWAY_FOR_A_TERM = Leeway(1.54, slack=19)  # a language may have one short word for it
_LEAST_SHARE_OF_A_BODY = 0.7
_FEWEST_MISSING = 2  # a single lost block at the end is reported as missing
_PROBLEM = "The translation ends early"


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
    if rules.format is STRING:
        return _cut_message(match, rules)
    if _breaks_off(match, bool(missing), rules):
        return Truncation(_ends_early(source, target), matches[:last])
    if len(missing) < _FEWEST_MISSING or is_left_open(match):
        return None
    expected = excerpt(opening(missing[0]))
    finding = Finding("truncated", target.last_line, missing[0].line, _PROBLEM, expected)
    return Truncation(finding, matches[: last + 1])


def _cut_message(match: Match, rules: Rules) -> Truncation | None:
    """Find whether a string of a catalogue breaks off. It is always a single match."""
    ending = ending_of(match.source[0], match.target[0], rules)
    if ending == "whole":
        return None
    finding = _ends_early(match.source[0], match.target[0])
    if ending == "doubtful":
        return Truncation(finding.as_warning(), [match])
    return Truncation(finding, [])


def _ends_early(source: Block, target: Block) -> Finding:
    expected = excerpt(opening(source))
    found = end_of(opening(target))
    return Finding("truncated", target.last_line, source.line, _PROBLEM, expected, found)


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
    if translation == source_prose or looks_finished(source_prose, translation):
        return False
    lengths = Lengths(source_prose, translation, rules.source, rules.target)
    if ends_sentence(source_prose):
        return more_is_missing or lengths.is_too_short(_LEEWAY_FOR_A_SENTENCE)
    return stops_short(source_prose, translation, lengths, rules)


def stops_short(source: str, translation: str, lengths: Lengths, rules: Rules) -> bool:
    """Say whether a passage ends with no mark, well before it has said what its source does."""
    if looks_finished(source, translation):
        return False
    has_a_mark = has_a_final_mark(source)
    if is_a_term(source):
        leeway = _LEEWAY_FOR_A_LEAD_IN if has_a_mark else _LEEWAY_FOR_A_TERM
    elif has_a_mark:
        # Some languages have no final mark, and a sentence that ends in code often lacks it.
        needs_a_mark = rules.target.final_marks and not translation.endswith(HOLE)
        leeway = _LEEWAY_FOR_A_LOST_MARK if needs_a_mark else _LEEWAY_FOR_A_LEAD_IN
    elif ends_open(translation, rules.target):
        leeway = _LEEWAY_FOR_AN_OPEN_END
    else:
        leeway = _LEEWAY_FOR_A_PHRASE
    return lengths.is_too_short(leeway)
