"""Outputs, from arrival to the store: each goes to the journal at once, and to git in chunks."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.store import Store
from transjury_providers import Reply

Span = tuple[int, int]
# What an output answers: a system, an entry, the digest of its source, a repeat, and a part.
Slot = tuple[str, str, str, int, Span]
_WHOLE: Span = (0, 0)


class Outputs:
    """Every output that the benchmark has, saved or not. Any thread may add to it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._by_slot: dict[Slot, Output] = {}
        self._by_call: dict[str, Output] = {}
        self._parts: dict[Slot, set[Span]] = defaultdict(set)  # by the slot of the whole
        self._system_ids: set[str] = set()
        self._needed_limits: dict[tuple[str, bool], int] = {}  # by system, and for documents
        self._unsaved: list[Output] = []
        for output in chain(store.outputs, store.output_parts):
            self._index(output)
        # What a killed process left behind.
        self._journal_files = store.journal.names()
        self._add(store.journal)

    def find(self, system: System, entry: Entry, repeat: int) -> Output | None:
        return self._by_slot.get((system.id, entry.id, entry.source_digest, repeat, _WHOLE))

    def find_by_call(self, keys: Iterable[str]) -> Output | None:
        """Return an output of the first of these calls that has one, whichever system made it."""
        for key in keys:
            if key in self._by_call:
                return self._by_call[key]
        return None

    def paid_parts(self, whole: Output) -> set[Span]:
        """Return the parts of a document for which there are outputs."""
        return self._parts.get(_slot(whole), set())

    def system_ids(self) -> set[str]:
        """Return the ids of the systems that have an output."""
        with self._lock:
            return set(self._system_ids)

    def needed_limit(self, system: System, entry: Entry) -> int:
        """Return the largest reply limit that a system has needed for such an entry, or 0."""
        return self._needed_limits.get((system.id, entry.has_passages), 0)

    def highest_cost(self, system: System, entry: Entry) -> float:
        """Return the most that a system has charged for such an entry, or 0."""
        highest = 0.0
        for output in self._by_slot.values():
            if output.system == system.id and output.cost:
                is_document = output.entry not in self._short_entries
                if entry.has_passages or not is_document:
                    highest = max(highest, output.cost)
        return highest

    def add_paid(self, outputs: Sequence[Output]) -> None:
        """Add outputs and write them to the journal, so that a killed process loses none."""
        if not outputs:
            return
        name = _file_name(outputs)
        self._store.journal.add(name, outputs)
        with self._lock:
            self._journal_files.append(name)
            self._add(outputs)

    def add_free(self, outputs: Sequence[Output]) -> None:
        with self._lock:
            self._add(outputs)

    def save(self) -> None:
        """Write one file for each system that has new outputs."""
        with self._lock:
            count = len(self._unsaved)
            journal_files = list(self._journal_files)
            # An output that a second try has replaced is left out.
            kept = [output for output in self._unsaved if self._by_slot[_slot(output)] is output]

        files: dict[tuple[str, bool], list[Output]] = defaultdict(list)
        for output in sorted(kept, key=_slot):
            files[output.system, bool(output.part)].append(output)
        for (system, are_parts), outputs in files.items():
            folder = self._store.output_parts if are_parts else self._store.outputs
            folder.add(f"{system}/{_file_name(outputs)}", outputs)
        for name in journal_files:
            self._store.journal.remove(name)

        # Forget them last, so that the next save writes them if this one is interrupted.
        with self._lock:
            del self._unsaved[:count]
            del self._journal_files[: len(journal_files)]

    def _add(self, outputs: Iterable[Output]) -> None:
        for output in outputs:
            if self._index(output):
                self._unsaved.append(output)

    def _index(self, output: Output) -> bool:
        """Make an output findable, and return whether it fills or improves its slot."""
        slot = _slot(output)
        if not _replaces(output, self._by_slot.get(slot)):
            return False
        self._by_slot[slot] = output
        if _replaces(output, self._by_call.get(output.call)):
            self._by_call[output.call] = output
        if output.part:
            self._parts[_slot(replace(output, part=None))].add(output.part)
        else:
            self._system_ids.add(output.system)
        if output.status == "ok" and output.reply_limit:
            kind = (output.system, output.entry not in self._short_entries)
            self._needed_limits[kind] = max(self._needed_limits.get(kind, 0), output.reply_limit)
        return True

    @cached_property
    def _short_entries(self) -> set[str]:
        """The ids of the entries that are not documents, and so need much lower limits."""
        return {entry.id for entry in self._store.entries().values() if not entry.has_passages}


def fill_output(blank: Output, reply: Reply) -> Output:
    """Return a blank output filled with a reply. A reply with no text counts as a refusal."""
    text = reply.text.strip("\r\n").rstrip()
    if "\n" not in text:  # indentation matters in Markdown, but a space before a term does not
        text = text.lstrip()
    is_empty = reply.status == "ok" and not text
    return replace(
        blank,
        text=text.encode(errors="replace").decode(),  # JSON can carry half a surrogate pair
        status="refused" if is_empty else reply.status,
        input_tokens=reply.usage.input if reply.usage else None,
        output_tokens=reply.usage.output if reply.usage else None,
        cost=None if reply.cost is None else round(reply.cost, 9),
        cache_write_cost=round(reply.cache_write_cost, 9) if reply.cache_write_cost else None,
        latency_ms=reply.latency_ms,
    )


def _replaces(new: Output, old: Output | None) -> bool:
    """Say whether `new` takes the place of `old`. It does only if `old` was cut off."""
    if old is None:
        return True
    if old.status != "truncated":
        return False
    had_more_room = (new.reply_limit or 0) > (old.reply_limit or 0)
    return new.status != "truncated" or had_more_room


def _slot(output: Output) -> Slot:
    return (output.system, output.entry, output.source_digest, output.repeat, output.part or _WHOLE)


def _file_name(outputs: Sequence[Output]) -> str:
    return digest(*(f"{_slot(output)} {output.reply_limit} {output.run}" for output in outputs))
