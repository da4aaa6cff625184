"""What a seeding command tells its user."""

from dataclasses import dataclass

from transjury.records.entries import Entry


@dataclass(frozen=True)
class SeedSummary:
    added: list[Entry]
    notes: list[str]
