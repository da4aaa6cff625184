"""How far the data set is from its targets."""

from collections import Counter
from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.records.entries import DIFFICULTIES, ENTRY_TYPES, Difficulty, EntryType


@dataclass(frozen=True)
class Progress:
    count: int
    target: int

    @property
    def share(self) -> float | None:
        """It can pass 1. None when there is no target."""
        return self.count / self.target if self.target else None


@dataclass(frozen=True)
class Coverage:
    """`domains` counts by type, in the config's order, and includes those with no entry."""

    types: dict[EntryType, Progress]
    domains: dict[str, dict[EntryType, int]]
    difficulty: dict[Difficulty, int]


def coverage(corpus: Corpus) -> Coverage:
    entries = corpus.entries.values()
    targets = corpus.config.targets.model_dump()
    types = Counter(entry.type for entry in entries)
    filed = Counter((entry.domain, entry.type) for entry in entries)
    levels = Counter(entry.difficulty for entry in entries)
    domains = (*corpus.config.domains, *sorted({domain for domain, _ in filed}))
    return Coverage(
        types={kind: Progress(types[kind], targets[f"{kind}s"]) for kind in ENTRY_TYPES},
        domains={name: {kind: filed[name, kind] for kind in ENTRY_TYPES} for name in domains},
        difficulty={level: levels[level] for level in DIFFICULTIES},
    )
