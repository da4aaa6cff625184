"""The sentences and paragraphs of a lecture that could stand alone as entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.dataset.files import Document, read_document
from transjury.dataset.seeding import sentences
from transjury.dataset.seeding.block_groups import FENCED_KINDS, block_groups, stands_alone
from transjury.dataset.seeding.similarity import Similarity
from transjury.dataset.seeding.trusted_blocks import trusted_runs
from transjury.dataset.seeding.trusted_sections import trusted_sections
from transjury.records.config import LanguagePair
from transjury.records.entries import EntryType
from transjury.store.starter import starter_store
from transjury_scoring import documents
from transjury_scoring.documents import Block, Match
from transjury_scoring.documents.sentences import ends_sentence, is_whole_sentence
from transjury_scoring.glossary import Term

# What a paragraph entry must have.
_FEWEST_LETTERS_OF_PROSE = 120
_LEAST_SHARE_OF_PROSE = 0.2
_MOST_CHARACTERS = 1_500


@dataclass(frozen=True, slots=True)
class Extract:
    """A source text and its translation.

    `prose` is the source without its markup. `markup_kinds` counts the kinds of markup in the
    source that a translation could break.
    """

    type: EntryType
    source: str
    reference: str
    prose: str
    line: int
    markup_kinds: int


class ExtractFinder:
    """Finds extracts in lectures. `needs_clues` leaves out prose that only its length pairs."""

    def __init__(self, corpus: Corpus, *, needs_clues: bool = True) -> None:
        self._similarity = Similarity(corpus.config.language_pair, _known_terms(corpus))
        self._source_lang = self._similarity.source_lang
        self._needs_clues = needs_clues

    def read(self, name: str, paths: tuple[Path, Path]) -> tuple[Document, list[Extract]]:
        """Return a lecture, and those of its extracts whose translation is beyond doubt."""
        source = read_document(name, paths[0])
        target = read_document(name, paths[1])
        # The only block of a file cannot be mistaken for another one.
        body_blocks = sum(block.kind != "heading" for block in (*source.blocks, *target.blocks))
        needs_clues = self._needs_clues and body_blocks > 2

        extracts: list[Extract] = []
        for section in trusted_sections(source.blocks, target.blocks, self._similarity):
            for run in trusted_runs(section, self._similarity, needs_clues=needs_clues):
                for match in run:
                    extracts += self._sentences(match)
                extracts += self._paragraphs(run, source, target)
        return source, extracts

    def _sentences(self, match: Match) -> Iterator[Extract]:
        """Yield a block's whole sentences, if each of its sentences pairs with one translated."""
        block = match.source[0]
        if block.kind not in ("paragraph", "item"):
            return
        sources = sentences.split(block, self._source_lang)
        references = sentences.split(match.target[0], self._similarity.target_lang)
        if not sources or len(sources) != len(references):
            return
        proses = [block.prose]
        if len(sources) > 1:
            proses = [documents.prose(source) for source in sources]
            for prose, reference in zip(proses, references, strict=True):
                if not self._similarity.prose_agrees(prose, documents.prose(reference)):
                    return
        for source, reference, prose in zip(sources, references, proses, strict=True):
            is_whole = is_whole_sentence(source) and ends_sentence(reference)
            if is_whole and sentences.has_good_length(prose, self._source_lang):
                has_markup = any(span.text in source for span in block.spans)
                yield Extract("sentence", source, reference, prose, block.line, int(has_markup))

    def _paragraphs(
        self, run: list[Match], source: Document, target: Document
    ) -> Iterator[Extract]:
        """Yield the shortest series of block groups that say enough. They do not overlap."""
        gathered: list[Match] = []
        for group in block_groups(run):
            if not stands_alone(group):
                gathered = []
                continue
            gathered += group
            source_blocks = [match.source[0] for match in gathered]
            target_blocks = [match.target[0] for match in gathered]
            prose = documents.prose_of(source_blocks)
            letters = self._source_lang.size(prose)
            if letters < _FEWEST_LETTERS_OF_PROSE or self._is_one_sentence(source_blocks):
                continue
            gathered = []

            text = source.text_of(source_blocks)
            if len(text) > min(_MOST_CHARACTERS, letters / _LEAST_SHARE_OF_PROSE):
                continue
            if _can_end_after(source_blocks, source) and _can_end_after(target_blocks, target):
                reference = target.text_of(target_blocks)
                fenced = {block.kind for block in source_blocks if block.kind in FENCED_KINDS}
                line = source_blocks[0].line
                yield Extract("paragraph", text, reference, prose, line, len(fenced))

    def _is_one_sentence(self, blocks: list[Block]) -> bool:
        return len(blocks) == 1 and len(sentences.split(blocks[0], self._source_lang)) == 1


def _known_terms(corpus: Corpus) -> list[Term]:
    """Return the benchmark's terms. If it has none, the starter terms serve for their own pair."""
    terms = [(term.source, term.target) for term in corpus.glossary.terms]
    for entry in corpus.entries.values():
        if entry.type == "term":
            terms.append((entry.source, entry.reference))
    if terms or corpus.config.language_pair != LanguagePair():
        return terms
    for entry in starter_store().entries().values():
        if entry.type == "term":
            terms += [(entry.source, text) for text in (entry.reference, *entry.alternatives)]
    return terms


def _can_end_after(blocks: list[Block], document: Document) -> bool:
    """Say whether an extract can end here, and not in the middle of a directive or a table."""
    following = document.next_block.get(blocks[-1])
    if following is None:
        return True
    last_line = max(block.last_line for block in blocks)
    return following.line > last_line and not following.within and following.kind != "row"
