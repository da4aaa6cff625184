"""The blocks within one section that can be trusted to translate each other."""

from collections.abc import Iterator

from transjury.dataset.seeding.similarity import Similarity
from transjury_scoring.documents import Match

# The points of `Similarity.score` by which a run of blocks must lead its shifted pairing.
# It is high because a single block too often fits by chance.
_DECISIVE_LEAD = 6.0


def trusted_runs(
    matches: list[Match], similarity: Similarity, *, needs_clues: bool
) -> Iterator[list[Match]]:
    """Yield each run of consecutive matches that are not in doubt.

    With `needs_clues`, prose that is paired by length and position alone is in doubt.
    """
    maybe_shifted: set[int] = set()
    for index, match in enumerate(matches):
        if len(match.source) != len(match.target):
            maybe_shifted.update(_maybe_shifted(matches, index, -1, similarity))
            maybe_shifted.update(_maybe_shifted(matches, index, 1, similarity))

    run: list[Match] = []
    for index, match in enumerate(matches):
        is_trusted = similarity.agrees(match) and index not in maybe_shifted
        if is_trusted and needs_clues:
            is_trusted = _is_confirmed(matches, index, similarity)
        if is_trusted:
            run.append(match)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _maybe_shifted(
    matches: list[Match], gap_index: int, step: int, similarity: Similarity
) -> Iterator[int]:
    """Yield the matches beside a gap that may each be off by one block.

    A gap is a block that was added, dropped or joined. The walk goes away from it by `step`, until
    it meets an anchor, or the blocks so far fit far better as they are than shifted.
    """
    gap = matches[gap_index]
    source_has_extra = len(gap.source) > len(gap.target)
    nearest = -1 if step > 0 else 0
    lead = 0.0
    index = gap_index + step
    while lead < _DECISIVE_LEAD and 0 <= index < len(matches):
        match = matches[index]
        if not _is_unanchored_prose(match, similarity):
            return
        previous = matches[index - step]
        if source_has_extra:
            shifted = Match((previous.source[nearest],), match.target)
        else:
            shifted = Match(match.source, (previous.target[nearest],))
        lead += similarity.score(match) - similarity.score(shifted)
        yield index
        index += step


def _is_confirmed(matches: list[Match], index: int, similarity: Similarity) -> bool:
    """Say whether a match has a clue of its own, or stands beside code or an anchor."""
    match = matches[index]
    if not _is_unanchored_prose(match, similarity) or similarity.has_clue(match):
        return True
    for beside in (index - 1, index + 1):
        if not 0 <= beside < len(matches):
            continue
        neighbour = matches[beside]
        is_code = similarity.agrees(neighbour) and neighbour.source[0].kind == "code"
        if is_code or similarity.is_anchor(neighbour):
            return True
    return False


def _is_unanchored_prose(match: Match, similarity: Similarity) -> bool:
    if len(match.source) != len(match.target) or match.source[0].kind == "heading":
        return False
    return bool(match.source[0].prose) and not similarity.is_anchor(match)
