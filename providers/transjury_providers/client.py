"""The one layer that retries calls, around any provider."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from transjury_providers import prices
from transjury_providers.calls import Call, Model, Provider, Reply, StreamProvider, reply_limit
from transjury_providers.error_text import says_model_is_unknown
from transjury_providers.errors import (
    FatalError,
    ForbiddenError,
    NotFoundError,
    ProviderError,
    RateLimitError,
    StoppedError,
    TransientError,
)
from transjury_providers.reply_text import cleaned
from transjury_providers.retirements import retirement_of
from transjury_providers.throttle import Throttle

ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 120
_CONCURRENCY_ELSEWHERE = 16
# Each failure adds points, and an answer clears them. At the most points, the model is given up.
_MOST_POINTS = 30
_POINTS_FOR_AN_OUTAGE = 10
_POINTS_FOR_A_RATE_LIMIT = 3
_POINTS_FOR_A_REJECTION = 1

Attempt = Callable[[], Reply]
# Makes one attempt, and counts what it cost. A budget passes one to `Client.ask`.
Pay = Callable[[Attempt], Reply]


def uncounted(attempt: Attempt) -> Reply:
    """Make an attempt without counting its cost."""
    return attempt()


class Client:
    """Calls one model, with retries and at a pace that it accepts. Threads may share it."""

    def __init__(self, model: Model, provider: Provider) -> None:
        self.model = model
        self.provider = provider
        usual_concurrency = _CONCURRENCY_ELSEWHERE if model.base_url else model.vendor.concurrency
        self.concurrency = model.concurrency or usual_concurrency
        self._throttle = Throttle(self.concurrency)
        self._lock = threading.Lock()
        self._answers = 0
        self._failure_points = 0
        # For each system message in the vendor's cache: the most tokens that it can have.
        self._cached: dict[str, int | None] = {}
        self._cache_writers: set[str] = set()  # the messages that a call is writing there now
        self._cache_changed = threading.Condition()
        self._highest_cost = 0.0

    def check(self, today: date) -> None:
        """Raise `FatalError` for a refused key or a retired or unknown model. Costs nothing."""
        retirement = retirement_of(self.model)
        if retirement and retirement.on <= today:
            raise FatalError(retirement.sentence(today))
        try:
            self.provider.check(today)
        except NotFoundError as error:
            if says_model_is_unknown(error, self.model):
                raise FatalError(f"The provider has no model '{self.model.id}'.") from None
        except ForbiddenError:
            pass  # Some keys may call a model, but not ask about it.
        except FatalError:
            raise
        except ProviderError:
            pass  # Many servers do not describe their models. The first call will tell.

    def ask(self, call: Call, pay: Pay = uncounted) -> Reply:
        """Return the reply to a call. Every attempt, the retries too, is made through `pay`.

        The first call with a cacheable prompt goes alone, so that the cache is written once. The
        others wait until its reply is in or, if that is streamed, until it begins.
        """
        if not call.cacheable or not self._take_turn_to_cache(call.system):
            return self._ask_with_retries(call, pay)
        try:
            reply = self._ask_with_retries(call, pay)
            self._note_cached(call, reply.usage.input if reply.usage else None)
            return reply
        finally:
            with self._cache_changed:
                self._cache_writers.discard(call.system)
                self._cache_changed.notify_all()

    def worst_case(self, call: Call, *, batch: bool = False) -> float:
        """Return the most that one attempt can cost, in the dollars that a cap counts."""
        system_tokens = self._cached.get(call.system)
        dollars = prices.worst_case(self.model, call, batch=batch, system_tokens=system_tokens)
        # Nothing bounds what a program spends, so what it has reported is the best guide.
        return max(dollars, self._highest_cost) if self.model.program else dollars

    def note_cost(self, dollars: float) -> None:
        """Take note of what a call has cost. The worst case of a program is never less."""
        with self._lock:
            self._highest_cost = max(self._highest_cost, dollars)

    def stop(self, reason: str) -> None:
        """Let calls in flight finish, and send no more."""
        self._throttle.close(StoppedError(reason))

    def _take_turn_to_cache(self, system: str) -> bool:
        """Wait while another call writes a prompt to the cache. Say whether this one has to."""
        with self._cache_changed:
            self._cache_changed.wait_for(
                lambda: system in self._cached or system not in self._cache_writers
            )
            if system in self._cached:
                return False
            self._cache_writers.add(system)
            return True

    def _note_cached(self, call: Call, input_tokens: int | None = None) -> None:
        # A document's own tokens would swamp those of the prompt.
        most_tokens = None if call.is_document else input_tokens
        with self._cache_changed:
            self._cached.setdefault(call.system, most_tokens)
            self._cache_changed.notify_all()

    def _send(self, call: Call) -> Reply:
        if call.is_document and isinstance(self.provider, StreamProvider):
            return self.provider.stream(call, on_begin=lambda: self._note_cached(call))
        return self.provider.send(call)

    def _ask_with_retries(self, call: Call, pay: Pay) -> Reply:
        answers_before = self._answers
        failures = 0
        while True:
            try:
                return pay(lambda: self._attempt(call))
            except RateLimitError:
                # This is free, and no fault of this call. The points end an endless rate limit.
                continue
            except TransientError as error:
                failures += 1
                if failures < ATTEMPTS:
                    self._wait_before_retry(error, failures)
                    continue
                if self._answers == answers_before:
                    self._add_points(error, _POINTS_FOR_AN_OUTAGE)
                raise
            except ProviderError as error:
                if self._answers == answers_before:
                    self._add_points(error, _POINTS_FOR_A_REJECTION)
                raise

    def _attempt(self, call: Call) -> Reply:
        with self._throttle.slot() as burst:
            started = time.perf_counter()
            try:
                reply = self._send(call)
            except RateLimitError as error:
                self._slow_down(error, burst)
                raise
            except FatalError as error:
                self._throttle.close(error)
                raise
            self._throttle.speed_up()
        latency_ms = round((time.perf_counter() - started) * 1000, 1)
        with self._lock:
            self._answers += 1
            self._failure_points = 0
        self.note_cost(reply.cost or 0)
        reply = cleaned(reply, call, reply_limit(self.model, call))
        return replace(reply, latency_ms=latency_ms)

    def _wait_before_retry(self, error: TransientError, failures: int) -> None:
        backoff = FIRST_BACKOFF_SECONDS * 3 ** (failures - 1)
        # Calls that failed together should not all come back together.
        backoff *= random.uniform(0.75, 1.25)
        self._throttle.sleep(min(error.retry_after or backoff, LONGEST_PAUSE_SECONDS))

    def _slow_down(self, error: RateLimitError, burst: int) -> None:
        earlier_rate_limits = self._failure_points / _POINTS_FOR_A_RATE_LIMIT
        backoff = FIRST_BACKOFF_SECONDS * 2 ** min(earlier_rate_limits, 6)
        pause = error.retry_after or backoff
        if earlier_rate_limits > 1:
            # The wait that the server named has not helped, so wait longer.
            pause = max(pause, backoff)
        if pause > LONGEST_PAUSE_SECONDS:
            message = f"{self.model.id} asks for a wait of {pause:.0f} s. {error}"
            self._throttle.close(FatalError(message))
        elif self._throttle.slow_down(burst, pause):
            self._add_points(error, _POINTS_FOR_A_RATE_LIMIT)

    def _add_points(self, error: ProviderError, points: int) -> None:
        with self._lock:
            self._failure_points += points
            if self._failure_points >= _MOST_POINTS:
                self._throttle.close(FatalError(f"{self.model.id} keeps failing. {error}"))
