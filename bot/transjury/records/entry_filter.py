"""Choosing entries by type, domain and difficulty."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury.records.entries import Entry


@dataclass(frozen=True)
class EntryFilter:
    """The values that an entry may have. An empty tuple allows any value."""

    types: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()

    def matches(self, entry: Entry) -> bool:
        if self.types and entry.type not in self.types:
            return False
        if self.domains and entry.domain not in self.domains:
            return False
        return not self.difficulties or entry.difficulty in self.difficulties

    def select(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return the entries that match, in their order."""
        return [entry for entry in entries if self.matches(entry)]

    def describe(self) -> str:
        """Return the filter as a user would type it. It is empty if every entry matches."""
        chosen = {"type": self.types, "domain": self.domains, "difficulty": self.difficulties}
        words = [f"{key}={','.join(values)}" for key, values in chosen.items() if values]
        return " ".join(words)


ALL_ENTRIES = EntryFilter()
