"""MyST Markdown: its blocks, its prose, and how two documents line up."""

import re
from collections.abc import Iterable
from typing import Literal

from transjury_scoring.myst.blocks import parse
from transjury_scoring.myst.inline import HOLE
from transjury_scoring.myst.model import Block, Span
from transjury_scoring.myst.pairing import Match, align, sentences
from transjury_scoring.myst.tex import math_key

__all__ = [
    "HOLE",
    "Block",
    "Match",
    "Span",
    "align",
    "excerpt",
    "features",
    "math_key",
    "parse",
    "prose",
    "prose_of",
    "sentences",
]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
Feature = Literal["math", "code", "directives", "roles"]


def features(text: str) -> tuple[Feature, ...]:
    blocks = parse(text)
    kinds = {block.kind for block in blocks} | {s.kind for block in blocks for s in block.spans}
    present: dict[Feature, bool] = {
        "math": "math" in kinds,
        "code": "code" in kinds,
        "directives": any(block.fence and block.name for block in blocks),
        "roles": "role" in kinds,
    }
    return tuple(feature for feature, found in present.items() if found)


def prose(text: str) -> str:
    """What a reader reads, a line a block: no math, code, addresses or markup."""
    return prose_of(parse(text))


def prose_of(blocks: Iterable[Block], hole: str = " ") -> str:
    lines = (" ".join(block.prose.replace(HOLE, hole).split()) for block in blocks)
    return "\n".join(filter(None, lines))


def excerpt(text: str, most: int = 80) -> str:
    """The start of a text, on one line, with control characters spelled out."""
    line = " ".join(text[: 20 * most].replace(HOLE, "…").split())
    line = _CONTROL.sub(lambda mark: ascii(mark[0])[1:-1], line)
    return line if len(line) <= most else line[: most - 1] + "…"
