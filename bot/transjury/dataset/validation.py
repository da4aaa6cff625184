"""Every stored file against its model, and the files against each other."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transjury.llm.prompts import parse_prompt
from transjury.parsing.words import choose
from transjury.records.config import Config
from transjury.records.entries import Entry, control_character_problem, duplicate_key
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import DamagedFileError, UserError, group_problems
from transjury.reports import plural
from transjury.setup.refresh import stale_forms
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.record_folder import RecordFolder
from transjury.suites.folder import Suite
from transjury_scoring.checks.references import misalignments

_ID = re.compile(r'"id"\s*:\s*"([^"\\]+)"')
_MOST_NAMED = 5


@dataclass
class Validation:
    """Errors fail, warnings fail under `--strict`, and notes never do. All are plain text."""

    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: int = 0

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        """One damaged file does not hide the next."""
        self.files += 1
        try:
            yield
        except DamagedFileError as error:
            self.errors += error.problems
        except UserError as error:
            self.errors += [f"{path}: {problem}" for problem in error.problems]


def validate(store: Store) -> Validation:
    result = Validation()
    config = None
    if not store.config_path.exists():
        store.config()  # says that this is no benchmark
    with result.reading(store.config_path):
        config = store.config()
    if store.glossary_path.exists():
        with result.reading(store.glossary_path):
            store.glossary()
    for name in store.prompt_names():
        with result.reading(store.prompts_folder / f"{name}.txt"):
            parse_prompt(name, store.prompt(name))
    entries = _entries(store, config, result)
    _results(store, entries, result)
    if (store.suite_folder / "test-cases").is_dir():
        _suite(store, result)
    if config:
        try:
            stale = stale_forms(store)
        except UserError as error:
            result.errors += error.problems
        else:
            advice = "does not match config.yaml; run 'transjury forms'"
            result.errors += [f"{path}:1: {advice}" for path in stale]
    return result


def _entries(store: Store, config: Config | None, result: Validation) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    places: dict[str, str] = {}
    by_source: dict[str, str] = {}
    problems: list[tuple[str, str]] = []
    for path in store.entry_files():
        with result.reading(path):
            lines = _id_lines(read_text(path))
            for entry in store.read_entry_file(path):
                place = f"{path}:{lines[entry.id].pop() if lines.get(entry.id) else 1}"
                if entries.setdefault(entry.id, entry) is not entry:
                    problem = f"the id {entry.id} is also used at {places[entry.id]}"
                    result.errors.append(f"{place}: {problem}")
                    continue
                places[entry.id] = place
                if (
                    twin := by_source.setdefault(duplicate_key(entry.source), entry.id)
                ) != entry.id:
                    result.notes.append(f"{place}: {entry.id} has the same source as {twin}")
                if config:
                    problems += _check_entry(entry, f"{place}: {entry.id}", config, result)
    result.errors += group_problems(problems)
    if config:
        try:
            store.check_entry_languages(entries.values())
        except UserError as error:
            result.errors += error.problems
            result.warnings.clear()  # Every reference would be named as misaligned.
    return entries


def _id_lines(text: str) -> dict[str, list[int]]:
    """Where each id stands, last first."""
    lines: dict[str, list[int]] = {}
    for number, line in reversed(list(enumerate(text.split("\n"), 1))):
        for entry_id in _ID.findall(line):
            lines.setdefault(entry_id, []).append(number)
    return lines


def _check_entry(
    entry: Entry, place: str, config: Config, result: Validation
) -> list[tuple[str, str]]:
    """Return an entry's errors with their place, and add its warnings to the result."""
    errors = []
    if entry.domain not in config.domains:
        try:
            meant = choose(entry.domain, config.domains, "domain")
            errors.append((place, f"Unknown domain '{entry.domain}'. Write '{meant}'."))
        except UserError as error:
            errors.append((place, str(error)))
    unprintable = control_character_problem(entry.source + entry.reference)
    if unprintable:
        result.warnings.append(f"{place}: The text {unprintable}.")
    most = TYPE_RULES[entry.type].max_length
    if max(len(entry.source), len(entry.reference)) > most:
        return [*errors, (place, f"A {entry.type} can be at most {most:,} characters long.")]
    pair = config.language_pair
    problems = misalignments(entry.source, entry.reference, entry.type, pair.source, pair.target)
    result.warnings += [f"{place}: {problem}" for problem in problems]
    return errors


def _results(store: Store, entries: dict[str, Entry], result: Validation) -> None:
    entries_are_whole = not result.errors
    digests = {entry.id: entry.source_digest for entry in entries.values()}
    answered: set[str] = set()
    stale: Counter[str] = Counter()
    orphans: Counter[str] = Counter()
    for folder in store.record_folders():
        unread = sorted(folder.folder.rglob("*.json"))
        result.warnings += [f"{path}: is not read, as it does not end in .jsonl" for path in unread]
        for record in _records(folder, result):
            if folder not in (store.outputs, store.judgments):
                continue
            if record.entry not in digests:
                orphans[record.entry] += 1
            elif folder is store.outputs and digests[record.entry] == record.source_digest:
                answered.add(record.entry)
            elif folder is store.outputs:
                stale[record.entry] += 1
    if stale:
        count = plural(stale.total(), "output")
        result.notes.append(f"Left out because the source has changed, {count}: {_some(stale)}")
    if orphans and entries_are_whole:
        count = plural(orphans.total(), "output or vote", "outputs or votes")
        result.notes.append(f"Of entries that no longer exist, {count}: {_some(orphans)}")
    if waiting := Counter(entry for entry in entries if entry not in answered):
        count = plural(len(waiting), "entry", "entries")
        result.notes.append(f"With no output yet, {count}: {_some(waiting)}")


def _suite(store: Store, result: Validation) -> None:
    """Cases and instructions. Recordings are slow to decode, and left to `eval validate`."""
    suite = Suite(store.suite_folder)
    result.files += len(suite.cases) + len(suite.problems)
    result.errors += suite.problems
    for name in suite.instruction_names():
        with result.reading(suite.folder):
            suite.instruction(name)


def _records(folder: RecordFolder[Any], result: Validation) -> Iterator[Any]:
    for path in folder.files():
        with result.reading(path):
            yield from folder.read_file(path)


def _some(ids: Counter[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return ", ".join(sorted(ids)[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
