"""What a seeded entry must pass, and what a seeding command reports."""

from dataclasses import dataclass

from transjury.domain.config import Config
from transjury.domain.entries import MAX_LENGTH, Entry
from transjury_scoring.alignment import misalignments

NEAR_DUPLICATE = 85  # percent of characters in common


@dataclass(frozen=True)
class Seeded:
    added: list[Entry]
    notes: list[str]


def objections(entry: Entry, config: Config) -> list[str]:
    """Why an entry would not pass `validate --strict`, in plain sentences."""
    limit, codes = MAX_LENGTH[entry.type], config.language_pair
    if max(len(entry.source), len(entry.reference)) > limit:
        return [f"A {entry.type} can be at most {limit:,} characters long."]
    return misalignments(entry.source, entry.reference, entry.type, codes.source, codes.target)
