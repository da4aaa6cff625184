"""A MyST document as a flat list of blocks."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

BlockKind = Literal[
    "paragraph",
    "item",  # the first paragraph of a list item
    "row",  # of a table
    "heading",
    "directive",  # its opening; the blocks of a MyST body follow it
    "code",
    "math",
    "target",
    "definition",  # of a link or footnote
    "html",
    "rule",
    "front_matter",
]
SpanKind = Literal["math", "role", "code", "link", "image", "footnote", "substitution", "tag"]
PROSE_KINDS = frozenset({"paragraph", "item", "row", "heading"})


@dataclass(frozen=True, slots=True)
class Span:
    """Inline markup. `key` is what a translation must keep; `text` is how it was written."""

    kind: SpanKind
    key: str
    text: str


@dataclass(eq=False)
class Block:
    """Lines count from 1, and `last_line` is the block's own.

    `text` is inline source for prose and the body for anything fenced, which starts on
    `text_line`. `name` is a directive's, or a target's label. `level` is a heading's level, an
    item's depth or a row's number of cells. `within` names the containers, outermost first.
    """

    kind: BlockKind
    line: int
    last_line: int
    text: str = ""
    text_line: int = 0
    prose: str = ""
    spans: tuple[Span, ...] = ()
    name: str = ""
    argument: str = ""
    options: dict[str, str] = field(default_factory=dict)
    level: int = 0
    within: tuple[str, ...] = ()
    fence: str = ""
    closing: str = ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def is_closed(self) -> bool:
        return self.closing[:1] == self.fence[:1]

    def line_of(self, piece: str) -> int:
        return (self.text_line or self.line) + self.text.count(
            "\n", 0, max(self.text.find(piece), 0)
        )
