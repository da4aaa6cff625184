"""Which blocks of a translation belong to which blocks of its source.

Code, math and directives that are equal on both sides are paired first. These pairs are the
anchors. The blocks between two anchors are then paired by the cheapest path.
"""

from collections import Counter
from collections.abc import Sequence

from transjury_scoring.documents.alignment_costs import JOINED, Traits, pairing_cost, prose_cost
from transjury_scoring.documents.alignment_path import MOST_JOINED, cheapest_matches
from transjury_scoring.documents.blocks import Block, Match
from transjury_scoring.documents.differences import stretches
from transjury_scoring.languages import Language

_FEW_LETTERS = 12
_NOTHING = Match((), ())


def align(
    source: Sequence[Block], target: Sequence[Block], source_lang: Language, target_lang: Language
) -> list[Match]:
    """Return matches in reading order. Every block of both documents is in exactly one."""
    if len(source) == len(target) == 1 and source[0].kind == target[0].kind:
        return [Match(tuple(source), tuple(target))]
    source_traits = [Traits(block, source_lang) for block in source]
    target_traits = [Traits(block, target_lang) for block in target]
    matches = _align_around_anchors(source_traits, target_traits, at_end=True, in_prose=False)
    traits = {one.block: one for one in source_traits + target_traits}
    return _join_across_formulas(matches, traits)


def _align_around_anchors(
    source: list[Traits], target: list[Traits], at_end: bool, in_prose: bool
) -> list[Match]:
    """Pair the anchors, and then the blocks between them. `in_prose` looks for prose anchors."""
    matches: list[Match] = []
    source_start = 0
    target_start = 0
    for i, j in _anchors(source, target, in_prose):
        matches += _align_between(source[source_start:i], target[target_start:j], False, in_prose)
        matches.append(Match((source[i].block,), (target[j].block,)))
        source_start = i + 1
        target_start = j + 1
    return matches + _align_between(source[source_start:], target[target_start:], at_end, in_prose)


def _align_between(
    source: list[Traits], target: list[Traits], at_end: bool, prose_was_anchored: bool
) -> list[Match]:
    """Pair the blocks between two anchors."""
    # A paragraph is a risky anchor, since its neighbour may have been joined to it. So paragraphs
    # are used only where too much is missing for the path to find its way.
    if not prose_was_anchored and abs(len(source) - len(target)) > MOST_JOINED:
        return _align_around_anchors(source, target, at_end, in_prose=True)
    return cheapest_matches(source, target, at_end)


def _anchors(source: list[Traits], target: list[Traits], in_prose: bool) -> list[tuple[int, int]]:
    """Return the positions of blocks that share a fingerprint, and stand in the same order."""
    source_counts = _count_fingerprints(source, in_prose)
    target_counts = _count_fingerprints(target, in_prose)
    shared = {key for key, count in source_counts.items() if target_counts[key] == count}
    source_places = [i for i, traits in enumerate(source) if traits.fingerprint in shared]
    target_places = [j for j, traits in enumerate(target) if traits.fingerprint in shared]
    source_keys = [source[i].fingerprint for i in source_places]
    target_keys = [target[j].fingerprint for j in target_places]
    anchors: list[tuple[int, int]] = []
    for stretch in stretches(source_keys, target_keys):
        if stretch.is_equal:
            anchors += zip(source_places[stretch.left], target_places[stretch.right], strict=True)
    if in_prose:
        return [(i, j) for i, j in anchors if _fit_closely(source[i], target[j])]
    return anchors


def _count_fingerprints(blocks: list[Traits], in_prose: bool) -> Counter[str]:
    counts = Counter(traits.fingerprint for traits in blocks if traits.is_prose == in_prose)
    del counts[""]  # prose with no markup
    return counts


def _fit_closely(source: Traits, target: Traits) -> bool:
    return source.sentences == target.sentences and pairing_cost([source], [target]) < 0


def _join_across_formulas(matches: list[Match], traits: dict[Block, Traits]) -> list[Match]:
    """Add each unpaired paragraph to the pair on the other side of a formula, if it fits there.

    Word order can put half of a sentence on the other side of a displayed formula.
    """
    for index, unpaired in enumerate(matches):
        if _kinds(unpaired) != ["paragraph"]:
            continue
        for step in (-1, 1):
            other = index + 2 * step
            if not 0 <= other < len(matches) or _kinds(matches[index + step]) != ["math", "math"]:
                continue
            joined = _joined(unpaired, matches[other], traits, comes_after=step < 0)
            if joined:
                matches[other] = joined
                matches[index] = _NOTHING
                break
    return [match for match in matches if match is not _NOTHING]


def _joined(
    unpaired: Match, pair: Match, traits: dict[Block, Traits], comes_after: bool
) -> Match | None:
    """Return a pair of paragraphs with the unpaired one added, or None if it does not belong."""
    if _kinds(pair) != ["paragraph", "paragraph"] or not pair.is_paired:
        return None
    if comes_after:
        joined = Match(pair.source + unpaired.source, pair.target + unpaired.target)
    else:
        joined = Match(unpaired.source + pair.source, unpaired.target + pair.target)
    if comes_after and unpaired.target and traits[unpaired.target[0]].size < _FEW_LETTERS:
        return joined  # a word or two that only ends the sentence
    if _cost(joined, traits) + JOINED < _cost(pair, traits):
        return joined
    return None


def _cost(match: Match, traits: dict[Block, Traits]) -> float:
    source = [traits[block] for block in match.source]
    target = [traits[block] for block in match.target]
    return prose_cost(source, target)


def _kinds(match: Match) -> list[str]:
    return [block.kind for block in match.source + match.target]
