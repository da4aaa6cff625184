"""Grouping each paragraph with the formulas, code, lists and "where …" clauses that hang on it."""

from collections.abc import Iterator

from transjury_scoring.documents import Block, Match
from transjury_scoring.documents.sentences import ends_sentence, starts_sentence

FENCED_KINDS = ("code", "math", "directive")
_BODY_KINDS = ("paragraph", "item", "row", *FENCED_KINDS)


def block_groups(run: list[Match]) -> Iterator[list[Match]]:
    """Split a run of matches into the smallest groups that should not be taken apart."""
    group: list[Match] = []
    for match in run:
        if group and _starts_group(match, previous=group[-1].source[0]):
            yield group
            group = []
        group.append(match)
    yield group


def stands_alone(group: list[Match]) -> bool:
    """Say whether a group begins and ends like a whole text, and holds only body blocks."""
    blocks = [match.source[0] for match in group]
    first, last = blocks[0], blocks[-1]
    if first.within or group[0].target[0].within:
        return False
    if any(block.kind not in _BODY_KINDS or _is_half_of_a_pair(block) for block in blocks):
        return False
    opens_with_sentence = bool(first.prose) and starts_sentence(first.text)
    if first.kind != "directive" and not opens_with_sentence:
        return False
    return last.kind != "paragraph" or bool(last.within) or ends_sentence(last.text)


def _starts_group(match: Match, previous: Block) -> bool:
    block = match.source[0]
    if block.within or match.target[0].within:
        return False
    if previous.kind not in _BODY_KINDS:
        return True
    if block.kind == "paragraph":
        return starts_sentence(block.text)
    return block.kind not in _BODY_KINDS or _is_half_of_a_pair(block)


def _is_half_of_a_pair(block: Block) -> bool:
    """Say whether a block is a directive like {exercise-start}, which is broken on its own."""
    return block.name.endswith(("-start", "-end"))
