"""Telling the user how far a long job has come."""

from collections.abc import Callable, Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int | None], None]  # takes a label, a count and any total
SECONDS_PER_MESSAGE = 2.0


def silent(label: str, count: int, total: int | None) -> None:
    """Show no progress."""


def with_progress(
    items: Iterable[T], label: str, progress: Progress, total: int | None = None
) -> Iterator[T]:
    """Yield the items, and report their count now and then. A short job reports nothing."""
    if isinstance(items, Sized):
        total = len(items)
    last_message = monotonic()
    has_reported = False
    for count, item in enumerate(items, 1):
        yield item
        is_due = monotonic() - last_message >= SECONDS_PER_MESSAGE
        if is_due or (has_reported and count == total):
            progress(label, count, total)
            last_message = monotonic()
            has_reported = True
