"""Outputs, from arrival to the store: each goes to the journal at once, and to git in chunks."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from transjury.domain.base import digest
from transjury.domain.entries import Entry
from transjury.domain.outputs import Output, System
from transjury.store import Store
from transjury_providers import Reply

Slot = tuple[str, str, str, int]


class Answers:
    """Every answer the benchmark has. `add` is safe from any thread; `save` belongs to one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._by_slot: dict[Slot, Output] = {}
        self._by_call: dict[str, Output] = {}
        self._systems: set[str] = set()
        self._index(store.outputs)
        # What a killed process left, less any that it had already saved.
        self._journalled = store.journal.names()
        self._unsaved = [each for each in store.journal if _slot(each) not in self._by_slot]
        self._index(self._unsaved)

    def find(self, system: System, entry: Entry, repeat: int) -> Output | None:
        return self._by_slot.get((system.id, entry.id, entry.source_digest, repeat))

    def has_any(self, system: System) -> bool:
        return system.id in self._systems

    def to_call(self, key: str) -> Output | None:
        return self._by_call.get(key)

    def add_paid(self, outputs: Sequence[Output]) -> None:
        if outputs:
            name = _name(outputs)
            self._store.journal.add(name, outputs)
            with self._lock:
                self._journalled.append(name)
                self._add(outputs)

    def add_free(self, outputs: Sequence[Output]) -> None:
        with self._lock:
            self._add(outputs)

    def save(self) -> None:
        """Write one file for each system with new outputs."""
        with self._lock:
            outputs, self._unsaved = self._unsaved, []
            journalled, self._journalled = self._journalled, []
        by_system: dict[str, list[Output]] = defaultdict(list)
        for output in sorted(outputs, key=_slot):
            by_system[output.system].append(output)
        for system, chunk in by_system.items():
            self._store.outputs.add(f"{system}/{_name(chunk)}", chunk)
        for name in journalled:
            self._store.journal.remove(name)

    def _add(self, outputs: Sequence[Output]) -> None:
        new = [output for output in outputs if _slot(output) not in self._by_slot]
        self._unsaved += new
        self._index(new)

    def _index(self, outputs: Iterable[Output]) -> None:
        for output in outputs:
            self._by_slot.setdefault(_slot(output), output)
            self._by_call.setdefault(output.call, output)
            self._systems.add(output.system)


def answered(awaited: Output, reply: Reply) -> Output:
    """A reply with no text is a refusal, whatever the server calls it."""
    # Indentation of a first line matters in Markdown; a lone space before a term does not.
    text = reply.text.strip("\r\n").rstrip()
    text = text if "\n" in text else text.lstrip()
    return replace(
        awaited,
        text=text.encode(errors="replace").decode(),  # JSON can carry half a surrogate pair
        status="refused" if reply.status == "ok" and not text else reply.status,
        input_tokens=reply.usage.input if reply.usage else None,
        output_tokens=reply.usage.output if reply.usage else None,
        cost=None if reply.cost is None else round(reply.cost, 9),
        cache_write_cost=round(reply.cache_write_cost, 9) if reply.cache_write_cost else None,
        latency_ms=reply.latency_ms,
    )


def _slot(output: Output) -> Slot:
    return (output.system, output.entry, output.source_digest, output.repeat)


def _name(outputs: Sequence[Output]) -> str:
    return digest(*(str(_slot(output)) for output in outputs))
