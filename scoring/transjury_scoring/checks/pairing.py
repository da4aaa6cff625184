"""Which blocks the checker compares.

The aligner pairs blocks even where the translation was rewritten, or follows an older source.
Comparing such pairs would give many findings that name the wrong thing. So their blocks are left
unpaired, and the whole part gets one finding.
"""

from collections import deque
from collections.abc import Container
from itertools import groupby
from typing import Literal

from transjury_scoring.checks.code import is_other_code
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, Match, prose_of, spans_of
from transjury_scoring.documents.blocks import PROSE_KINDS
from transjury_scoring.documents.sections import align_by_section

# "sure" blocks share markup or code. "likely" ones only have the same shape and a fitting length.
_Fit = Literal["sure", "likely", "unpaired", "other shape", "other content"]
_LEEWAY = Leeway(2.0, slack=20)
_MOST_LIKELY_IN_A_ROW = 2  # after more of them, the two texts are in step again
_FEWEST_BREAKS = 3
_LEAST_SHARED = 0.4  # of the markup of a sure pair


def pair_blocks(source: list[Block], target: list[Block], rules: Rules) -> list[Match]:
    """Return matches in reading order. Every block of both documents is in exactly one."""
    matches = align_by_section(source, target, rules.source, rules.target)
    matches = _with_neighbours_paired(matches, rules)
    paired: set[Block] = set()
    for match in matches:
        paired.update(match.source, match.target)
    if len(paired) == len(source) + len(target):
        return matches
    lost = deque(block for block in source if block not in paired)
    added = deque(block for block in target if block not in paired)
    complete = []
    for match in matches:
        while lost and match.source and lost[0].line < match.source[0].line:
            complete.append(Match((lost.popleft(),), ()))
        while added and match.target and added[0].line < match.target[0].line:
            complete.append(Match((), (added.popleft(),)))
        complete.append(match)
    return complete + _unpaired(Match(tuple(lost), tuple(added)))


def _with_neighbours_paired(matches: list[Match], rules: Rules) -> list[Match]:
    """Pair a lost paragraph with an added one of a fitting length, if they stand alone together."""
    kept: list[Match] = []
    for is_paired, group in groupby(matches, key=lambda match: match.is_paired):
        run = list(group)
        if not is_paired and len(run) == 2:
            pair = Match(run[0].source + run[1].source, run[0].target + run[1].target)
            kinds = [block.kind for block in pair.source + pair.target]
            if pair.is_paired and kinds == ["paragraph"] * 2 and _lengths_fit(pair, rules):
                run = [pair]
        kept += run
    return kept


def _lengths_fit(match: Match, rules: Rules) -> bool:
    lengths = Lengths(prose_of(match.source), prose_of(match.target), rules.source, rules.target)
    return lengths.are_alike(_LEEWAY)


def without_guesses(matches: list[Match], sure: Container[Match], rules: Rules) -> list[Match]:
    """Return the matches, with the prose left unpaired in each part that is out of step."""
    if all(match.is_paired and not _has_other_shape(match) for match in matches):
        return matches
    fits: list[_Fit] = ["sure" if match in sure else _fit(match, rules) for match in matches]
    guessed: set[int] = set()
    for part in _doubtful_parts(fits):
        if _is_out_of_step([fits[index] for index in part]):
            guessed.update(index for index in part if _may_be_a_guess(matches[index]))
    kept = []
    for index, match in enumerate(matches):
        # Between two good pairs, a block has only one possible counterpart.
        is_guess = index in guessed and not guessed.isdisjoint((index - 1, index + 1))
        kept += _unpaired(match) if is_guess else [match]
    return kept


def _may_be_a_guess(match: Match) -> bool:
    if not match.is_paired:
        return True
    source = match.source[0]
    return source.kind in PROSE_KINDS or is_other_code(source, match.target[0])


def _unpaired(match: Match) -> list[Match]:
    lost = [Match((block,), ()) for block in match.source]
    return lost + [Match((), (block,)) for block in match.target]


def _fit(match: Match, rules: Rules) -> _Fit:
    if not match.is_paired:
        return "unpaired"
    source = match.source[0]
    if source.text and source.text == match.target[0].text:
        return "sure"
    if source.kind not in PROSE_KINDS:
        return "other content" if is_other_code(source, match.target[0]) else "likely"
    expected = _markup(match.source)
    found = _markup(match.target)
    if len(expected & found) > _LEAST_SHARED * len(expected | found):
        return "sure"
    if _has_other_shape(match):
        return "other shape"
    if expected or found or not _lengths_fit(match, rules):
        return "other content"
    return "likely"


def _has_other_shape(match: Match) -> bool:
    source = match.source[0]
    target = match.target[0]
    if source.kind != target.kind or source.level != target.level:
        return True
    return source.kind == "item" and source.within != target.within


def _markup(blocks: tuple[Block, ...]) -> set[str]:
    """Return the keys of the spans. Of an address, the last part is enough to know it by."""
    return {span.key.rpartition("/")[2] for span in spans_of(blocks)}


def _doubtful_parts(fits: list[_Fit]) -> list[range]:
    """Return the runs of matches that start and end with a bad fit, and are never in step."""
    parts: list[range] = []
    is_in_step = True
    for index, fit in enumerate(fits):
        if fit == "sure":
            is_in_step = True
        elif fit != "likely":
            start = index
            if not is_in_step and index - parts[-1].stop <= _MOST_LIKELY_IN_A_ROW:
                start = parts.pop().start
            parts.append(range(start, index + 1))
            is_in_step = False
    return parts


def _is_out_of_step(fits: list[_Fit]) -> bool:
    """Say whether a part breaks in more ways than one mistake would explain."""
    breaks = [fit for fit, _ in groupby(fits) if fit != "likely"]
    if "unpaired" not in breaks:
        return len(breaks) >= _FEWEST_BREAKS and len(set(breaks)) > 1
    # Beside a gap, a pair that fits badly may as well belong to the gap.
    return len(breaks) >= _FEWEST_BREAKS or (len(set(breaks)) > 1 and "likely" not in fits)
