"""A document as a flat list of blocks. Every format is read into these."""

import re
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
    "target",  # a label that references can point to
    "definition",  # of a link or footnote
    "html",
    "rule",
    "front_matter",
]
SpanKind = Literal[
    "math",
    "role",
    "code",
    "link",
    "image",
    "footnote",
    "substitution",
    "tag",
    "placeholder",
    "template",
]
PROSE_KINDS = frozenset({"paragraph", "item", "row", "heading"})
_MYST_OPENING = re.compile(r"[`~:]+\s*\{\s*[^\s.#]")


@dataclass(frozen=True, slots=True)
class Span:
    """A piece of inline markup, such as a formula or a link."""

    kind: SpanKind
    key: str  # what a translation must keep
    text: str  # how it was written


@dataclass(eq=False)
class Block:
    """A paragraph, heading, formula or other part of a document. Lines count from 1."""

    kind: BlockKind
    line: int
    last_line: int
    text: str = ""  # prose with its inline markup, or the body of a fenced block
    text_line: int = 0  # the line where `text` starts; 0 means the same as `line`
    prose: str = ""  # the words that a reader reads
    spans: tuple[Span, ...] = ()
    name: str = ""  # a directive's name, a target's label, or a heading's id
    argument: str = ""  # what follows the name on the opening line
    options: dict[str, str] = field(default_factory=dict)
    level: int = 0  # a heading's level, an item's depth, or a row's number of cells
    within: tuple[str, ...] = ()  # the lists, quotes and directives around it, outermost first
    fence: str = ""  # the marks that open it
    closing: str = ""  # the marks that close it
    head: str = ""  # its opening line and its options, as they were written

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def is_closed(self) -> bool:
        """Whether it ends with the kind of fence that opened it, or has no fence at all."""
        return self.closing[:1] == self.fence[:1]

    @property
    def has_code_fence(self) -> bool:
        """Whether it opens with backticks, tildes or colons, and not with `$$`."""
        return self.fence not in ("", "$$")

    @property
    def has_named_fence(self) -> bool:
        """Whether its opening line says more than a closing line would."""
        return bool(self.name or self.argument)

    @property
    def has_keyword(self) -> bool:
        """Whether it is an admonition of another dialect, such as `:::tip` or `!!! note`."""
        return self.kind == "directive" and not _MYST_OPENING.match(self.head)

    @property
    def has_mixed_fences(self) -> bool:
        """Whether it is a formula that is left open, or that has `$$` inside its fence."""
        return self.kind == "math" and (not self.is_closed or "$$" in self.text)

    def line_of_option(self, key: str) -> int:
        """Return the line of an option such as `label` or `figure.caption`."""
        name = key.rpartition(".")[2]
        for offset, line in enumerate(self.head.split("\n")):
            if line.lstrip(" :").startswith((f"{name}:", f"{name} =")):
                return self.line + offset
        return self.line

    def line_of(self, piece: str) -> int:
        """Return the line where a piece of the text first stands, or else its first line."""
        first_line = self.text_line or self.line
        position = max(self.text.find(piece), 0)
        return first_line + self.text.count("\n", 0, position)


@dataclass(frozen=True, slots=True)
class Match:
    """Blocks of a source, and the blocks that translate them.

    One side is empty for a block with no counterpart. Joined or split prose has several on a side.
    """

    source: tuple[Block, ...]
    target: tuple[Block, ...]

    @property
    def is_paired(self) -> bool:
        return bool(self.source and self.target)
