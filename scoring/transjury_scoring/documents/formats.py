"""The table of document formats.

To add a format, write a file whose `read` function returns blocks, and add its row here.
A catalogue's `read` returns messages instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from transjury_scoring.documents import strings
from transjury_scoring.documents.blocks import Block
from transjury_scoring.documents.catalogues import Catalogue, gettext, json_strings, xliff
from transjury_scoring.documents.myst import reader as myst
from transjury_scoring.text import composed, with_plain_line_ends


@dataclass(frozen=True, kw_only=True)
class Format:
    """One row of the table of formats."""

    name: str
    suffixes: tuple[str, ...]  # in lower case, each with its dot
    read: Callable[[str], list[Block]]
    has_fences: bool = False  # whether lines such as ``` open and close its blocks


MYST = Format(
    name="MyST",
    suffixes=(".md", ".myst", ".markdown", ".mdx", ".qmd"),
    read=myst.read,
    has_fences=True,
)
STRING = Format(name="a catalogue's string", suffixes=(), read=strings.read)
FORMATS = [MYST]


@dataclass(frozen=True, kw_only=True)
class CatalogueFormat:
    """A row for a format that holds separate strings."""

    name: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes], Catalogue]  # such a file may name its own encoding
    is_bilingual: bool  # whether one file holds both the sources and their translations


CATALOGUE_FORMATS = [
    CatalogueFormat(name="gettext", suffixes=(".po", ".pot"), read=gettext.read, is_bilingual=True),
    CatalogueFormat(name="XLIFF", suffixes=(".xlf", ".xliff"), read=xliff.read, is_bilingual=True),
    CatalogueFormat(
        name="JSON", suffixes=(".json", ".arb"), read=json_strings.read, is_bilingual=False
    ),
]


def catalogue_format_of(path: str | PurePath) -> CatalogueFormat | None:
    """Return the catalogue format that a file's name stands for, or None."""
    suffix = PurePath(path).suffix.lower()
    for row in CATALOGUE_FORMATS:
        if suffix in row.suffixes:
            return row
    return None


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
