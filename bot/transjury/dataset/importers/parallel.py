"""Sources with their translations, from a catalogue or from two files of aligned lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from transjury.dataset.importers.columns import Columns
from transjury.dataset.importers.sheet import MAX_BYTES, RawRow, Sheet
from transjury.records.config import LanguagePair
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.store.catalogues import is_same_language, read_translated
from transjury.store.files import read_text
from transjury_scoring.documents import catalogue_format_of, format_of

_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx")
_LONGEST_CONTEXT = 300


class _Text(NamedTuple):
    line: int
    source: str
    translation: str
    context: str = ""


def is_parallel(source: Path | None, translation: Path) -> bool:
    """Say whether these are two files that belong together, or one bilingual catalogue."""
    catalogue_format = catalogue_format_of(translation)
    return source is not None or (catalogue_format is not None and catalogue_format.is_bilingual)


class _ParallelTexts(Sheet):
    """Such files as a sheet."""

    def __init__(
        self, source: Path | None, path: Path, columns: Columns, pair: LanguagePair
    ) -> None:
        super().__init__(path, columns)
        self._is_catalogue = catalogue_format_of(path) is not None
        if source and catalogue_format_of(source) is not catalogue_format_of(path):
            raise UserError(f"{source} and {path} are not in the same format.")
        if source and not self._is_catalogue:
            self._texts = _aligned_lines(source, path)
        else:
            self._texts = _catalogue_strings(source, path, pair)

    def notes(self) -> list[str]:
        untranslated = sum(not text.translation.strip() for text in self._texts)
        return [f"Sources with no translation: {untranslated:,}."] if untranslated else []


class ParallelEntries(_ParallelTexts):
    """The files as a sheet of entries."""

    def _raw_rows(self) -> Iterator[RawRow]:
        header = ("source", "reference", "context", "origin")
        for text in self._texts:
            origin = f"{self._path.name}:{text.line}"
            yield text.line, (header, [text.source, text.translation, text.context, origin])


class ParallelOutputs(_ParallelTexts):
    """The files as a sheet of outputs. `entries` holds the entries by the key of their source."""

    def __init__(
        self,
        source: Path | None,
        path: Path,
        columns: Columns,
        pair: LanguagePair,
        entries: Mapping[str, list[Entry]],
    ) -> None:
        super().__init__(source, path, columns, pair)
        self._entries = entries
        self._repeated = 0

    def notes(self) -> list[str]:
        notes = super().notes()
        if self._repeated:
            notes.append(f"Repeated sources that have no entry of their own: {self._repeated:,}.")
        return notes

    def _raw_rows(self) -> Iterator[RawRow]:
        by_source = defaultdict(list)
        for text in self._texts:
            by_source[duplicate_key(text.source)].append(text)

        header = ("id", "source", "translation")
        for key, texts in by_source.items():
            kept = self._own_entries(texts, self._entries.get(key, []))
            translated = [text for text in texts if text.translation or not self._is_catalogue]
            if translated and not kept:
                kept = {translated[0]: ""}  # with no id, a row goes to each entry of its source
            for text in translated:
                if text in kept:
                    yield text.line, (header, [kept[text], text.source, text.translation])
                else:
                    self._repeated += 1

    def _own_entries(self, texts: list[_Text], entries: list[Entry]) -> dict[_Text, str]:
        """Return the id of the entry that each use of a repeated source became, if it did.

        "Open" may be a verb in one place and an adjective in another, and so be two entries.
        """
        if len(texts) == 1:
            return {}
        ids = {}
        unmatched = list(entries)
        for text in texts:
            entry = next((one for one in unmatched if self._came_from(one, text)), None)
            if entry:
                ids[text] = entry.id
                unmatched.remove(entry)
        return ids

    def _came_from(self, entry: Entry, text: _Text) -> bool:
        if not self._is_catalogue:
            return entry.origin.endswith(f":{text.line}")
        contexts = [context.text for context in entry.contexts]
        return text.context in contexts if text.context else not contexts


def _catalogue_strings(source: Path | None, path: Path, pair: LanguagePair) -> list[_Text]:
    """Return each string. Of the forms of a plural that share a source, return the first."""
    catalogue = read_translated(source, path, lambda *_: pair)
    sides = ((catalogue.source_language, pair.source), (catalogue.target_language, pair.target))
    for found, wanted in sides:
        if found and not is_same_language(found, wanted):
            raise UserError(
                f"{path}: the catalogue has {found} where language_pair has {wanted}. "
                f"This benchmark is from {pair.source} to {pair.target}."
            )
    texts: dict[tuple[str, str], _Text] = {}
    for message in catalogue.messages:
        context = " ".join(message.context.split())[:_LONGEST_CONTEXT]
        line = message.line or message.source_line
        text = _Text(line, message.source, message.translation or "", context)
        texts.setdefault((message.key, message.source), text)
    return list(texts.values())


def _aligned_lines(source: Path, translation: Path) -> list[_Text]:
    """Return each line with the same line of the other file. Lines blank in both are left out."""
    sources = _lines(source)
    translations = _lines(translation)
    if len(sources) != len(translations):
        raise UserError(
            f"The files are not aligned line by line: {source} has {len(sources):,} lines "
            f"and {translation} has {len(translations):,}."
        )
    texts = []
    for number, (one, other) in enumerate(zip(sources, translations, strict=True), start=1):
        if one.strip():
            texts.append(_Text(number, one, other))
        elif other.strip():
            raise UserError(f"{source}:{number} is blank, but {translation}:{number} is not.")
    return texts


def _lines(path: Path) -> list[str]:
    if format_of(path):
        raise UserError(f"{path} is a document. Use `transjury import documents` on its folder.")
    if path.suffix.lower() in _TABLE_SUFFIXES:
        raise UserError(f"{path} is a table. Import one table at a time.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path}: larger than {MAX_BYTES:,} bytes; split it")
    # Not `splitlines`, which also splits at characters that may stand inside a line.
    return read_text(path).rstrip().split("\n")
