"""Dividing a document that is too long for one call, and joining the translations of its parts.

A part is halved again and again, and where it is halved depends on its text alone. So a run with
another reply limit meets the same parts, and finds those that were paid for.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from transjury.analysis.call_costs import BATCH_DISCOUNT
from transjury.records.entries import Entry
from transjury.records.outputs import Output
from transjury_scoring.documents import MYST, Block, Format, format_of, parse

# A shorter part gives a model too little to go on.
_SHORTEST_PART = 500
_LINE_END = re.compile(r"\r\n|\r|\n")
# Headings rank by their level, from 1 to 6. These places are worse.
_RANK_OF_A_BLOCK = 10
_RANK_OF_A_LIST_ITEM = 11
_FROM_BEST_TO_WORST = ("ok", "truncated", "refused")

Number = TypeVar("Number", int, float)


class Part(NamedTuple):
    """The characters of a source from `start` up to `end`."""

    start: int
    end: int

    def of(self, source: str) -> str:
        """Return this part's text, without the blank lines that lead to the next part."""
        if self.end == len(source):
            return source[self.start :]
        return source[self.start : self.end].rstrip()

    def holds(self, other: "Part") -> bool:
        return self != other and self.start <= other.start and other.end <= self.end


class _Boundary(NamedTuple):
    position: int
    rank: int


def halves(entry: Entry, part: Part) -> tuple[Part, Part] | None:
    """Divide a part of a document in two, or return None if it has no place for that.

    It is divided at a heading if it has one, and otherwise between two blocks. A place in its
    middle half comes first, then a higher heading, and then the nearer to the middle.
    """
    length = part.end - part.start
    middle = part.start + length / 2

    def order(boundary: _Boundary) -> tuple[bool, bool, int, float]:
        distance = abs(boundary.position - middle)
        return boundary.rank >= _RANK_OF_A_BLOCK, distance > length / 4, boundary.rank, distance

    first = part.start + _SHORTEST_PART
    last = part.end - _SHORTEST_PART
    boundaries = _boundaries(entry.source, format_of(entry.path) or MYST)
    inside = [boundary for boundary in boundaries if first <= boundary.position <= last]
    if not inside:
        return None
    position = min(inside, key=order).position
    return Part(part.start, position), Part(position, part.end)


def join(blank: Output, source: str, translated: Sequence[tuple[Part, Output]]) -> Output:
    """Fill a document's blank output from those of all its parts. It is `ok` only if they are."""
    text = ""
    for part, output in translated:
        between = source[part.start + len(part.of(source)) : part.end]
        text += output.text + "\n" * len(_LINE_END.findall(between))

    outputs = [output for _, output in translated]
    worst = max(outputs, key=lambda output: _FROM_BEST_TO_WORST.index(output.status))
    all_batched = all(output.batched for output in outputs)
    if not all_batched:
        outputs = [_at_direct_price(output) for output in outputs]
    cache_write_cost = sum(output.cache_write_cost or 0 for output in outputs)
    return replace(
        blank,
        text=text,
        status=worst.status,
        input_tokens=_total([output.input_tokens for output in outputs]),
        output_tokens=_total([output.output_tokens for output in outputs]),
        cost=_total([output.cost for output in outputs]),
        cache_write_cost=round(cache_write_cost, 9) or None,
        latency_ms=max(output.latency_ms or 0 for output in outputs) or None,
        batched=True if all_batched else None,
    )


@lru_cache(maxsize=16)
def _boundaries(source: str, text_format: Format) -> list[_Boundary]:
    """Return the places where a document can be divided. None is inside a fence or a table."""
    line_starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(source))]
    boundaries = []
    start = 0
    for before, block in pairwise(parse(source, text_format)):
        if before.kind != "target":  # a label stays with the block that it names
            start = line_starts[block.line - 1]
        rank = _rank(before, block)
        if rank is not None:
            boundaries.append(_Boundary(start, rank))
    return boundaries


def _rank(before: Block, block: Block) -> int | None:
    """Say how good a place the start of a block is, lower being better. None is no place."""
    if block.kind == "item" and len(block.within) == 1:
        return _RANK_OF_A_LIST_ITEM
    if block.within or block.kind == "target" or before.kind == block.kind == "row":
        return None
    return block.level if block.kind == "heading" else _RANK_OF_A_BLOCK


def _at_direct_price(output: Output) -> Output:
    """Price a part as a direct call, because an output cannot be only partly batched."""
    if not output.batched or output.cost is None:
        return output
    cache_write_cost = (output.cache_write_cost or 0) * BATCH_DISCOUNT
    return replace(output, cost=output.cost * BATCH_DISCOUNT, cache_write_cost=cache_write_cost)


def _total(amounts: Sequence[Number | None]) -> Number | None:
    """Add up amounts. The total is unknown if any of them is."""
    known = [amount for amount in amounts if amount is not None]
    return round(sum(known), 9) if len(known) == len(amounts) else None
