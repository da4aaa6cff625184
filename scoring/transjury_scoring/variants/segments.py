"""Cutting a document and its translation into short pieces that say the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transjury_scoring.documents import HOLE, Block, align, prose_of
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.languages import Language


@dataclass(frozen=True)
class Segment:
    """A sentence or a paragraph of prose, with its translation.

    `origin` names the translation's file. With `blocks`, a place in it also has a line.
    """

    source: str
    translation: str
    origin: str
    blocks: tuple[Block, ...] = ()

    def place_of(self, words: str) -> str:
        """Return where some words of the translation stand, as `file:line`."""
        if not self.blocks:
            return self.origin
        for block in self.blocks:
            if words in block.text:
                return f"{self.origin}:{block.line_of(words)}"
        return f"{self.origin}:{self.blocks[0].line}"


def aligned_segments(
    name: str,
    source: Sequence[Block],
    translation: Sequence[Block],
    source_lang: Language,
    target_lang: Language,
) -> Iterator[Segment]:
    """Yield the translated prose of a document. It goes by sentence where their numbers agree."""
    for match in align(source, translation, source_lang, target_lang):
        source_prose = prose_of(match.source, HOLE)
        target_prose = prose_of(match.target, HOLE)
        # Whole paragraphs that were left untranslated are the checker's business.
        if not source_prose or not target_prose or source_prose == target_prose:
            continue
        sources = split_sentences(source_prose)
        targets = split_sentences(target_prose)
        if len(sources) != len(targets):
            sources, targets = [source_prose], [target_prose]
        for source_piece, target_piece in zip(sources, targets, strict=True):
            yield Segment(source_piece, target_piece, name, match.target)
