"""How many calls may be in flight: more while they succeed, half as many after a rate limit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from transjury_providers.errors import ProviderError

_FIRST_WIDTH = 64


class Pace:
    def __init__(self, widest: int) -> None:
        self._widest = widest
        self._width = float(min(widest, _FIRST_WIDTH))
        self._in_flight = 0
        self._slowdowns = 0
        self._resume_at = 0.0
        self._changed = threading.Condition()
        self._ended = threading.Event()
        self._why_ended = ProviderError()

    @contextmanager
    def turn(self) -> Iterator[int]:
        """Wait for room. Yields the number of the burst, whose refusals slow us only once."""
        with self._changed:
            while not self._ended.is_set():
                pause = self._resume_at - time.monotonic()
                if pause <= 0 and self._in_flight < int(self._width):
                    break
                self._changed.wait(pause if pause > 0 else None)
            self._raise_if_ended()
            self._in_flight += 1
            burst = self._slowdowns
        try:
            yield burst
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify(max(int(self._width) - self._in_flight, 1))

    def speed_up(self) -> None:
        """Doubles each round until the first rate limit, and grows by a quarter after it."""
        with self._changed:
            self._width = min(self._width + (0.25 if self._slowdowns else 1), self._widest)

    def slow_down(self, burst: int, pause: float) -> bool:
        """Say whether this is the first refusal of its burst."""
        with self._changed:
            self._resume_at = max(self._resume_at, time.monotonic() + pause)
            if burst != self._slowdowns:
                return False
            self._slowdowns += 1
            self._width = max(self._width / 2, 1)
            return True

    def sleep(self, seconds: float) -> None:
        self._ended.wait(seconds)

    def end(self, why: ProviderError) -> None:
        """Calls in flight finish; all others raise the first reason given."""
        with self._changed:
            if not self._ended.is_set():
                self._why_ended = why
                self._ended.set()
            self._changed.notify_all()

    def _raise_if_ended(self) -> None:
        if self._ended.is_set():
            raise type(self._why_ended)(str(self._why_ended))
