"""Aligning two documents when one of them lacks whole sections.

Block by block, one short paragraph looks much like another, so the edges of a lost section are
easily misplaced. Whole sections differ far more. So they are compared first, and those with no
counterpart are set aside before the blocks are aligned.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log

from transjury_scoring.documents.alignment import align
from transjury_scoring.documents.alignment_costs import Traits, length_cost
from transjury_scoring.documents.blocks import Block, Match
from transjury_scoring.languages import Language

# Costs are on the scale of `alignment_costs.py`.
_UNPAIRED = 4.0
_JOINED = 4.5  # a heading was lost or added, but not the text under it
_OTHER_LEVEL = 2.0
_MOST_FOR_CLUES = 6.0
# Each way to go on: how many sections it takes from the source and from the translation.
_STEPS = ((1, 1), (1, 0), (0, 1), (2, 1), (1, 2))
_MOST_COMPARISONS = 100_000  # beyond this, blocks alone decide
_SPARE_BLOCKS = 2


@dataclass(frozen=True)
class _Section:
    """A heading and the blocks under it. `clues` are the markup, code and numbers in them."""

    blocks: tuple[Block, ...]
    size: float
    clues: Counter[str]

    def __add__(self, other: "_Section") -> "_Section":
        blocks = self.blocks + other.blocks
        return _Section(blocks, self.size + other.size, self.clues + other.clues)


def align_by_section(
    source: Sequence[Block], target: Sequence[Block], source_lang: Language, target_lang: Language
) -> list[Match]:
    """Return matches as `align` does, but leave out the sections that only one document has."""
    matches = align(source, target, source_lang, target_lang)
    if all(map(_keeps_headings, matches)):
        return matches
    ours = _sections(source, source_lang)
    theirs = _sections(target, target_lang)
    if len(ours) * len(theirs) > _MOST_COMPARISONS:
        return matches
    by_section = []
    for source_blocks, target_blocks in _paired_sections(ours, theirs):
        by_section += align(source_blocks, target_blocks, source_lang, target_lang)

    # Headings mislead if the translation lost many of them. Then much of it finds no source.
    if _count_paired(by_section) < _count_paired(matches) - _SPARE_BLOCKS:
        return matches
    return by_section


def _keeps_headings(match: Match) -> bool:
    in_source = sum(map(starts_section, match.source))
    return in_source == sum(map(starts_section, match.target))


def starts_section(block: Block) -> bool:
    """Say whether a block is a heading that stands in no list, quote or directive."""
    return block.kind == "heading" and not block.within


def _count_paired(matches: list[Match]) -> int:
    return sum(match.is_paired for match in matches)


def _sections(blocks: Sequence[Block], language: Language) -> list[_Section]:
    groups: list[list[Block]] = [[]]
    for block in blocks:
        if starts_section(block):
            groups.append([])
        groups[-1].append(block)

    sections = []
    for group in groups:
        size = 0.0
        clues: Counter[str] = Counter()
        for block in group:
            traits = Traits(block, language)
            size += traits.size
            if traits.is_prose:
                clues.update(traits.markup)
                clues.update(word for word in traits.words if word.isdigit())
            else:
                clues.update([f"{block.kind} {block.name}", traits.fingerprint])
        sections.append(_Section(tuple(group), size, clues))
    return sections


def _paired_sections(
    source: list[_Section], target: list[_Section]
) -> list[tuple[tuple[Block, ...], tuple[Block, ...]]]:
    """Return the blocks of the sections that belong together, without those that stand alone."""
    source_runs = _runs_ending_at(source)
    target_runs = _runs_ending_at(target)
    # `best[i, j]` is the least cost of i source and j target sections, and its last step.
    best = {(0, 0): (0.0, 0, 0)}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            for ours, theirs in _STEPS:
                before = best.get((i - ours, j - theirs))
                if before is None:
                    continue
                cost = before[0] + _JOINED * (ours + theirs == 3)
                if ours and theirs:
                    cost += _cost(source_runs[i, ours], target_runs[j, theirs])
                else:
                    cost += _UNPAIRED
                best[i, j] = min(best.get((i, j), (inf, 0, 0)), (cost, ours, theirs))

    pairs = []
    i, j = len(source), len(target)
    while i or j:
        _, ours, theirs = best[i, j]
        if ours and theirs:
            pairs.append((source_runs[i, ours].blocks, target_runs[j, theirs].blocks))
        i -= ours
        j -= theirs
    return pairs[::-1]


def _runs_ending_at(sections: list[_Section]) -> dict[tuple[int, int], _Section]:
    """Return each section and each two neighbours, by where they end and how many they are."""
    runs = {}
    for end, section in enumerate(sections, 1):
        runs[end, 1] = section
        if end > 1:
            runs[end, 2] = sections[end - 2] + section
    return runs


def _cost(source: _Section, target: _Section) -> float:
    """Return how unlike two sections are. Shared clues make it negative."""
    cost = length_cost(source.size, target.size)
    ours, theirs = len(source.blocks), len(target.blocks)
    cost += 3 * abs(log((ours + 2) / (theirs + 2))) + min(abs(ours - theirs) / 2, 2)
    if ours and theirs and source.blocks[0].level != target.blocks[0].level:
        cost += _OTHER_LEVEL

    clues = source.clues.total() + target.clues.total()
    if clues:
        shared = 2 * (source.clues & target.clues).total() / clues
        cost += min(clues, _MOST_FOR_CLUES) * (1 - 2 * shared)
    return cost
