"""Documents: reading them into blocks, aligning two of them, their sentences and differences."""

from transjury_scoring.documents.alignment import align
from transjury_scoring.documents.blocks import Block, Match, Span
from transjury_scoring.documents.contents import features, features_of, prose, prose_of, spans_of
from transjury_scoring.documents.formats import (
    CATALOGUE_FORMATS,
    FORMATS,
    MYST,
    STRING,
    Format,
    catalogue_format_of,
    format_of,
    parse,
)
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

__all__ = [
    "CATALOGUE_FORMATS",
    "FORMATS",
    "HOLE",
    "MYST",
    "STRING",
    "Block",
    "Format",
    "Match",
    "Span",
    "align",
    "catalogue_format_of",
    "features",
    "features_of",
    "format_of",
    "math_key",
    "parse",
    "prose",
    "prose_of",
    "spans_of",
]
