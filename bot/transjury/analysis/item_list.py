"""Every item of a benchmark, in a list that reads an item's texts only when they are needed."""

from collections.abc import Iterator
from itertools import groupby

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import Item, items_of
from transjury.records.entries import Entry


class ItemList:
    """The items of every entry that has an output.

    `entries`, `documents` and `systems_run` say what can be known of each item without its texts.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._items: dict[int, Item] = {}
        self.entries: list[Entry] = []
        self.documents: list[str] = []
        self.systems_run: list[int] = []
        for entry, systems_run in zip(corpus.entries.values(), _systems_run(corpus), strict=True):
            if systems_run is None:
                continue
            if not entry.is_divided:
                self._add(entry, entry.id, systems_run)
                continue
            for item in items_of(corpus, entry):
                self._items[len(self)] = item
                self._add(item.entry, entry.id, len(item.texts) + len(item.failed))

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Item]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, row: int) -> Item:
        if row not in self._items:
            [self._items[row]] = items_of(self._corpus, self.entries[row])
        return self._items[row]

    def _add(self, entry: Entry, document: str, systems_run: int) -> None:
        self.entries.append(entry)
        self.documents.append(document)
        self.systems_run.append(systems_run)


def _systems_run(corpus: Corpus) -> list[int | None]:
    """Return how many systems were run on each stored entry, or None if it has no output."""
    counts: list[int | None] = []
    for count, entries_in_a_row in corpus.totals.systems_run:
        counts += [count] * entries_in_a_row
    if len(counts) != len(corpus.entries):
        counts = [_count_systems(corpus, entry_id) for entry_id in corpus.entries]
        corpus.totals.systems_run = [(count, len(list(same))) for count, same in groupby(counts)]
    return counts


def _count_systems(corpus: Corpus, entry_id: str) -> int | None:
    outputs = corpus.outputs.get(entry_id)
    if outputs is None:
        return None
    return sum(output.repeat == 0 for output in outputs)
