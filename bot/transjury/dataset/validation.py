"""Checking the settings, entries and results: each file by itself, and against the others."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transjury.dataset.entry_checks import length_problem, reference_problems
from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.entries import Entry, document_id, duplicate_key
from transjury.records.errors import DamagedFileError, UserError, group_problems
from transjury.reports import plural
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.record_folder import RecordFolder
from transjury_scoring.text import name_some

_ID = re.compile(r'"id"\s*:\s*"([^"\\]+)"')


@dataclass
class Validation:
    """Errors fail, warnings fail under `--strict`, and notes never do. All are plain text."""

    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: int = 0

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        """Count a file and record its errors, so that one damaged file does not hide the next."""
        self.files += 1
        try:
            yield
        except DamagedFileError as error:
            self.errors += error.problems
        except UserError as error:
            self.errors += [f"{path}: {problem}" for problem in error.problems]


def validate_data(store: Store, result: Validation) -> Config | None:
    """Add what is wrong with the stored data to `result`. Return the settings if they are sound."""
    if not store.config_path.exists():
        store.config()  # This raises the error for a folder that is not a benchmark.
    config = None
    with result.reading(store.config_path):
        config = store.config()
    if store.glossary_path.exists():
        with result.reading(store.glossary_path):
            store.glossary()
    entries, places = _read_entries(store, result)
    if config:
        _check_entries(store, config, entries, places, result)
    _check_results(store, entries, result)
    return config


def _read_entries(store: Store, result: Validation) -> tuple[dict[str, Entry], dict[str, str]]:
    """Return the entries that can be read, and the file and line of each. Both are by id."""
    entries: dict[str, Entry] = {}
    places: dict[str, str] = {}
    first_with_source: dict[str, str] = {}
    for path in store.entry_files():
        with result.reading(path):
            id_lines = _find_id_lines(read_text(path))
            for entry in store.read_entry_file(path):
                lines = id_lines.get(entry.id)
                place = f"{path}:{lines.pop(0) if lines else 1}"
                if entry.id in entries:
                    problem = f"the id {entry.id} is also used at {places[entry.id]}"
                    result.errors.append(f"{place}: {problem}")
                    continue
                entries[entry.id] = entry
                places[entry.id] = place
                first = first_with_source.setdefault(duplicate_key(entry.source), entry.id)
                if first != entry.id:
                    result.notes.append(f"{place}: {entry.id} has the same source as {first}")
    return entries, places


def _find_id_lines(text: str) -> dict[str, list[int]]:
    """Return the lines of a JSON text on which each id stands."""
    lines: dict[str, list[int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for entry_id in _ID.findall(line):
            lines.setdefault(entry_id, []).append(number)
    return lines


def _check_entries(
    store: Store,
    config: Config,
    entries: dict[str, Entry],
    places: dict[str, str],
    result: Validation,
) -> None:
    try:
        store.check_entry_languages(entries.values())
    except UserError as error:
        result.errors += error.problems
        return  # In the wrong language, every reference would be reported as well.
    errors = []
    for entry in entries.values():
        place = f"{places[entry.id]}: {entry.id}"
        if entry.domain not in config.domains:
            errors.append((place, _describe_unknown_domain(entry.domain, config)))
        too_long = length_problem(entry)
        if too_long:
            errors.append((place, too_long))
            continue
        for problem in reference_problems(entry, config):
            result.warnings.append(f"{place}: {problem}")
    result.errors += group_problems(errors)


def _describe_unknown_domain(domain: str, config: Config) -> str:
    try:
        meant = choose(domain, config.domains, "domain")
    except UserError as error:
        return str(error)
    return f"Unknown domain '{domain}'. Write '{meant}'."


def _check_results(store: Store, entries: dict[str, Entry], result: Validation) -> None:
    """Read every result file, and note the outputs and votes that match no present entry."""
    # If an entry file could not be read, its entries would wrongly seem to be gone.
    all_entries_were_read = not result.errors
    digests = {entry.id: entry.source_digest for entry in entries.values()}
    translated: set[str] = set()
    source_changed: Counter[str] = Counter()
    entry_gone: Counter[str] = Counter()
    for folder in store.record_folders():
        for record in _read_records(folder, result):
            if folder not in (store.outputs, store.judgments):
                continue
            if record.entry not in digests:
                if document_id(record.entry) in digests:
                    continue  # a vote on a passage
                entry_gone[record.entry] += 1
            elif folder is store.outputs and digests[record.entry] == record.source_digest:
                translated.add(record.entry)
            elif folder is store.outputs:
                source_changed[record.entry] += 1

    if source_changed:
        count = plural(source_changed.total(), "output")
        result.notes.append(_note("Left out because the source has changed", count, source_changed))
    if entry_gone and all_entries_were_read:
        count = plural(entry_gone.total(), "output or vote", "outputs or votes")
        result.notes.append(_note("Of entries that no longer exist", count, entry_gone))
    untranslated = entries.keys() - translated
    if untranslated:
        count = plural(len(untranslated), "entry", "entries")
        result.notes.append(_note("With no output yet", count, untranslated))


def _read_records(folder: RecordFolder[Any], result: Validation) -> Iterator[Any]:
    for path in sorted(folder.folder.rglob("*.json")):
        result.warnings.append(f"{path}: is not read, as it does not end in .jsonl")
    for path in folder.files():
        with result.reading(path):
            yield from folder.read_file(path)


def _note(subject: str, count: str, entry_ids: Iterable[str]) -> str:
    return f"{subject}, {count}: {name_some(sorted(entry_ids))}"
