"""Caps on spending that hold while calls are in flight, and when a job is killed.

Each call *holds* its worst case until its real cost is known, so parallel calls cannot pass a cap.

A job on GitHub can lose its disk at any moment. So it pushes a *reservation* to the ledger, makes
only the calls whose holds the reservation covers, and gives back the rest when it ends.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime

from transjury.llm.ledger import Balance, Ledger, Share, enter_journals, lock_ledger
from transjury.records.errors import UserError
from transjury.records.spending import Spend
from transjury.reports import dollars
from transjury.store import Store
from transjury_providers.errors import StoppedError

# A killed job's reservation is never given back, so it takes at most this part of what is left.
_MOST_RESERVED = 0.25
# Jobs are seldom killed, so a command's first job takes more of the command's own cap.
_MOST_RESERVED_AT_FIRST = 0.8
# A push takes seconds. So reserve more than is needed now, and do not push for a small gain.
_HEADROOM = 1.5
_LEAST_GROWTH = 1.2
_ROUNDING = 1e-9


class OverBudgetError(UserError):
    """A cap does not allow this. Nothing was sent."""


@dataclass
class Hold:
    """Money set aside for one call. Set `dollars` to its real cost once that is known."""

    dollars: float


class Budget:
    """The money of one command, named by `cause`. Safe to share between threads.

    `spent` includes the command's earlier jobs, and `left` is what the tightest cap still allows.
    `publish` pushes what is on disk; without it, nothing is reserved.
    """

    def __init__(
        self,
        store: Store | None,
        cause: str,
        now: datetime,
        share: Share | None = None,
        publish: Callable[[], object] | None = None,
    ) -> None:
        self.halted = ""  # the reason, once `halt` has been called
        self._ledger = Ledger(store, cause, now, share)
        self._publish = publish
        self._halt_listeners: list[Callable[[str], None]] = []
        self._changed = threading.Condition()
        self._saving = threading.RLock()
        self._holds = 0
        self._held = 0.0  # the worst case of the calls in flight
        self._wanted = 0.0  # the worst case of the calls that wait for money
        self._reserved = 0.0  # pushed to the ledger, and not spent yet
        self._is_reserving = False
        self._read_balance()

    def require(self, estimate: float) -> None:
        """Raise `OverBudgetError` if work is expected to pass a cap."""
        if estimate > self.left:
            raise self._refusal(f"This would cost about {dollars(estimate)}")

    def reserve_ahead(self, worst_case: float, *, more_follow: bool = False) -> None:
        """Reserve for calls that are about to start together, so that one push covers them."""
        wanted = worst_case * _HEADROOM if more_follow else worst_case
        with self._changed:
            target = min(wanted, self.left * self._reservable_part)
            if self._publish and not self.halted and target > self._reserved * _LEAST_GROWTH:
                self._reserve(target - self._reserved + _ROUNDING)

    @contextmanager
    def hold(self, worst_case: Callable[[], float]) -> Iterator[Hold]:
        """Set money aside for a call. Waits while other calls hold it; raises if it is gone.

        `worst_case` is asked again after each wait, because a model's first reply lowers it.
        """
        with self._changed:
            amount = self._wait_for_money(worst_case)
            self._held += amount
            self._holds += 1
        hold = Hold(amount)
        try:
            yield hold
        finally:
            self._release(amount, hold.dollars)

    def halt(self, reason: str) -> None:
        """Start no more calls or batches. Calls in flight finish."""
        with self._changed:
            self.halted = self.halted or reason
            self._changed.notify_all()
        for listener in self._halt_listeners:
            listener(self.halted)

    def on_halt(self, listener: Callable[[str], None]) -> None:
        self._halt_listeners.append(listener)

    def save(self, write: Callable[[], object]) -> None:
        """Call `write`, enter what was spent in the ledger, and publish both.

        While calls are made, write to the store only in this way: any thread may be publishing.
        """
        with self._saving:
            write()
            with self._changed:
                self._ledger.enter_journal()
            if self._publish:
                self._publish()

    def settle(self) -> None:
        """Give back what was reserved and not spent. A call still in flight counts in full."""
        with self._saving:
            with self._changed:
                self._ledger.enter_journal()
                unused = self._reserved - self._held
                self._reserved = self._held
            if unused:
                self.save(lambda: self._ledger.enter(-unused))

    def correct(self, name: str, spend: Spend) -> None:
        """Enter, once, the difference between what a batch held and what it cost."""
        self.settle()
        self._ledger.enter_once(name, spend)
        self._read_balance()

    def _wait_for_money(self, worst_case: Callable[[], float]) -> float:
        """Return a call's worst case, once the caps and the reservation have room for it."""
        while not self.halted:
            amount = worst_case()
            fits_caps = amount <= max(self.left - self._held, 0)
            is_covered = not self._publish or amount <= max(self._reserved - self._held, 0)
            if fits_caps and is_covered:
                return amount
            if not fits_caps and not self._holds:
                raise self._refusal(f"The next call could cost {dollars(amount)}")

            more = self._more_to_reserve(amount) if fits_caps else 0
            if more:
                self._reserve(more)
            else:
                self._wanted += amount
                self._changed.wait()
                self._wanted -= amount
        raise StoppedError(self.halted)

    def _more_to_reserve(self, amount: float) -> float:
        """Return the dollars to add to the reservation for a call, or 0 if it should wait."""
        if self._is_reserving:
            return 0
        demand = self._held + self._wanted + amount
        target = min(demand * _HEADROOM, self.left * self._reservable_part)
        if not self._holds:  # no call will free any money, so this one must be covered
            return max(target, amount + _ROUNDING) - self._reserved
        if target < self._held + amount or target < self._reserved * _LEAST_GROWTH:
            return 0
        return target - self._reserved

    def _reserve(self, more: float) -> None:
        """Push a larger reservation. Calls that are already covered go on during the push."""
        self._is_reserving = True
        self._changed.release()
        try:
            self.save(lambda: self._ledger.enter(more, reserved=True))
        except BaseException as error:
            self.halt(str(error) or "Interrupted.")
            raise
        finally:
            self._changed.acquire()
            self._reserved += more  # even after a failed push, so that `settle` gives it back
            self._is_reserving = False
            self._changed.notify_all()

    def _release(self, held: float, cost: float) -> None:
        """End a hold, and count the call's cost: first against the reservation, which is pushed."""
        with self._changed:
            self._holds -= 1
            self._held = self._held - held if self._holds else 0.0  # drops rounding errors
            self.left -= cost
            self.spent += cost
            covered = min(cost, self._reserved)
            self._reserved -= covered
            self._changed.notify_all()
            if cost > covered:
                self._ledger.journal(cost - covered)

    def _read_balance(self) -> None:
        balance = self._ledger.balance()
        self.spent = balance.spent
        self.left = balance.left
        self._tightest_cap = balance.tightest_cap
        self._reservable_part = _reservable_part(balance)

    def _refusal(self, need: str) -> OverBudgetError:
        return OverBudgetError(
            f"{need}, and {dollars(max(self.left, 0))} is left of {self._tightest_cap}. "
            "Ask for less, or raise the cap in config.yaml."
        )


def _reservable_part(balance: Balance) -> float:
    """Return how much of what is left a job may reserve. Most of the month's money stays free."""
    if not balance.is_first_job or not balance.left:
        return _MOST_RESERVED
    within_month = _MOST_RESERVED * balance.left_of_month / balance.left_of_command
    return min(max(within_month, _MOST_RESERVED), _MOST_RESERVED_AT_FIRST)


@contextmanager
def open_budget(
    store: Store | None,
    cause: str,
    now: datetime,
    share: Share | None = None,
    publish: Callable[[], object] | None = None,
) -> Iterator[Budget]:
    """Open a command's budget, and settle it however the block ends.

    Inside the block, SIGTERM acts as Ctrl-C, so that what was paid for is saved. Without a store,
    only the default cap per command applies.
    """
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():  # no other can handle a signal
            previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
            cleanup.callback(signal.signal, signal.SIGTERM, previous)
        if store:
            cleanup.enter_context(lock_ledger(store))
            enter_journals(store)  # left by a process that was killed
        budget = Budget(store, cause, now, share, publish)
        cleanup.callback(budget.settle)
        yield budget
