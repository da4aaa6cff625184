"""Phrases that the data set's commands share."""

from collections.abc import Sequence


def name_some(names: Sequence[str], most: int = 5) -> str:
    """Return the first few names, and how many more there are."""
    named = ", ".join(names[:most])
    if len(names) > most:
        return f"{named} and {len(names) - most:,} more"
    return named
