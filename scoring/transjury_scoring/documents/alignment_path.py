"""The cheapest way to pair two lists of blocks, in order.

This is the dynamic programme of Gale and Church's sentence aligner (1993). It searches only near
the best path so far, so that time grows with the length of a document and not with its square.
"""

from collections.abc import Iterator
from math import inf

from transjury_scoring.documents.alignment_costs import (
    UNPAIRED,
    UNPAIRED_AT_END,
    Traits,
    is_worth_pairing,
    pairing_cost,
)
from transjury_scoring.documents.blocks import Match

MOST_JOINED = 5  # blocks that can be the counterpart of a single one
_WINDOW = 20  # a path this many blocks from the best one is given up
_BEAM = 20.0  # and so is a path that costs this much more

# The cost of a whole path, and how many source and target blocks its last match takes.
Step = tuple[float, int, int]
# `table[i][j]` is the last step of the best path through i source and j target blocks.
BestSteps = list[dict[int, Step]]


def cheapest_matches(source: list[Traits], target: list[Traits], at_end: bool) -> list[Match]:
    """Return the matches that cost least in all. `at_end` says that both documents end here."""
    if _pair_one_to_one(source, target):
        return [Match((a.block,), (b.block,)) for a, b in zip(source, target, strict=True)]
    table = _fill_table(source, target, at_end)
    matches = []
    i = len(source)
    j = len(target)
    while i or j:
        _, source_count, target_count = table[i][j]
        source_blocks = tuple(traits.block for traits in source[i - source_count : i])
        target_blocks = tuple(traits.block for traits in target[j - target_count : j])
        matches.append(Match(source_blocks, target_blocks))
        i -= source_count
        j -= target_count
    matches.reverse()
    return matches


def _pair_one_to_one(source: list[Traits], target: list[Traits]) -> bool:
    """Say whether each block fits the one at its own position, so that no search is needed."""
    if len(source) != len(target):
        return False
    return all(is_worth_pairing(a, b) for a, b in zip(source, target, strict=True))


def _fill_table(source: list[Traits], target: list[Traits], at_end: bool) -> BestSteps:
    table: BestSteps = []
    first = 0
    last = 0
    for i in range(len(source) + 1):
        row: dict[int, Step] = {}
        table.append(row)
        # The last row must reach the end of the target.
        last = len(target) if i == len(source) else min(len(target), last + MOST_JOINED)
        for j in range(first, last + 1):
            if i == 0 and j == 0:
                row[j] = (0.0, 0, 0)
            else:
                row[j] = min(_steps_to(table, source, target, j, at_end), default=(inf, 0, 0))
        first, last = _columns_to_follow(row)
    return table


def _columns_to_follow(row: dict[int, Step]) -> tuple[int, int]:
    """Return the first and last column of a row whose path may still turn out to be the best."""
    best = min(row, key=row.__getitem__)
    most_cost = row[best][0] + _BEAM
    columns = [j for j in row if row[j][0] < most_cost and abs(j - best) <= _WINDOW]
    return columns[0], columns[-1]


def _steps_to(
    table: BestSteps, source: list[Traits], target: list[Traits], j: int, at_end: bool
) -> Iterator[Step]:
    """Yield every way to reach column `j` of the table's last row."""
    i = len(table) - 1
    if j - 1 in table[i]:
        yield table[i][j - 1][0] + UNPAIRED, 0, 1
    if i == 0:
        return
    if j in table[i - 1]:
        is_cut_off = at_end and j == len(target)
        yield table[i - 1][j][0] + (UNPAIRED_AT_END if is_cut_off else UNPAIRED), 1, 0
    if j == 0:
        return
    for source_count, target_count in _match_sizes(source, i, target, j):
        before = table[i - source_count].get(j - target_count)
        if before:
            cost = pairing_cost(source[i - source_count : i], target[j - target_count : j])
            yield before[0] + cost, source_count, target_count


def _match_sizes(
    source: list[Traits], i: int, target: list[Traits], j: int
) -> list[tuple[int, int]]:
    """Return how many source and target blocks a match that ends at `i` and `j` could take."""
    sizes = [(1, 1)]
    if source[i - 1].is_prose and target[j - 1].is_prose:
        for count in _joinable_counts(source, i, target[j - 1]):
            sizes.append((count, 1))
        for count in _joinable_counts(target, j, source[i - 1]):
            sizes.append((1, count))
    return sizes


def _joinable_counts(blocks: list[Traits], end: int, counterpart: Traits) -> Iterator[int]:
    """Yield each number of blocks before `end` that could together match one counterpart."""
    most_size = 1.4 * counterpart.size + 10
    size = blocks[end - 1].size
    for count in range(2, min(MOST_JOINED, end) + 1):
        first = blocks[end - count]
        second = blocks[end - count + 1]
        size += first.size
        if first.block.kind not in ("paragraph", "item") or second.block.kind != "paragraph":
            return
        if size > most_size:
            return
        yield count
