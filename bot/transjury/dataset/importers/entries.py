"""`import entries`: a spreadsheet of new entries."""

import re
from collections.abc import Iterable
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.dataset.importers import (
    Imported,
    add_entries,
    ignored_columns,
    language_headings,
    some,
)
from transjury.dataset.importers.progress import Progress, silent, with_progress
from transjury.dataset.importers.table import Row, Table
from transjury.dataset.seeding.completion import complete
from transjury.dataset.seeding.likeness import refuse_other_languages
from transjury.parsing.forms import parse_entry
from transjury.parsing.words import choose, choose_type
from transjury.records.base import ID_PATTERN, digest
from transjury.records.config import Config
from transjury.records.entries import (
    ENTRY_TYPES,
    Entry,
    EntryType,
    duplicate_key,
    id_from_content,
)
from transjury.records.errors import UserError
from transjury.store import Store

_LONGEST_TERM, _LONGEST_SENTENCE = 60, 400
_SENTENCE_END = re.compile(r"""[.!?:。！？：؟।]["'”’」)]?$""")


def import_entries(
    store: Store,
    path: Path,
    *,
    entry_type: EntryType | None = None,
    domain: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """All rows or none. `entry_type` and `domain` serve the rows that give none."""
    corpus = Corpus(store)
    config = corpus.config
    if domain or len(config.domains) == 1:
        domain = choose(domain or config.domains[0], config.domains, "domain")
    known = _KnownEntries(corpus.entries.values())

    def convert(row: Row, line: int) -> Entry | None:
        entry = _entry(row | {"domain": row["domain"] or domain or ""}, entry_type, config)
        return known.add(entry, line, has_own_id=bool(row["id"]))

    advised = {} if domain else {"domain": "add one, or pass --domain"}
    table = Table(path, _columns(config), [["source"], ["reference"]], advised)
    rows = table.read(convert, progress)
    new = [entry for entry in rows if entry]
    refuse_other_languages([(e.source, e.reference) for e in new], config.language_pair, "columns")
    new = [complete(entry, corpus) for entry in with_progress(new, "Entries prepared", progress)]
    add_entries(store, "imported", new)
    notes = [f"Rows already present: {len(rows) - len(new):,}."] if new and None in rows else []
    if known.twins:
        notes.append(f"Kept, though another entry has the same source: {some(known.twins)}.")
    added = {f"{kind}s": sum(entry.type == kind for entry in new) for kind in ENTRY_TYPES}
    return Imported(added, notes + ignored_columns(table))


class _KnownEntries:
    """The stored entries and the rows read so far. `twins` are new ids whose source was known."""

    def __init__(self, stored: Iterable[Entry]) -> None:
        self.twins: list[str] = []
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
            self.twins.append(entry.id)
        self._remember(entry, f"line {line}")
        return entry

    def _remember(self, entry: Entry, place: str) -> None:
        self._by_id[entry.id] = (entry, place)
        references = self._references.setdefault(duplicate_key(entry.source), set())
        references.add(duplicate_key(entry.reference))


def _columns(config: Config) -> dict[str, list[str]]:
    pair = config.language_pair
    return {
        "source": [
            "source",
            "source text",
            "original",
            *language_headings(pair.source, pair.target),
        ],
        "reference": [
            *("reference", "reference translation", "translation", "target", "target text"),
            *language_headings(pair.target, pair.source),
        ],
        "id": ["id", "entry id"],
        "type": ["type", "entry type"],
        "domain": ["domain"],
        "difficulty": ["difficulty"],
        "alternatives": ["alternatives", "alternative"],
        "context": ["context", "contexts"],
        # Beside a column named for the language, as in qebench, `source` says where it is from.
        "origin": ["origin", "source"],
    }


def _entry(row: Row, default: EntryType | None, config: Config) -> Entry:
    problems: list[str] = []
    entry_type = default or _type_of(row["source"])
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
    values = row | {"difficulty": row["difficulty"] or "intermediate"}
    if "|" not in row["reference"]:
        values["alternatives"] = row["alternatives"].replace("|", "\n")
    try:
        entry = parse_entry(entry_id, entry_type, values, config.domains)
    except UserError as error:
        problems += error.problems
    if problems:
        raise UserError(*problems)
    # `complete` rates the difficulty of an entry that was given none.
    return entry if row["difficulty"] else Entry(**entry.model_dump(exclude={"difficulty"}))


def _type_of(source: str) -> EntryType:
    if "\n" in source or len(source) > _LONGEST_SENTENCE:
        return "paragraph"
    # Two stops in a few letters are an abbreviation, such as i.i.d.
    ends = _SENTENCE_END.search(source) and not re.search(r"\b\w\.\w\.$", source)
    return "sentence" if ends or len(source) > _LONGEST_TERM else "term"
