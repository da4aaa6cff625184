"""The sentences of a block that could become entries."""

from transjury.records.entries import MAX_LENGTH
from transjury_scoring.documents import Block
from transjury_scoring.documents.sentences import join_lines, split_sentences
from transjury_scoring.languages import Language

_FEWEST_LETTERS = 40
_MOST_LETTERS = 260


def split(block: Block, lang: Language) -> list[str]:
    """Return the block's sentences, each on one line. A block too long for an entry gives none."""
    if len(block.text) > MAX_LENGTH["paragraph"]:
        return []
    return split_sentences(join_lines(block.text, lang))


def is_handy(prose: str, lang: Language) -> bool:
    """Say whether prose is long enough to say something, and short enough to judge at a glance."""
    return _FEWEST_LETTERS <= lang.size(prose) <= _MOST_LETTERS
