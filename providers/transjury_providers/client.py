"""The one retry layer, around any provider. Safe to share between threads."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from transjury_providers.calls import Call, Model, Provider, Reply
from transjury_providers.errors import (
    FatalError,
    ForbiddenError,
    NotFoundError,
    ProviderError,
    RateLimitError,
    StoppedError,
    TransientError,
)
from transjury_providers.pacing import Pace
from transjury_providers.prices import worst_case
from transjury_providers.retirements import retirement

ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 120
# A model is given up at this many strikes with no answer between them.
_STRIKES = 30
_OUTAGE, _RATE_LIMIT, _REJECTION = 10, 3, 1

Attempt = Callable[[], Reply]
# Makes one attempt, and counts what it cost. A budget passes one to `Client.ask`.
Pay = Callable[[Attempt], Reply]


def uncounted(attempt: Attempt) -> Reply:
    """Make an attempt without counting its cost."""
    return attempt()


class Client:
    def __init__(self, model: Model, provider: Provider) -> None:
        self.model = model
        self.provider = provider
        self.concurrency = model.concurrency or (16 if model.base_url else 128)
        self._pace = Pace(self.concurrency)
        self._lock = threading.Lock()
        self._answers = 0
        self._strikes = 0
        self._warm: dict[str, int | None] = {}  # system message: the most tokens it has
        self._warming: dict[str, threading.Lock] = {}

    def check(self, today: date) -> None:
        """Raise `FatalError` for a refused key or a retired or unknown model. Costs nothing."""
        ending = None if self.model.base_url else retirement(self.model.id)
        if ending and ending.on <= today:
            raise FatalError(ending.sentence(today))
        try:
            self.provider.check(today)
        except NotFoundError as error:
            if self.model.id in str(error) and "/models/" not in str(error):
                raise FatalError(f"The provider has no model '{self.model.id}'.") from None
        except ProviderError as error:
            # Many servers do not describe models, and some keys may not ask. A call will tell.
            if isinstance(error, FatalError) and not isinstance(error, ForbiddenError):
                raise

    def ask(self, call: Call, pay: Pay = uncounted) -> Reply:
        """Return the reply to a call. Every attempt, the retries too, is made through `pay`.

        The first call with a cacheable prompt goes alone, so that the cache is written once.
        """
        if call.cacheable and call.system not in self._warm:
            with self._warming.setdefault(call.system, threading.Lock()):
                if call.system not in self._warm:
                    reply = self._ask(call, pay)
                    self._warm[call.system] = reply.usage.input if reply.usage else None
                    return reply
        return self._ask(call, pay)

    def worst_case(self, call: Call, *, batch: bool = False) -> float:
        """The most that this call can cost, in the dollars that a cap counts."""
        return worst_case(self.model, call, batch=batch, system_tokens=self._warm.get(call.system))

    def stop(self, reason: str) -> None:
        """Let calls in flight finish, and send no more."""
        self._pace.end(StoppedError(reason))

    def _ask(self, call: Call, pay: Pay) -> Reply:
        answers_before = self._answers
        failures = 0
        while True:
            try:
                return pay(lambda: self._send(call))
            except RateLimitError:
                continue  # free, and no fault of this call; strikes end an endless one
            except TransientError as error:
                failures += 1
                if failures == ATTEMPTS:
                    self._strike(error, _OUTAGE if self._answers == answers_before else 0)
                    raise
                backoff = FIRST_BACKOFF_SECONDS * 3 ** (failures - 1) * random.uniform(0.75, 1.25)
                self._pace.sleep(min(error.retry_after or backoff, LONGEST_PAUSE_SECONDS))
            except ProviderError as error:
                self._strike(error, _REJECTION if self._answers == answers_before else 0)
                raise

    def _send(self, call: Call) -> Reply:
        with self._pace.turn() as burst:
            started = time.perf_counter()
            try:
                reply = self.provider.send(call)
            except RateLimitError as error:
                self._slow_down(error, burst)
                raise
            except FatalError as error:
                self._pace.end(error)
                raise
            self._pace.speed_up()
        with self._lock:
            self._answers += 1
            self._strikes = 0
        return replace(reply, latency_ms=round((time.perf_counter() - started) * 1000, 1))

    def _slow_down(self, error: RateLimitError, burst: int) -> None:
        backoff = FIRST_BACKOFF_SECONDS * 2 ** min(self._strikes / _RATE_LIMIT, 6)
        # A wait that the server named and that did not help is lengthened.
        pause = max(error.retry_after or backoff, backoff if self._strikes > _RATE_LIMIT else 0)
        if pause > LONGEST_PAUSE_SECONDS:
            self._pace.end(FatalError(f"{self.model.id} asks for a wait of {pause:.0f} s. {error}"))
        elif self._pace.slow_down(burst, pause):
            self._strike(error, _RATE_LIMIT)

    def _strike(self, error: ProviderError, weight: int) -> None:
        with self._lock:
            self._strikes += weight
            if self._strikes >= _STRIKES:
                self._pace.end(FatalError(f"{self.model.id} keeps failing. {error}"))
