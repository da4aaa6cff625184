"""The sentences of a block that could become entries, and texts that nearly repeat another."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from transjury.records.entry_types import TYPE_RULES
from transjury_scoring.documents import Block
from transjury_scoring.documents.sentences import join_lines, split_sentences
from transjury_scoring.languages import Language

_FEWEST_LETTERS = 40
_MOST_LETTERS = 260
_NEAR_DUPLICATE_PERCENT = 85  # of characters in common


def split(block: Block, lang: Language) -> list[str]:
    """Return the block's sentences, each on one line. A block too long for an entry gives none."""
    if len(block.text) > TYPE_RULES["paragraph"].max_length:
        return []
    return split_sentences(join_lines(block.text, lang))


def has_good_length(prose: str, lang: Language) -> bool:
    """Say whether prose is long enough to say something, and short enough to judge at a glance."""
    return _FEWEST_LETTERS <= lang.size(prose) <= _MOST_LETTERS


def is_near_duplicate(text: str, others: Sequence[str]) -> bool:
    """Say whether a text is almost the same as one of the others."""
    near = process.extractOne(text, others, scorer=fuzz.ratio, score_cutoff=_NEAR_DUPLICATE_PERCENT)
    return near is not None
