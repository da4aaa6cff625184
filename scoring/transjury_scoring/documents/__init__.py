"""Documents: reading them into blocks, aligning two of them, their sentences and differences."""

from transjury_scoring.documents.alignment import align
from transjury_scoring.documents.blocks import Block, Match, Span
from transjury_scoring.documents.contents import features, prose, prose_of
from transjury_scoring.documents.formats import FORMATS, MYST, STRING, Format, format_of, parse
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

__all__ = [
    "FORMATS",
    "HOLE",
    "MYST",
    "STRING",
    "Block",
    "Format",
    "Match",
    "Span",
    "align",
    "features",
    "format_of",
    "math_key",
    "parse",
    "prose",
    "prose_of",
]
