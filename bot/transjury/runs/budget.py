"""Caps on spending that hold with calls in flight: each call first reserves its worst case."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from transjury.domain.errors import UserError
from transjury.domain.run_config import Budget as Caps
from transjury.domain.spending import Spend
from transjury.render import dollars
from transjury.store import Store
from transjury.store.files import write_text
from transjury_providers import Call, Client, Model, ProviderError, Reply, prices
from transjury_providers.errors import LostReplyError, StoppedError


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
    """The money of one command, named by `cause`. Safe to share between threads.

    `spent` includes the command's earlier jobs, and `left` is what the tightest cap still allows.
    """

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
        self._halted = ""
        self._unsaved, self._file = 0.0, self._new_file()
        self._read_ledger()

    def require(self, estimate: float) -> None:
        """Refuse, before any of it is spent, work that is expected to pass a cap."""
        if estimate > self.left:
            raise self._refusal(f"This would cost about {dollars(estimate)}")

    def reserve(self, worst_case: float) -> AbstractContextManager[Hold]:
        """Waits while calls in flight hold the money; raises `OverBudgetError` if it is gone."""
        return self._reserve(lambda: worst_case)

    @contextmanager
    def _reserve(self, bound: Callable[[], float]) -> Iterator[Hold]:
        """`bound` is asked again after each wait, because a first reply tightens it."""
        with self._changed:
            while (worst_case := bound()) > max(self.left - self._reserved, 0) and not self._halted:
                if not self._holds:
                    raise self._refusal(f"The next call could cost {dollars(worst_case)}")
                self._changed.wait()
            if self._halted:
                raise StoppedError(self._halted)
            self._reserved += worst_case
            self._holds += 1
        hold = Hold(worst_case)
        try:
            yield hold
        finally:
            self._settle(worst_case, hold.dollars)

    def ask(self, client: Client, call: Call) -> Reply:
        """`client.ask`, within the caps."""
        with self._reserve(lambda: client.worst_case(call)) as hold:
            try:
                reply = client.ask(call)
            except ProviderError as error:
                if not isinstance(error, LostReplyError):
                    hold.dollars = 0
                raise
            hold.dollars = charge(client.model, reply, otherwise=hold.dollars)
            return reply

    def halt(self, reason: str) -> None:
        """Reserve nothing more."""
        with self._changed:
            self._halted = reason
            self._changed.notify_all()

    def save(self) -> None:
        """Enter in the ledger, as a new file, what was spent since the last save."""
        with self._changed:
            if self._store:
                _enter_unsaved(self._store)
            self._unsaved, self._file = 0.0, self._new_file()

    def correct(self, name: str, spend: Spend) -> None:
        """Enter, once, the difference between what a batch held and what it cost."""
        if self._store:
            self.save()
            self._store.spending.add(f"{_month(spend.at)}/{name}", [spend])
            self._read_ledger()

    def _settle(self, reserved: float, spent: float) -> None:
        with self._changed:
            self._holds -= 1
            self._reserved = self._reserved - reserved if self._holds else 0.0
            self.left -= spent
            self.spent += spent
            self._unsaved += spent
            self._changed.notify_all()
            if self._store and spent:
                tally = self._blank.model_copy(update={"dollars": self._unsaved})
                self._store.unsaved_spending.replace(self._file, [tally])

    def _new_file(self) -> str:
        return f"{_month(self._blank.at)}/{uuid.uuid4().hex[:16]}"

    def _read_ledger(self) -> None:
        now, caps = self._blank.at, self._caps
        this_month = self._entered(now)
        recent = this_month + self._entered(now.replace(day=1) - timedelta(days=1))
        own = [spend for spend in recent if spend.cause == self._blank.cause]
        self.spent = _total(own)
        left = {
            f"budget.per_command ({dollars(caps.per_command)})": caps.per_command - self.spent,
            f"budget.per_month ({dollars(caps.per_month)})": caps.per_month - _total(this_month),
        }
        if share := self._share:
            used = _total([spend for spend in own if spend.shard == share.shard])
            left["this job's share of the budget"] = share.dollars - used
        self._tightest_cap = min(left, key=left.__getitem__)
        self.left = max(left[self._tightest_cap], 0)

    def _entered(self, month: datetime) -> list[Spend]:
        return list(self._store.spending.under(_month(month))) if self._store else []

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
    if store is None:
        yield Budget(None, cause, now)
        return
    with _only_spender(store):
        _enter_unsaved(store)  # left by a process that was killed
        budget = Budget(store, cause, now, share)
        try:
            yield budget
        finally:
            budget.save()


def charge(model: Model, reply: Reply, *, otherwise: float, batch: bool = False) -> float:
    """What the caps count for a reply; `otherwise` when nothing tells what it used."""
    if reply.cost is not None:
        return reply.cost
    if reply.usage:
        return prices.counted(model, reply.usage, batch=batch)
    guess = reply.guessed_usage
    return min(prices.counted(model, guess), otherwise) if guess else otherwise


@contextmanager
def _only_spender(store: Store) -> Iterator[None]:
    """Two processes in one folder would each see the whole cap, and make the same calls."""
    import portalocker

    write_text(store.spending_lock.with_name(".gitignore"), "*\n")
    lock = portalocker.Lock(store.spending_lock, fail_when_locked=True)
    try:
        lock.acquire()
    except portalocker.AlreadyLocked:
        raise UserError("Another paid command is running in this folder; let it finish.") from None
    try:
        yield
    finally:
        lock.release()


def _enter_unsaved(store: Store) -> None:
    for name in store.unsaved_spending.names():
        store.spending.add(name, store.unsaved_spending.get(name))
        store.unsaved_spending.remove(name)


def _month(at: datetime) -> str:
    return f"{at:%Y-%m}"


def _total(spends: list[Spend]) -> float:
    return sum(spend.dollars for spend in spends)
