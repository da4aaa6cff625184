"""`import entries`: new entries from a spreadsheet, a catalogue or aligned lines."""

import re
from collections.abc import Iterable
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.analysis.progress import Progress, silent, with_progress
from transjury.dataset.completion import complete
from transjury.dataset.importers.columns import Columns, language_headings
from transjury.dataset.importers.parallel import ParallelEntries, is_parallel
from transjury.dataset.importers.sheet import Row, Sheet
from transjury.dataset.importers.storing import add_entries
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.language_check import refuse_other_languages
from transjury.parsing.forms import parse_entry
from transjury.parsing.words import choose, choose_type
from transjury.records.base import ID_PATTERN, digest
from transjury.records.config import Config, LanguagePair
from transjury.records.entries import (
    Entry,
    EntryType,
    duplicate_key,
    id_from_content,
)
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.store import Store
from transjury_scoring.text import name_some

# For guessing the type of a row that gives none, in characters.
_LONGEST_TERM = 60
_LONGEST_SENTENCE = 400
_ABBREVIATION_END = re.compile(r"\b\w\.\w\.$")  # as in "i.i.d."
_SENTENCE_END = re.compile(r"""[.!?:。！？：؟।]["'”’」)]?$""")


def import_entries(
    store: Store,
    path: Path,
    *,
    source: Path | None = None,
    entry_type: EntryType | None = None,
    domain: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Store all the rows of a sheet as entries, or none of them.

    `entry_type` and `domain` serve the rows that give none. With `source`, `path` holds only the
    translations of that file.
    """
    corpus = Corpus(store)
    config = corpus.config
    default_domain = _default_domain(domain, config)
    known = _KnownEntries(corpus.entries.values())

    def convert(row: Row, line: int) -> Entry | None:
        row["domain"] = row["domain"] or default_domain
        entry = _entry_from_row(row, entry_type, config)
        return known.add(entry, line, has_own_id=bool(row["id"]))

    advice_if_absent = {} if default_domain else {"domain": "add one, or pass --domain"}
    columns = _columns(config.language_pair)
    sheet = Sheet(path, columns, advice_if_absent)
    is_table = not is_parallel(source, path)
    if not is_table:
        if not default_domain:
            raise UserError(f"Pass --domain, with one of: {', '.join(config.domains)}.")
        sheet = ParallelEntries(source, path, columns, config.language_pair)
    rows = sheet.read(convert, progress)
    new = [entry for entry in rows if entry is not None]
    texts = [(entry.source, entry.reference) for entry in new if entry.reference]
    refuse_other_languages(texts, config.language_pair, "columns" if is_table else "languages")
    new = [complete(entry, corpus) for entry in with_progress(new, "Entries prepared", progress)]
    add_entries(store, "imported", new)

    added = {}
    for rules in TYPE_RULES.values():
        added[rules.plural] = sum(entry.type == rules.name for entry in new)
    notes = []
    if 0 < len(new) < len(rows):
        notes.append(f"Rows already present: {len(rows) - len(new):,}.")
    if known.repeating_a_source:
        ids = name_some(known.repeating_a_source)
        notes.append(f"Kept, though another entry has the same source: {ids}.")
    return ImportSummary(added, notes + sheet.notes())


def _default_domain(typed: str | None, config: Config) -> str:
    """Return the domain for rows that give none. It is empty if each row must give its own."""
    if typed:
        return choose(typed, config.domains, "domain")
    return config.domains[0] if len(config.domains) == 1 else ""


class _KnownEntries:
    """The stored entries and the rows read so far."""

    def __init__(self, stored: Iterable[Entry]) -> None:
        self.repeating_a_source: list[str] = []  # ids of new entries
        self._by_id: dict[str, tuple[Entry, str]] = {}
        self._references: dict[str, set[str]] = {}
        for entry in stored:
            self._remember(entry, f"entry {entry.id}")

    def add(self, entry: Entry, line: int, *, has_own_id: bool) -> Entry | None:
        """Return the entry to store, or None if it is already present.

        A row with an id is present if that id is. A row without one is present if its source
        and reference are.
        """
        source, reference = duplicate_key(entry.source), duplicate_key(entry.reference)
        if not has_own_id:
            if reference in self._references.get(source, ()):
                return None
            if entry.id in self._by_id:
                entry = entry.model_copy(update={"id": f"{entry.id}-{digest(reference)[:6]}"})
        if entry.id in self._by_id:
            first, place = self._by_id[entry.id]
            if duplicate_key(first.source) != source:
                raise UserError(f"the id {entry.id} is taken by another source")
            if duplicate_key(first.reference) != reference:
                raise UserError(f"{place} has the same source and id with another reference")
            return None
        if source in self._references:
            self.repeating_a_source.append(entry.id)
        self._remember(entry, f"line {line}")
        return entry

    def _remember(self, entry: Entry, place: str) -> None:
        self._by_id[entry.id] = (entry, place)
        references = self._references.setdefault(duplicate_key(entry.source), set())
        references.add(duplicate_key(entry.reference))


def _columns(pair: LanguagePair) -> Columns:
    source = language_headings(pair.source, pair.target)
    target = ["target", "target text", *language_headings(pair.target, pair.source)]
    headings = {
        "source": ["source", "source text", "original", *source],
        "reference": ["reference", "reference translation", "translation", *target],
        "id": ["id", "entry id"],
        "type": ["type", "entry type"],
        "domain": ["domain"],
        "difficulty": ["difficulty"],
        "alternatives": ["alternatives", "alternative"],
        "context": ["context", "contexts"],
        # Beside a column named for the language, as in qebench, `source` says where it is from.
        "origin": ["origin", "source"],
    }
    return Columns(headings, required=[["source"]], expected=["reference"])


def _entry_from_row(row: Row, default_type: EntryType | None, config: Config) -> Entry:
    """Return the entry that a row describes, or raise an error with all of the row's mistakes."""
    problems: list[str] = []
    entry_type = default_type or _guess_type(row["source"])
    if row["type"]:
        try:
            entry_type = choose_type(row["type"])
        except UserError as error:
            problems += error.problems

    entry_id = id_from_content(entry_type, row["source"])
    if re.fullmatch(ID_PATTERN, row["id"]):
        entry_id = row["id"]
    elif row["id"]:
        problems.append("An id is up to 120 letters, digits, dots, hyphens and underscores.")

    values = dict(row)
    values["difficulty"] = row["difficulty"] or "intermediate"
    if "|" not in row["reference"]:
        values["alternatives"] = row["alternatives"].replace("|", "\n")
    try:
        entry = parse_entry(entry_id, entry_type, values, config.domains)
    except UserError as error:
        problems += error.problems
    if problems:
        raise UserError(*problems)
    if row["difficulty"]:
        return entry
    # Leave the difficulty unset, so that `complete` rates it.
    return Entry(**entry.model_dump(exclude={"difficulty"}))


def _guess_type(source: str) -> EntryType:
    if "\n" in source or len(source) > _LONGEST_SENTENCE:
        return "paragraph"
    ends_like_a_sentence = _SENTENCE_END.search(source) and not _ABBREVIATION_END.search(source)
    if ends_like_a_sentence or len(source) > _LONGEST_TERM:
        return "sentence"
    return "term"
