"""The entries of `n=`: the same each time, in proportion by type, domain and difficulty."""

from collections import defaultdict
from collections.abc import Sequence

from transjury.records.base import digest
from transjury.records.entries import Entry


def sample(entries: Sequence[Entry], count: int) -> list[Entry]:
    """Return `count` entries. A larger sample begins with the smaller, so only the rest is paid."""
    return _interleave(entries, ("type", "domain", "difficulty"))[:count]


def _interleave(entries: Sequence[Entry], fields: Sequence[str]) -> list[Entry]:
    """Order entries so that every start of the list holds each field's values in proportion."""
    if not fields:
        return sorted(entries, key=lambda entry: digest(entry.id))
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[getattr(entry, fields[0])].append(entry)

    # Spread each group evenly between 0 and 1. The digest breaks ties.
    positions: dict[str, tuple[float, str]] = {}
    for group in groups.values():
        for rank, entry in enumerate(_interleave(group, fields[1:])):
            positions[entry.id] = ((rank + 0.5) / len(group), digest(entry.id))
    return sorted(entries, key=lambda entry: positions[entry.id])
