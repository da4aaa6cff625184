"""Documents: reading them into blocks, aligning two of them, their sentences and differences."""

from transjury_scoring.documents.alignment import Match, align
from transjury_scoring.documents.blocks import Block, Span
from transjury_scoring.documents.contents import features, prose, prose_of
from transjury_scoring.documents.myst.reader import parse
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

__all__ = [
    "HOLE",
    "Block",
    "Match",
    "Span",
    "align",
    "features",
    "math_key",
    "parse",
    "prose",
    "prose_of",
]
