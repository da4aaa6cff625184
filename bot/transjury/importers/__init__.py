"""Data made elsewhere. Every importer reads all its input before it writes anything."""

from dataclasses import dataclass, field


@dataclass
class Imported:
    """What an import added, by kind, and what its user should know."""

    added: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def some(names: list[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
