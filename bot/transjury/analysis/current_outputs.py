"""The outputs that count for each entry, worked out for one entry at a time."""

from collections.abc import Iterator, Mapping

from transjury.analysis.old_outputs import as_if_new
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.store.record_groups import RecordGroups


class CurrentOutputs(Mapping[str, list[Output]]):
    """The outputs of each entry's present source, by entry id: one for each system and repeat.

    An entry with no such output is not in it. Looking up one entry parses only that entry's
    outputs. A loop or `len` parses them all, which takes seconds in a large benchmark.
    """

    def __init__(
        self, stored: RecordGroups[Output], entries: dict[str, Entry], systems: dict[str, System]
    ) -> None:
        self._stored = stored
        self._entries = entries
        self._systems = systems
        self._known: dict[str, list[Output]] = {}
        for entry_id in stored.values - entries.keys():
            stored.get(entry_id)  # Nothing else would ask for it, and it may be a damaged line.

    def __getitem__(self, entry_id: str) -> list[Output]:
        outputs = self._known.get(entry_id)
        if outputs is None:
            outputs = self._choose(self._entries[entry_id])
            self._known[entry_id] = outputs
        if not outputs:
            raise KeyError(entry_id)
        return outputs

    def __iter__(self) -> Iterator[str]:
        return (entry_id for entry_id in self._entries if entry_id in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def _choose(self, entry: Entry) -> list[Output]:
        """Keep one output for each system and repeat: the first translation, or else the last."""
        source_digest = entry.source_digest
        chosen: dict[tuple[str, int], Output] = {}
        for output in self._stored.get(entry.id):
            system = self._systems.get(output.system)
            if system is None or output.source_digest != source_digest:
                continue
            key = (output.system, output.repeat)
            if key not in chosen or chosen[key].status != "ok":
                chosen[key] = as_if_new(output, system, entry)
        return list(chosen.values())
