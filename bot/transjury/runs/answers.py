"""Outputs, from arrival to the store: each goes to the journal at once, and to git in chunks."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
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
        self._limits: dict[str, int] = {}
        self._index(store.outputs)
        # What a killed process left, less any that it had already saved.
        self._journalled = store.journal.names()
        self._unsaved = [each for each in store.journal if self._is_news(each)]
        self._index(self._unsaved)

    def find(self, system: System, entry: Entry, repeat: int) -> Output | None:
        return self._by_slot.get((system.id, entry.id, entry.source_digest, repeat))

    def has_any(self, system: System) -> bool:
        return system.id in self._limits

    def system_ids(self) -> set[str]:
        return set(self._limits)

    def limit_needed(self, system: System) -> int:
        """Return the largest reply limit that a system has needed for a whole answer, or 0."""
        return self._limits.get(system.id, 0)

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
            # An answer that a second try has replaced is left out.
            outputs = [each for each in self._unsaved if self._by_slot[_slot(each)] is each]
            self._unsaved = []
            journalled, self._journalled = self._journalled, []
        by_system: dict[str, list[Output]] = defaultdict(list)
        for output in sorted(outputs, key=_slot):
            by_system[output.system].append(output)
        for system, chunk in by_system.items():
            self._store.outputs.add(f"{system}/{_name(chunk)}", chunk)
        for name in journalled:
            self._store.journal.remove(name)

    def _add(self, outputs: Sequence[Output]) -> None:
        new = [output for output in outputs if self._is_news(output)]
        self._unsaved += new
        self._index(new)

    def _is_news(self, output: Output) -> bool:
        return _replaces(output, self._by_slot.get(_slot(output)))

    def _index(self, outputs: Iterable[Output]) -> None:
        for output in outputs:
            if self._is_news(output):
                self._by_slot[_slot(output)] = output
            if _replaces(output, self._by_call.get(output.call)):
                self._by_call[output.call] = output
            needed = output.reply_limit if output.status == "ok" else None
            self._limits[output.system] = max(self._limits.get(output.system, 0), needed or 0)


def _replaces(new: Output, old: Output | None) -> bool:
    """Only an answer that was cut off is replaced: by a whole one, or one that had more room."""
    if old is None:
        return True
    if old.status != "truncated":
        return False
    return new.status != "truncated" or (new.reply_limit or 0) > (old.reply_limit or 0)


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
    return digest(*(f"{_slot(output)} {output.reply_limit}" for output in outputs))
