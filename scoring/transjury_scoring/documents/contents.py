"""What a document holds: its prose, and its kinds of markup."""

from collections.abc import Iterable, Iterator
from typing import Literal

from transjury_scoring.documents.blocks import Block, Span
from transjury_scoring.documents.formats import parse
from transjury_scoring.text import HOLE

Feature = Literal["math", "code", "directives", "roles"]


def features(text: str) -> tuple[Feature, ...]:
    """Return the kinds of markup in a text that a translation could break."""
    return features_of(parse(text))


def features_of(blocks: list[Block]) -> tuple[Feature, ...]:
    """Return the kinds of markup in these blocks."""
    kinds: set[str] = set()
    for block in blocks:
        kinds.add(block.kind)
        kinds.update(span.kind for span in block.spans)
    present: dict[Feature, bool] = {
        "math": "math" in kinds,
        "code": "code" in kinds,
        "directives": any(block.fence and block.name for block in blocks),
        "roles": "role" in kinds,
    }
    return tuple(feature for feature in present if present[feature])


def prose(text: str) -> str:
    """Return what a reader reads, one line for each block: no math, code, addresses or markup."""
    return prose_of(parse(text))


def prose_of(blocks: Iterable[Block], hole: str = " ") -> str:
    """Return the prose of these blocks. `hole` stands where math, code or a role was."""
    lines = []
    for block in blocks:
        words = block.prose.replace(HOLE, hole).split()
        if words:
            lines.append(" ".join(words))
    return "\n".join(lines)


def spans_of(blocks: Iterable[Block]) -> Iterator[Span]:
    """Yield the inline markup of these blocks, in reading order."""
    for block in blocks:
        yield from block.spans
