"""Caps on spending that hold with calls in flight: each call first reserves its worst case."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from transjury.domain.errors import UserError
from transjury.domain.run_config import Budget as Caps
from transjury.domain.spending import Spend
from transjury.render import dollars
from transjury.store import Store
from transjury_providers import Call, Client, ProviderError, Reply, prices
from transjury_providers.errors import LostReplyError


class OverBudgetError(UserError):
    """Nothing was sent."""


@dataclass
class Hold:
    """Set `dollars` to what was really spent; until then it is the amount reserved."""

    dollars: float


@dataclass(frozen=True)
class Share:
    """What one of several parallel jobs may spend."""

    shard: str
    dollars: float


class Budget:
    """The money of one command, named by `cause`. Safe to share between threads."""

    def __init__(
        self, store: Store | None, cause: str, now: datetime, share: Share | None = None
    ) -> None:
        self._store = store
        self._caps = store.config().budget if store else Caps()
        self._blank = Spend(cause=cause, dollars=0, at=now, shard=share.shard if share else "")
        self._share = share
        self._changed = threading.Condition()
        self._reserved = 0.0
        self._holds = 0
        self._unsaved = 0.0
        self._file = self._new_file()
        self.spent = 0.0
        self.left, self._tightest_cap = self._read_ledger()

    def require(self, estimate: float) -> None:
        """Refuse, before any of it is spent, work that is expected to pass a cap."""
        if estimate > self.left:
            raise self._refusal(f"This would cost about {dollars(estimate)}")

    @contextmanager
    def reserve(self, worst_case: float) -> Iterator[Hold]:
        """Waits while calls in flight hold the money; raises `OverBudgetError` if it is gone."""
        with self._changed:
            while worst_case > self.left - self._reserved:
                if not self._holds:
                    self._changed.notify()
                    raise self._refusal(f"The next call could cost {dollars(worst_case)}")
                self._changed.wait()
            self._reserved += worst_case
            self._holds += 1
        hold = Hold(worst_case)
        try:
            yield hold
        finally:
            self._settle(worst_case, hold.dollars)

    def ask(self, client: Client, call: Call) -> Reply:
        """`client.ask`, within the caps."""
        with self.reserve(prices.worst_case(client.model, call)) as hold:
            try:
                reply = client.ask(call)
            except ProviderError as error:
                if not isinstance(error, LostReplyError):
                    hold.dollars = 0
                raise
            if reply.cost is not None:
                hold.dollars = reply.cost
            elif reply.usage:
                hold.dollars = prices.counted(client.model, reply.usage)
            return reply

    def save(self) -> None:
        """Enter in the ledger, as a new file, what was spent since the last save."""
        with self._changed:
            if self._store and self._unsaved:
                self._store.spending.add(self._file, [self._unsaved_spend()])
            self._unsaved, self._file = 0.0, self._new_file()

    def _settle(self, reserved: float, spent: float) -> None:
        with self._changed:
            self._holds -= 1
            self._reserved = self._reserved - reserved if self._holds else 0.0
            self.left -= spent
            self.spent += spent
            self._unsaved += spent
            self._changed.notify_all()

    def _unsaved_spend(self) -> Spend:
        return self._blank.model_copy(update={"dollars": self._unsaved})

    def _new_file(self) -> str:
        return f"{month(self._blank.at)}/{uuid.uuid4().hex[:16]}"

    def _read_ledger(self) -> tuple[float, str]:
        now, caps = self._blank.at, self._caps
        months = (now, now.replace(day=1) - timedelta(days=1))
        this, last = (
            list(self._store.spending.under(month(m))) if self._store else [] for m in months
        )
        own = [spend for spend in this + last if spend.cause == self._blank.cause]
        left = {
            f"budget.per_command ({dollars(caps.per_command)})": caps.per_command - _total(own),
            f"budget.per_month ({dollars(caps.per_month)})": caps.per_month - _total(this),
        }
        if share := self._share:
            used = _total([spend for spend in own if spend.shard == share.shard])
            left["this job's share of the budget"] = share.dollars - used
        tightest = min(left, key=left.__getitem__)
        return max(left[tightest], 0), tightest

    def _refusal(self, need: str) -> OverBudgetError:
        return OverBudgetError(
            f"{need}, and {dollars(max(self.left, 0))} is left of {self._tightest_cap}. "
            "Ask for less, or raise the cap in config.yaml."
        )


@contextmanager
def open_budget(
    store: Store | None, cause: str, now: datetime, share: Share | None = None
) -> Iterator[Budget]:
    """Saves however the block ends. With no store, only the default cap per command applies."""
    budget = Budget(store, cause, now, share)
    try:
        yield budget
    finally:
        budget.save()


def month(at: datetime) -> str:
    return f"{at:%Y-%m}"


def _total(spends: list[Spend]) -> float:
    return sum(spend.dollars for spend in spends)
