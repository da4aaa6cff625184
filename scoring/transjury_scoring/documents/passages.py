"""Cutting a document into passages that a person can read and judge in a minute.

Only the source is cut, so every translation is divided at the same places. A heading always
starts a passage, so a change in one section leaves the passages of the others as they were.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from transjury_scoring.documents.blocks import Block

PASSAGE_LENGTH = 1_200  # characters, with their markup
# A sentence that runs through a formula, a table or a short directive stays whole up to here.
_LONGEST_UNIT = 1_500
_LONGEST_CODE = 200  # longer code ends a passage, because voters judge the prose
_NEVER_SHOWN = ("front_matter", "rule")


@dataclass(frozen=True)
class Passage:
    """Blocks that follow each other in a source, and the heading that they stand under."""

    blocks: tuple[Block, ...]
    heading: str

    @property
    def line(self) -> int:
        return self.blocks[0].line

    @property
    def last_line(self) -> int:
        return max(block.last_line for block in self.blocks)


def cut_passages(text: str, blocks: Sequence[Block]) -> list[Passage]:
    """Return the passages that have words to translate. `blocks` are those of `text`."""
    ruler = _Ruler(text)
    groups: list[list[Block]] = []
    for run in _runs(blocks, ruler):
        groups += _fill(_units(run, ruler), ruler)

    passages = []
    headings: list[Block] = []  # of the sections that are open, outermost first
    for group in groups:
        own_headings = [block for block in group if block.kind == "heading"]
        if own_headings and own_headings[0] is group[0]:
            headings = _outside(group[0], headings)
        if any(map(has_words, group)):
            passages.append(Passage(tuple(group), headings[-1].text if headings else ""))
        for heading in own_headings:
            headings = [*_outside(heading, headings), heading]
    return passages


def passages_at(lines: Sequence[tuple[int, int]], blocks: Sequence[Block]) -> list[Passage]:
    """Return the passages that have these first and last lines. Their headings are left empty."""
    starts = [block.line for block in blocks]
    passages = []
    for first, last in lines:
        inside = blocks[bisect_left(starts, first) : bisect_right(starts, last)]
        passages.append(Passage(tuple(inside), ""))
    return passages


def _outside(heading: Block, open_headings: list[Block]) -> list[Block]:
    """Return the headings whose sections go on after this heading."""
    return [other for other in open_headings if other.level < heading.level]


def has_words(block: Block) -> bool:
    """Say whether a block has anything to translate outside its code and formulas."""
    return any(character.isalpha() for character in block.prose)


def directives_around(block: Block) -> tuple[str, ...]:
    return tuple(name for name in block.within if name.startswith("{"))


class _Ruler:
    """Measures blocks by the lines that they take in their text."""

    def __init__(self, text: str) -> None:
        lengths = (len(line) + 1 for line in text.split("\n"))
        self._line_ends = [0, *accumulate(lengths)]

    def length(self, first: Block, last: Block) -> int:
        last_line = min(max(first.last_line, last.last_line), len(self._line_ends) - 1)
        return self._line_ends[last_line] - self._line_ends[first.line - 1]


# A block that is never divided, followed by the blocks inside it.
_Part = list[Block]


def _runs(blocks: Sequence[Block], ruler: _Ruler) -> Iterator[list[_Part]]:
    """Yield the stretches of a document that no passage may reach beyond."""
    run: list[_Part] = []
    for part in _parts(blocks, ruler):
        first = part[0]
        is_shown = _is_shown(part, ruler)
        if run and (not is_shown or _starts_run(first, run[-1][0])):
            yield run
            run = []
        if is_shown:
            run.append(part)
    if run:
        yield run


def _parts(blocks: Sequence[Block], ruler: _Ruler) -> list[_Part]:
    """Group each short directive with its content. A long one's content stands by itself."""
    parts: list[_Part] = []
    for block in blocks:
        outer = parts[-1][0] if parts else None
        is_inside = outer is not None and block.line <= outer.last_line
        if outer and is_inside and ruler.length(outer, outer) <= _LONGEST_UNIT:
            parts[-1].append(block)
        else:
            parts.append([block])
    return parts


def _is_shown(part: _Part, ruler: _Ruler) -> bool:
    first = part[0]
    length = ruler.length(first, first)
    if first.kind in _NEVER_SHOWN:
        return False
    if first.kind in ("directive", "math") and length > _LONGEST_UNIT:
        return False
    if first.kind == "math" or any(map(has_words, part)):
        return True
    # A directive with no words may open or close a region, as `{exercise-start}` does.
    return first.kind != "directive" and length <= _LONGEST_CODE


def _starts_run(block: Block, before: Block) -> bool:
    if directives_around(block) != directives_around(before):
        return True
    return block.kind == "heading" and before.kind != "heading"


def _units(run: list[_Part], ruler: _Ruler) -> list[list[_Part]]:
    """Join the parts between which a cut would mislead a reader."""
    units: list[list[_Part]] = []
    for part in run:
        if units and _belongs_after(part[0], units[-1][-1][0]):
            is_short = ruler.length(units[-1][0][0], part[0]) <= _LONGEST_UNIT
            if is_short:
                units[-1].append(part)
                continue
        units.append([part])
    return units


def _belongs_after(block: Block, before: Block) -> bool:
    if before.kind == "heading" or block.kind == "math":
        return True
    if block.kind == "row" and before.kind == "row":
        return True
    if block.kind == "item":
        return True  # a list stays with the words that lead into it
    # Another language may put the rest of a sentence before its formula.
    return before.kind == "math" and block.kind == "paragraph" and not block.text[:1].isupper()


def _fill(units: list[list[_Part]], ruler: _Ruler) -> list[list[Block]]:
    """Fill passages with whole units, in order."""
    groups: list[list[_Part]] = []
    for unit in units:
        if groups and ruler.length(groups[-1][0][0], unit[-1][0]) <= PASSAGE_LENGTH:
            groups[-1] += unit
        else:
            groups.append(list(unit))
    return [_trimmed(group) for group in groups]


def _trimmed(parts: list[_Part]) -> list[Block]:
    """Return the blocks of these parts, without the code and labels at either end."""
    kept = []
    for index, part in enumerate(parts):
        if part[0].kind == "math" or any(map(has_words, part)):
            kept.append(index)
    blocks: list[Block] = []
    if kept:
        for part in parts[kept[0] : kept[-1] + 1]:
            blocks += part
    return blocks
