"""How far the data set is from its targets."""

from collections import Counter
from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.records.entries import DIFFICULTIES, ENTRY_TYPES, Difficulty, EntryType


@dataclass(frozen=True)
class TargetCount:
    """How many entries there are, and how many the config asks for."""

    count: int
    target: int

    @property
    def share(self) -> float | None:
        """The share of the target that is reached, which can pass 1. None if there is no target."""
        return self.count / self.target if self.target else None


@dataclass(frozen=True)
class Coverage:
    """`domains` counts by type, in the config's order, and includes those with no entry."""

    types: dict[EntryType, TargetCount]
    domains: dict[str, dict[EntryType, int]]
    difficulty: dict[Difficulty, int]


def coverage(corpus: Corpus) -> Coverage:
    """Count the entries by type, by domain and by difficulty."""
    entries = corpus.entries.values()
    by_type = Counter(entry.type for entry in entries)
    by_domain_and_type = Counter((entry.domain, entry.type) for entry in entries)
    by_difficulty = Counter(entry.difficulty for entry in entries)

    targets = corpus.config.targets
    types = {}
    for entry_type in ENTRY_TYPES:
        types[entry_type] = TargetCount(by_type[entry_type], targets.of(entry_type))

    domains_in_use = sorted({entry.domain for entry in entries})
    domains = {}
    for domain in (*corpus.config.domains, *domains_in_use):
        domains[domain] = {kind: by_domain_and_type[domain, kind] for kind in ENTRY_TYPES}

    difficulty = {level: by_difficulty[level] for level in DIFFICULTIES}
    return Coverage(types, domains, difficulty)
