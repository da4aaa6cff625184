"""The sentences and paragraphs of a lecture that could stand alone as entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.bundled import bundled
from transjury.dataset.seeding import sentences
from transjury.dataset.seeding.documents import Document, read_document
from transjury.dataset.seeding.likeness import Likeness
from transjury.dataset.seeding.pairing import Pairer
from transjury.records.config import LanguagePair
from transjury.records.entries import EntryType
from transjury.store import Store
from transjury_scoring import documents
from transjury_scoring.documents import Block, Match
from transjury_scoring.documents.sentences import ends_sentence, is_whole_sentence, starts_sentence

_LEAST_PROSE = 120  # letters
_LEAST_PROSE_SHARE = 0.2
_MOST_CHARACTERS = 1_500
_FENCED = ("code", "math", "directive")
_BODY = ("paragraph", "item", "row", *_FENCED)


@dataclass(frozen=True, slots=True)
class Passage:
    """`markup` counts the kinds of markup that a translation could break."""

    type: EntryType
    source: str
    reference: str
    prose: str
    line: int
    markup: int


class PassageFinder:
    def __init__(self, corpus: Corpus) -> None:
        terms = [(term.source, term.target) for term in corpus.glossary.terms]
        terms += [(e.source, e.reference) for e in corpus.entries.values() if e.type == "term"]
        if not terms and corpus.config.language_pair == LanguagePair():
            starter = Store(bundled("data").parent).entries().values()
            terms = [
                (entry.source, rendering)
                for entry in starter
                if entry.type == "term"
                for rendering in (entry.reference, *entry.alternatives)
            ]
        self._likeness = Likeness(corpus.config.language_pair, terms)
        self._pairer = Pairer(self._likeness)
        self._source, self._target = self._likeness.source, self._likeness.target

    def read(self, name: str, paths: tuple[Path, Path]) -> tuple[Document, list[Passage]]:
        """A lecture, and its passages that its translation answers."""
        source, target = (read_document(name, path) for path in paths)
        found: list[Passage] = []
        for stretch in self._pairer.stretches(source.blocks, target.blocks):
            found += (passage for match in stretch for passage in self._sentences(match))
            found += self._paragraphs(stretch, source, target)
        return source, found

    def _sentences(self, match: Match) -> Iterator[Passage]:
        block = match.source[0]
        if block.kind not in ("paragraph", "item"):
            return
        ours = sentences.split(block, self._source)
        theirs = sentences.split(match.target[0], self._target)
        if not ours or len(ours) != len(theirs):
            return
        pairs = list(zip(ours, theirs, strict=True))
        prose = [block.prose]
        if len(pairs) > 1:
            prose = [documents.prose(source) for source in ours]
            if not all(map(self._likeness.is_in_step, prose, map(documents.prose, theirs))):
                return
        for (source, reference), words in zip(pairs, prose, strict=True):
            whole = is_whole_sentence(source) and ends_sentence(reference)
            if whole and sentences.is_handy(words, self._source):
                markup = any(span.text in source for span in block.spans)
                yield Passage("sentence", source, reference, words, block.line, markup)

    def _paragraphs(
        self, stretch: list[Match], source: Document, target: Document
    ) -> Iterator[Passage]:
        """The shortest runs of whole thoughts that say enough. They do not overlap."""
        run: list[Match] = []
        for thought in _thoughts(stretch):
            if not _is_usable(thought):
                run = []
                continue
            run += thought
            ours, theirs = [m.source[0] for m in run], [m.target[0] for m in run]
            prose = documents.prose_of(ours)
            lone = len(ours) == 1 and len(sentences.split(ours[0], self._source)) == 1
            if lone or self._source.size(prose) < _LEAST_PROSE:
                continue
            text, reference = source.cut(ours), target.cut(theirs)
            fits = len(text) <= min(_MOST_CHARACTERS, self._source.size(prose) / _LEAST_PROSE_SHARE)
            if fits and _is_all(source, ours) and _is_all(target, theirs):
                markup = len({block.kind for block in ours if block.kind in _FENCED})
                yield Passage("paragraph", text, reference, prose, ours[0].line, markup)
            run = []


def _thoughts(stretch: list[Match]) -> Iterator[list[Match]]:
    """A paragraph with the formulas, code, lists and "where …" clauses that hang on it."""
    thought: list[Match] = []
    for match in stretch:
        if thought and _opens(match, thought[-1].source[0]):
            yield thought
            thought = []
        thought.append(match)
    yield thought


def _opens(match: Match, before: Block) -> bool:
    block = match.source[0]
    if block.within or match.target[0].within:
        return False
    if block.kind == "paragraph":
        return starts_sentence(block.text) or before.kind not in _BODY
    return block.kind not in _BODY or before.kind not in _BODY or _is_gate(block)


def _is_gate(block: Block) -> bool:
    """Half of a pair such as {exercise-start} and {exercise-end}, which is broken on its own."""
    return block.name.endswith(("-start", "-end"))


def _is_usable(thought: list[Match]) -> bool:
    blocks = [match.source[0] for match in thought]
    first, last = blocks[0], blocks[-1]
    opens = first.kind == "directive" or starts_sentence(first.prose and first.text)
    closes = last.kind != "paragraph" or bool(last.within) or ends_sentence(last.text)
    plain = all(block.kind in _BODY and not _is_gate(block) for block in blocks)
    return opens and closes and plain and not first.within and not thought[0].target[0].within


def _is_all(document: Document, blocks: list[Block]) -> bool:
    """Whether these are all the blocks on their lines: a stretch can end inside a directive."""
    last = max(block.last_line for block in blocks)
    after = document.following.get(blocks[-1])
    return after is None or (after.line > last and not after.within and after.kind != "row")
