"""Storing many imported records, in files of a moderate size."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.outputs import Output
from transjury.store import Store

T = TypeVar("T")
_RECORDS_PER_FILE = 1_000  # This keeps most files under the 1 MB that GitHub advises.
_CHARACTERS_PER_FILE = 250_000


def chunks(records: list[T]) -> Iterator[list[T]]:
    """Yield the records in lists that each fill one file."""
    for start in range(0, len(records), _RECORDS_PER_FILE):
        yield records[start : start + _RECORDS_PER_FILE]


def add_entries(store: Store, name: str, entries: list[Entry]) -> None:
    """Store new entries in files named NAME, NAME_2 and so on."""
    for number, chunk in enumerate(chunks(entries), 1):
        store.add_seeded(name if number == 1 else f"{name}_{number}", chunk)


def add_outputs(store: Store, system_id: str, outputs: list[Output]) -> int:
    """Store the outputs that are not yet stored, and return how many those were.

    A further output for the same source becomes the next repeat.
    """
    stored: Counter[tuple[str, str, str, str]] = Counter()
    next_repeat: dict[tuple[str, str], int] = {}
    for output in store.outputs.under(system_id):
        source = (output.entry, output.source_digest)
        stored[*source, output.run, output.text] += 1
        next_repeat[source] = max(next_repeat.get(source, 0), output.repeat + 1)

    new = []
    for output in outputs:
        source = (output.entry, output.source_digest)
        key = (*source, output.run, output.text)
        if stored[key] > 0:
            stored[key] -= 1
            continue
        repeat = next_repeat.get(source, 0)
        next_repeat[source] = repeat + 1
        new.append(replace(output, repeat=repeat) if repeat else output)

    for chunk in _fill_files(new):
        parts = [f"{output.entry} {output.source_digest} {output.repeat}" for output in chunk]
        store.outputs.add(f"{system_id}/{digest(*parts)}", chunk)
    return len(new)


def share_cost(store: Store, system_id: str, entries: list[Entry], dollars: float) -> None:
    """Divide a total among a system's stored outputs for these entries, by their sources' size."""
    sizes = {(entry.id, entry.source_digest): len(entry.source.encode()) for entry in entries}
    total_size = sum(sizes.values())
    for name in store.outputs.names():
        if not name.startswith(f"{system_id}/"):
            continue
        outputs = []
        for output in store.outputs.get(name):
            size = sizes.get((output.entry, output.source_digest))
            if size is None:
                outputs.append(output)
            else:
                outputs.append(replace(output, cost=dollars * size / total_size))
        store.outputs.replace(name, outputs)


def _fill_files(outputs: list[Output]) -> Iterator[list[Output]]:
    """Yield the outputs in lists that each fill one file. A few documents are enough for that."""
    chunk: list[Output] = []
    characters = 0
    for output in outputs:
        chunk.append(output)
        characters += len(output.text)
        if len(chunk) == _RECORDS_PER_FILE or characters >= _CHARACTERS_PER_FILE:
            yield chunk
            chunk = []
            characters = 0
    if chunk:
        yield chunk
