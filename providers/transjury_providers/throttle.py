"""How many calls may be in flight: more while they succeed, half as many after a rate limit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from transjury_providers.errors import ProviderError

_FIRST_LIMIT = 64


class Throttle:
    """Holds back one model's calls. Safe to share between threads.

    The calls sent between two slowdowns are a burst. A server that is over its rate limit refuses
    many calls of one burst, and together they slow us down only once.
    """

    def __init__(self, highest_limit: int) -> None:
        self._highest_limit = highest_limit
        self._limit = float(min(highest_limit, _FIRST_LIMIT))
        self._in_flight = 0
        self._burst = 0
        self._resume_at = 0.0
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._why_closed = ProviderError()

    @contextmanager
    def slot(self) -> Iterator[int]:
        """Wait until one more call may be in flight. Yields the number of its burst."""
        with self._changed:
            self._wait_for_room()
            self._in_flight += 1
            burst = self._burst
        try:
            yield burst
        finally:
            with self._changed:
                self._in_flight -= 1
                free_slots = int(self._limit) - self._in_flight
                self._changed.notify(max(free_slots, 1))

    def speed_up(self) -> None:
        """Raise the limit after an answer: by one call, or by a quarter since a rate limit."""
        with self._changed:
            step = 1 if self._burst == 0 else 0.25
            self._limit = min(self._limit + step, self._highest_limit)

    def slow_down(self, burst: int, pause: float) -> bool:
        """Pause all calls. If this is its burst's first refusal, halve the limit and say so."""
        with self._changed:
            self._resume_at = max(self._resume_at, time.monotonic() + pause)
            if burst != self._burst:
                return False
            self._burst += 1
            self._limit = max(self._limit / 2, 1)
            return True

    def sleep(self, seconds: float) -> None:
        """Wait, but no longer than until the throttle is closed."""
        self._closed.wait(seconds)

    def close(self, why: ProviderError) -> None:
        """Let no more calls through. They raise the first reason that was given."""
        with self._changed:
            if not self._closed.is_set():
                self._why_closed = why
                self._closed.set()
            self._changed.notify_all()

    def _wait_for_room(self) -> None:
        while not self._closed.is_set():
            pause = self._resume_at - time.monotonic()
            if pause > 0:
                self._changed.wait(pause)
            elif self._in_flight >= int(self._limit):
                self._changed.wait()
            else:
                return
        # Each thread gets an error of its own, because raising one changes its traceback.
        raise type(self._why_closed)(str(self._why_closed))
