"""Telling the user how far a long import has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str], None]
ITEMS_PER_MESSAGE = 10_000


def silent(message: str) -> None:
    """Show no progress."""


def with_progress(items: Iterable[T], label: str, progress: Progress) -> Iterator[T]:
    """Yield the items, and report their count now and then. A short job reports nothing."""
    for count, item in enumerate(items, 1):
        yield item
        if count % ITEMS_PER_MESSAGE == 0:
            progress(f"{label}: {count:,}")
