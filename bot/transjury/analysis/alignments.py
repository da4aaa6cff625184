"""The passages of documents: looked up under `results/alignments` if stored, else computed."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

from transjury.records.alignments import Alignment
from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.records.entries import Entry
from transjury.records.errors import DamagedFileError
from transjury.store import Store

if TYPE_CHECKING:
    from transjury_scoring.documents import Block

# Raise it whenever a reader, the aligner or the cutting of passages changes a result.
ALIGNER_VERSION = 4


class Alignments:
    """Alignments by their texts. New ones are held in memory until they are saved."""

    def __init__(self, store: Store, languages: LanguagePair) -> None:
        self._folder = store.alignments
        self._languages = languages
        self._known: dict[str, Alignment] = {}
        self._unsaved: set[str] = set()

    def of(self, document: Entry, translation: str | None = None) -> Alignment:
        """Return where the passages stand in a translation, or in the source if none is given."""
        key = self.key(document, translation)
        alignment = self._known.get(key) or self._read(key)
        if alignment is None:
            if translation is None:
                alignment = _cut(document)
            else:
                alignment = _align(document, self.of(document), translation, self._languages)
            self._unsaved.add(key)
        self._known[key] = alignment
        return alignment

    def key(self, document: Entry, translation: str | None = None) -> str:
        """Return the name that an alignment is stored under."""
        languages = self._languages
        settings = (str(ALIGNER_VERSION), languages.source, languages.target, document.path)
        source_key = digest(*settings, document.source)
        if translation is None:
            return source_key
        return digest(source_key, str(self.of(document).lines), translation)

    def save(self) -> bool:
        """Write the new alignments, and say whether there were any."""
        written = [self._write(key) for key in self._unsaved]
        self._unsaved.clear()
        return any(written)

    def store_only(self, keys: Collection[str]) -> bool:
        """Store these alignments, which are known by now, and no others. Say if a file changed."""
        stored = set(self._folder.names())
        outdated = stored.difference(keys)
        for key in outdated:
            self._folder.remove(key)
        self._unsaved = {key for key in keys if key in self._unsaved or key not in stored}
        return self.save() or bool(outdated)

    def _write(self, key: str) -> bool:
        if self._read(key) is not None:
            return False
        self._folder.remove(key)  # It may be there, but damaged.
        return self._folder.add(key, [self._known[key]])

    def _read(self, key: str) -> Alignment | None:
        try:
            stored = self._folder.get(key)
        except DamagedFileError:
            return None  # Nothing is lost: it is computed again.
        return stored[0] if stored else None


# These import the parser late. A command that finds every alignment stored does not need it.
def _cut(document: Entry) -> Alignment:
    from transjury_scoring.documents.passages import cut_passages
    from transjury_scoring.text import with_plain_line_ends

    blocks = _parse(document.source, document.path)
    passages = cut_passages(with_plain_line_ends(document.source), blocks)
    lines = tuple((passage.line, passage.last_line) for passage in passages)
    return Alignment(lines=lines, headings=tuple(passage.heading for passage in passages))


def _align(document: Entry, cut: Alignment, translation: str, languages: LanguagePair) -> Alignment:
    """Find the passages of `cut` in a translation. An earlier release may have made that cut."""
    from transjury_scoring import documents
    from transjury_scoring.checks.fences import read_and_repair
    from transjury_scoring.documents.passage_places import place_passages
    from transjury_scoring.documents.passages import passages_at
    from transjury_scoring.documents.sections import align_by_section
    from transjury_scoring.languages import language

    source = _parse(document.source, document.path)
    text_format = documents.format_of(document.path) or documents.MYST
    # One fence that was left open would otherwise swallow the rest of the document.
    target = read_and_repair(source, translation, text_format).repaired
    matches = align_by_section(
        source, target, language(languages.source), language(languages.target)
    )
    passages = passages_at([lines for lines in cut.lines if lines], source)
    return Alignment(lines=tuple(place_passages(passages, matches)))


@lru_cache(maxsize=1)  # The translations of one document come together.
def _parse(source: str, path: str) -> "list[Block]":
    from transjury_scoring import documents

    return documents.parse(source, documents.format_of(path) or documents.MYST)
