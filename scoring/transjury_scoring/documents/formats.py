"""The table of document formats.

To add a format, write a file whose `read` function returns blocks, and add its row here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from transjury_scoring.documents import strings
from transjury_scoring.documents.blocks import Block
from transjury_scoring.documents.myst import reader as myst
from transjury_scoring.text import composed, with_plain_line_ends


@dataclass(frozen=True, kw_only=True)
class Format:
    """One row of the table of formats."""

    name: str
    suffixes: tuple[str, ...]  # in lower case, each with its dot
    read: Callable[[str], list[Block]]
    has_fences: bool = False  # whether lines such as ``` open and close its blocks


MYST = Format(name="MyST", suffixes=(".md", ".myst", ".markdown"), read=myst.read, has_fences=True)
STRING = Format(name="a catalogue's string", suffixes=(), read=strings.read)
FORMATS = [MYST]


def format_of(path: str | PurePath) -> Format | None:
    """Return the format that a file's name stands for, or None if no row has its suffix."""
    suffix = PurePath(path).suffix.lower()
    for row in FORMATS:
        if suffix in row.suffixes:
            return row
    return None


def parse(text: str, text_format: Format = MYST, *, lines_before: int = 0) -> list[Block]:
    """Return the blocks of a text, in reading order.

    Give `lines_before` for a text that was cut from a file, so that its blocks keep their lines.
    """
    # No reader has to deal with a byte order mark, a carriage return or a decomposed accent.
    plain = with_plain_line_ends(composed(text).lstrip("\ufeff"))
    blocks = text_format.read(plain)
    if lines_before:
        for block in blocks:
            block.line += lines_before
            block.last_line += lines_before
            if block.text_line:
                block.text_line += lines_before
    return blocks
