"""The entries of `n=`: the same each time, in proportion by type, domain and difficulty."""

from collections import defaultdict
from collections.abc import Sequence

from transjury.records.base import digest
from transjury.records.entries import Entry


def sample(entries: Sequence[Entry], count: int) -> list[Entry]:
    """A larger sample begins with the smaller one, so raising `n` pays only for the rest."""
    return _interleaved(entries, ("type", "domain", "difficulty"))[:count]


def _interleaved(entries: Sequence[Entry], fields: Sequence[str]) -> list[Entry]:
    if not fields:
        return sorted(entries, key=lambda entry: digest(entry.id))
    strata: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        strata[getattr(entry, fields[0])].append(entry)
    placed = [
        ((rank + 0.5) / len(stratum), digest(entry.id), entry)
        for stratum in strata.values()
        for rank, entry in enumerate(_interleaved(stratum, fields[1:]))
    ]
    return [entry for *_, entry in sorted(placed, key=lambda place: place[:2])]
