"""Telling the user how far a long job has come."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str], None]
SECONDS_PER_MESSAGE = 2.0


def silent(message: str) -> None:
    """Show no progress."""


def with_progress(
    items: Iterable[T], label: str, progress: Progress, total: int | None = None
) -> Iterator[T]:
    """Yield the items, and report their count now and then. A short job reports nothing."""
    if isinstance(items, Sized):
        total = len(items)
    out_of = "" if total is None else f" of {total:,}"
    last_message = time.monotonic()
    for count, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last_message >= SECONDS_PER_MESSAGE:
            progress(f"{label}: {count:,}{out_of}")
            last_message = time.monotonic()
