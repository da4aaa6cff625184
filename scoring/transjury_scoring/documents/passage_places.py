"""Finding the lines of a translation that belong to each passage of its source."""

from collections import defaultdict
from collections.abc import Sequence

from transjury_scoring.documents.blocks import PROSE_KINDS, Block, Match
from transjury_scoring.documents.passages import Passage, directives_around, has_words

# A first and a last line, counted from 1.
Lines = tuple[int, int]
LOST: Lines = (0, 0)


def place_passages(passages: Sequence[Passage], matches: Sequence[Match]) -> list[Lines | None]:
    """Return the lines of the translation for each passage.

    A passage that the translation lacks is `LOST`. It is None if the translation joined it to
    another passage, so that it cannot be shown alone.
    """
    number_of: dict[Block, int] = {}
    for number, passage in enumerate(passages):
        number_of.update(dict.fromkeys(passage.blocks, number))

    paired: dict[int, list[int]] = defaultdict(list)  # positions in `matches`, by passage
    joined: set[int] = set()
    aligned: set[Block] = set()  # every block of the source, but for those of a lost section
    for position, match in enumerate(matches):
        aligned.update(match.source)
        if not match.is_paired:
            continue
        numbers = {number_of[block] for block in match.source if block in number_of}
        for number in numbers:
            paired[number].append(position)
        if len(numbers) > 1:
            joined |= numbers

    places: list[Lines | None] = []
    for number, passage in enumerate(passages):
        positions = paired[number]
        if number in joined:
            places.append(None)
        elif _is_mostly_outside(passage, aligned):
            places.append(LOST)
        elif any(_has_translated_words(matches[position]) for position in positions):
            places.append(_lines(matches, positions[0], positions[-1]))
        else:
            places.append(LOST)
    return places


def _is_mostly_outside(passage: Passage, blocks: set[Block]) -> bool:
    """Say whether less than half of a passage's prose is in these blocks."""
    inside = sum(len(block.prose) for block in passage.blocks if block in blocks)
    return 2 * inside < sum(len(block.prose) for block in passage.blocks)


def _has_translated_words(match: Match) -> bool:
    return any(map(has_words, match.source))


def _lines(matches: Sequence[Match], first: int, last: int) -> Lines:
    """Return the lines of the translation from one match to another, with any prose added there."""
    while last + 1 < len(matches) and _is_added_beside(matches[last + 1], matches[last]):
        last += 1
    start = first
    while start > 0 and _is_added_beside(matches[start - 1], matches[start]):
        start -= 1
    # Prose that was added between two passages goes with the earlier one.
    if start == 0 or not any(map(has_words, matches[start - 1].target)):
        first = start

    blocks: list[Block] = []
    for match in matches[first : last + 1]:
        blocks += match.target
    first_line = min(block.line for block in blocks)
    last_line = max(block.last_line for block in blocks)
    # A directive that was left open reaches over all that follows it.
    for position in range(last + 1, len(matches)):
        following = matches[position]
        if following.is_paired:
            last_line = min(last_line, following.target[0].line - 1)
            break
    return first_line, max(first_line, last_line)


def _is_added_beside(match: Match, neighbour: Match) -> bool:
    """Say whether a match is prose that only the translation has, within the same section."""
    if match.source:
        return False
    added = match.target[0]
    if added.kind not in PROSE_KINDS or added.kind == "heading":
        return False
    return directives_around(added) == directives_around(neighbour.target[-1])
