"""Data made elsewhere. Every importer reads all its input before it writes anything."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from transjury.dataset.importers.table import Table
from transjury.records.entries import Entry
from transjury.store import Store
from transjury_scoring.languages import language

T = TypeVar("T")
_CHUNK = 1_000  # records a file, which keeps most under GitHub's advised 1 MB


@dataclass
class Imported:
    """What an import added, by kind, and what its user should know."""

    added: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def chunks(records: list[T]) -> Iterator[list[T]]:
    return (records[start : start + _CHUNK] for start in range(0, len(records), _CHUNK))


def add_entries(store: Store, name: str, entries: list[Entry]) -> None:
    for number, chunk in enumerate(chunks(entries), 1):
        store.add_seeded(name if number == 1 else f"{name}_{number}", chunk)


def some(names: list[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def ignored_columns(table: Table) -> list[str]:
    return [f"Columns not imported: {some(list(table.ignored))}."] if table.ignored else []


def language_headings(code: str, other: str) -> list[str]:
    """A language's code and name, and their short forms unless `other` shares them."""
    short = code.partition("-")[0]
    codes = [code] if short == other.partition("-")[0] else [code, short]
    return [*codes, *(language(each).name for each in codes)]
