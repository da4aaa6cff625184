"""What an import tells its user."""

from dataclasses import dataclass


@dataclass
class ImportSummary:
    """`added` counts the new records of each kind. `notes` are plain sentences."""

    added: dict[str, int]
    notes: list[str]
