"""Finds the item and the systems that each stored vote is about."""

from typing import NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import written_for
from transjury.analysis.text_table import Authors, TextTable, authors_of
from transjury.records.entries import document_id
from transjury.records.judgments import Judgment
from transjury_scoring.text import composed

Version = tuple[str, str]  # An item's id, and the digest of its source at some time.


class VoteCell(NamedTuple):
    """A row, and the columns of two systems."""

    row: int
    a: int
    b: int


class ExtraRow(NamedTuple):
    """A row for votes that are on no present item: imported ones, or those on an earlier source."""

    item_id: str
    authors: Authors


class VoteRows:
    """Places votes in the text table. Rows past the table's end are the `extra` rows."""

    def __init__(self, corpus: Corpus, table: TextTable, column: dict[str, int]) -> None:
        self._corpus = corpus
        self._table = table
        self._column = column
        self.extra: list[ExtraRow] = []
        self._extra_rows: dict[tuple[str, ...], int] = {}

    def place(self, vote: Judgment) -> VoteCell | None:
        """Return where a vote belongs, or None if it does not compare two systems."""
        if vote.via == "consensus":
            return None
        if vote.a.system and vote.b.system:
            if vote.a.system == vote.b.system:
                return None
            row = self._extra_row((vote.entry,), {})
            return VoteCell(row, self._column[vote.a.system], self._column[vote.b.system])
        if vote.a.text is None or vote.b.text is None:
            return None
        return self.place_texts(version_of(vote), vote.a.text, vote.b.text)

    def place_texts(self, version: Version, a: str, b: str) -> VoteCell | None:
        """Return where two texts belong, if they differ and systems wrote both."""
        a, b = composed(a), composed(b)
        row, authors = self._find(version, a, b)
        if a == b or a not in authors or b not in authors:
            return None
        if row is None:
            row = self._extra_row((*version, *sorted(authors)), authors)
        return VoteCell(row, authors[a][0], authors[b][0])

    def authors(self, vote: Judgment, text: str) -> list[int]:
        """Return the columns of the systems that wrote one of a vote's texts."""
        a, b = composed(vote.a.text or text), composed(vote.b.text or text)
        _, authors = self._find(version_of(vote), a, b)
        return authors.get(composed(text), [])

    def _find(self, version: Version, a: str, b: str) -> tuple[int | None, Authors]:
        """Return the present item's row, or else None, and who wrote which text."""
        item_id, source_digest = version
        is_passage = document_id(item_id) != item_id
        row = self._table.row.get(item_id)
        if row is not None and self._table.items[row].entry.source_digest == source_digest:
            authors = self._table.authors(row)
            if a not in authors or b not in authors:
                authors = self._with_stored_texts(row, authors)
            if not is_passage or (a in authors and b in authors):
                return row, authors
        if is_passage:
            written = written_for(self._corpus, item_id, source_digest, a, b)
        else:
            written = self._earlier_texts(version)
        return None, authors_of(written, self._column)

    def _extra_row(self, key: tuple[str, ...], authors: Authors) -> int:
        """Return the extra row for a key that starts with an item's id."""
        if key not in self._extra_rows:
            self._extra_rows[key] = len(self._table.items) + len(self.extra)
            self.extra.append(ExtraRow(key[0], authors))
        return self._extra_rows[key]

    def _with_stored_texts(self, row: int, authors: Authors) -> Authors:
        """Add the texts as they were before cleaning. An old vote names a text as it was stored."""
        with_stored = dict(authors)
        for stored, cleaned in self._corpus.cleaned_texts(self._table.items[row].entry).items():
            if cleaned in authors:
                with_stored[stored] = authors[cleaned]
        return with_stored

    def _earlier_texts(self, version: Version) -> dict[str, str]:
        """Return what each system wrote for a source that has since been edited or removed."""
        entry_id, source_digest = version
        entry = self._corpus.entries.get(entry_id)
        if entry and entry.source_digest == source_digest:
            return {}
        written: dict[str, str] = {}
        for output in self._corpus.shown_outputs(entry_id):
            if output.source_digest == source_digest:
                written.setdefault(output.system, output.text)
        return written


def version_of(vote: Judgment) -> Version:
    return vote.entry, vote.source_digest or ""
