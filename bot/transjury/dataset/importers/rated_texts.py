"""Finding the entries, systems and texts that a sheet of votes or scores names."""

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import Item, find_item, items_of
from transjury.analysis.question import find_system
from transjury.parsing.words import choose
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury_scoring.text import composed

ENTRY_HEADINGS = ["entry", "entry id", "id", "item", "passage", "document"]


class RatedTexts:
    """Looks up what people type in a sheet. Each method raises `UserError` for an unknown name."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._system_ids: dict[str, str] = {}
        self._entries: dict[str, Entry] = {}
        for entry in corpus.entries.values():
            self._entries[entry.id] = entry
            if entry.path and entry.has_passages:
                self._entries[entry.path] = entry
        self._without_case = {name.casefold(): entry for name, entry in self._entries.items()}

    def items(self, typed: str) -> list[Item]:
        """Return the item with this id, or the passages of the document with this id or path."""
        if not typed:
            raise UserError("the entry is empty")
        item = find_item(self._corpus, typed)
        if item is not None:
            return [item]
        # A script may write a path with backslashes on Windows, or with loose accents on macOS.
        name = composed(typed).replace("\\", "/").removeprefix("./")
        entry = self._entries.get(name) or self._without_case.get(name.casefold())
        if entry is None:
            raise UserError(f"no entry has the id {typed[:80]!r}")
        return items_of(self._corpus, entry)

    def system_id(self, typed: str) -> str:
        """Return the id of the system with this name or alias."""
        if not typed:
            raise UserError("the system is empty")
        if typed not in self._system_ids:
            self._system_ids[typed] = self._find_system(typed)
        return self._system_ids[typed]

    def text(self, item: Item, typed_system: str) -> str | None:
        """Return what a system wrote for an item, or None if it failed there."""
        system = self.system_id(typed_system)
        if system not in item.texts and system not in item.failed:
            name = self._corpus.names[system]
            raise UserError(f"{name} has no output for the present source of {item.document}")
        return item.texts.get(system)

    def _find_system(self, typed: str) -> str:
        found = find_system(self._corpus, typed)
        if found is not None:
            return found
        ids = {name: system for system, name in self._corpus.names.items()}
        return ids[choose(typed, ids, "system")]
