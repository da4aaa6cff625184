"""Caps on spending that hold with calls in flight: each call first reserves its worst case."""

import signal
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from transjury.records.errors import UserError
from transjury.records.run_config import Budget as Caps
from transjury.records.spending import Spend
from transjury.reports import dollars
from transjury.store import Store
from transjury.store.files import write_text
from transjury_providers import Call, Client, Model, ProviderError, Reply, prices
from transjury_providers.errors import StoppedError

# A killed job's reservation is never given back, so it takes at most this part of what is left.
_MOST_RESERVED = 0.25
_HEADROOM = 1.5  # a reservation outlasts the calls that wait for it, which saves pushes
_LEAST_GROWTH = 1.2
_ROUNDING = 1e-9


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

    `publish` pushes what is on disk. A job that has one may lose its disk at any moment, so it
    pushes a reservation first, and makes only the calls that the reservation covers.
    """

    def __init__(
        self,
        store: Store | None,
        cause: str,
        now: datetime,
        share: Share | None = None,
        publish: Callable[[], object] | None = None,
    ) -> None:
        self.halted = ""
        self._stopped = ""
        self._store = store
        self._caps = store.config().budget if store else Caps()
        self._blank = Spend(cause=cause, dollars=0, at=now, shard=share.shard if share else "")
        self._share = share
        self._publish = publish
        self._changed = threading.Condition()
        self._saving = threading.RLock()
        self._clients: set[Client] = set()
        self._held = 0.0  # the worst case of the calls in flight
        self._holds = 0
        self._wanted = 0.0  # the worst case of the calls that wait for money
        self._reserved = 0.0  # pushed to the ledger, and not spent yet
        self._reserving = False
        self._unsaved = 0.0  # spent, and not in the ledger yet
        self._file = self._new_file()
        self._read_ledger()

    def require(self, estimate: float) -> None:
        """Refuse, before any of it is spent, work that is expected to pass a cap."""
        if estimate > self.left:
            raise self._refusal(f"This would cost about {dollars(estimate)}")

    def reserve(self, worst_case: float) -> AbstractContextManager[Hold]:
        """Waits while calls in flight hold the money; raises `OverBudgetError` if it is gone."""
        return self._hold(lambda: worst_case)

    def ask(self, client: Client, call: Call) -> Reply:
        """`client.ask`, within the caps. An attempt whose reply was lost counts in full."""

        def pay(attempt: Callable[[], Reply]) -> Reply:
            with self._hold(lambda: client.worst_case(call)) as hold:
                try:
                    reply = attempt()
                except ProviderError as error:
                    if not error.maybe_billed:
                        hold.dollars = 0
                    raise
                hold.dollars = charge(client.model, reply, otherwise=hold.dollars)
                return reply

        with self._changed:
            self._clients.add(client)
            if self._stopped:
                raise StoppedError(self._stopped)
        return client.ask(call, pay)

    def halt(self, reason: str) -> None:
        """Start no more calls or batches. Calls in flight finish."""
        with self._changed:
            self.halted = self.halted or reason
            self._changed.notify_all()
        self.stop_clients(self.halted)

    def stop_clients(self, reason: str) -> None:
        """Start no more calls, not even those that wait for a rate limit."""
        with self._changed:
            self._stopped = self._stopped or reason
            clients = list(self._clients)
        for client in clients:
            client.stop(reason)

    def save(self, write: Callable[[], object] = lambda: None) -> None:
        """Call `write`, enter what was spent in the ledger, and publish both.

        Write to the store only in this way while calls are made: any thread may be publishing.
        """
        with self._saving:
            write()
            self._enter_spending()
            if self._publish:
                self._publish()

    def settle(self) -> None:
        """Give back what was reserved and not spent. A call still in flight counts in full."""
        with self._saving:
            self._enter_spending()
            with self._changed:
                unused = self._reserved - self._held
                self._reserved = self._held
            if unused:
                self._enter(-unused)
                if self._publish:
                    self._publish()

    def correct(self, name: str, spend: Spend) -> None:
        """Enter, once, the difference between what a batch held and what it cost."""
        if self._store:
            self.settle()
            self._store.spending.add(f"{_month(spend.at)}/{name}", [spend])
            self._read_ledger()

    @contextmanager
    def _hold(self, bound: Callable[[], float]) -> Iterator[Hold]:
        with self._changed:
            worst_case = self._wait_for_money(bound)
            self._held += worst_case
            self._holds += 1
        hold = Hold(worst_case)
        try:
            yield hold
        finally:
            self._release(worst_case, hold.dollars)

    def _wait_for_money(self, bound: Callable[[], float]) -> float:
        """Return a call's worst case once the caps and the reservation have room for it."""
        while True:
            if self.halted:
                raise StoppedError(self.halted)
            worst_case = bound()  # asked again after each wait, because a first reply tightens it
            fits_caps = worst_case <= max(self.left - self._held, 0)
            is_covered = not self._publish or worst_case <= max(self._reserved - self._held, 0)
            if fits_caps and is_covered:
                return worst_case
            if not fits_caps and not self._holds:
                raise self._refusal(f"The next call could cost {dollars(worst_case)}")
            more = self._more_to_reserve(worst_case) if fits_caps else 0
            if more:
                self._push_reservation(more)
            else:
                self._wanted += worst_case
                self._changed.wait()
                self._wanted -= worst_case

    def _more_to_reserve(self, worst_case: float) -> float:
        """Return the dollars to add to the reservation, or 0 if this call should wait instead."""
        if self._reserving:
            return 0
        demand = self._held + self._wanted + worst_case
        target = min(demand * _HEADROOM, self.left * _MOST_RESERVED)
        if not self._holds:
            return max(target, worst_case + _ROUNDING) - self._reserved
        is_worth_a_push = target >= max(self._reserved * _LEAST_GROWTH, self._held + worst_case)
        return target - self._reserved if is_worth_a_push else 0

    def _push_reservation(self, more: float) -> None:
        """Add to the reservation. Calls that are already covered go on during the push."""
        self._reserving = True
        self._changed.release()
        try:
            self.save(lambda: self._enter(more, reserved=True))
        except BaseException as error:
            self.halt(str(error) or "Interrupted.")
            raise
        finally:
            self._changed.acquire()
            self._reserved += more  # even after a failed push, so that `settle` gives it back
            self._reserving = False
            self._changed.notify_all()

    def _release(self, held: float, spent: float) -> None:
        with self._changed:
            self._holds -= 1
            self._held = self._held - held if self._holds else 0.0
            self.left -= spent
            self.spent += spent
            covered = min(spent, self._reserved)
            self._reserved -= covered
            self._unsaved += spent - covered
            self._changed.notify_all()
            if self._store and spent > covered:
                tally = self._blank.model_copy(update={"dollars": self._unsaved})
                self._store.unsaved_spending.replace(self._file, [tally])

    def _enter_spending(self) -> None:
        with self._changed:
            if self._store:
                _enter_unsaved(self._store)
            self._unsaved = 0.0
            self._file = self._new_file()

    def _enter(self, amount: float, *, reserved: Literal[True] | None = None) -> None:
        if self._store:
            spend = self._blank.model_copy(update={"dollars": amount, "reserved": reserved})
            self._store.spending.add(self._new_file(), [spend])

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
    store: Store | None,
    cause: str,
    now: datetime,
    share: Share | None = None,
    publish: Callable[[], object] | None = None,
) -> Iterator[Budget]:
    """Settles however the block ends. With no store, only the default cap per command applies."""
    with _sigterm_interrupts():
        if store is None:
            yield Budget(None, cause, now)
            return
        with _only_spender(store):
            _enter_unsaved(store)  # left by a process that was killed
            budget = Budget(store, cause, now, share, publish)
            try:
                yield budget
            finally:
                budget.settle()


@contextmanager
def _sigterm_interrupts() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, so that what was paid for is saved."""
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread can handle a signal
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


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
