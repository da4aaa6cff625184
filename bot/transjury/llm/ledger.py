"""The record of money paid, in `results/spending/`, and what the caps allow on top of it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from transjury.records.errors import UserError
from transjury.records.run_config import BudgetConfig as Caps
from transjury.records.spending import Spend
from transjury.reports import dollars
from transjury.store import Store
from transjury.store.files import write_text


@dataclass(frozen=True)
class Share:
    """What one of several parallel jobs may spend."""

    shard: str
    dollars: float


@dataclass(frozen=True)
class Balance:
    """What a command has spent in all its jobs, and what is left of the tightest cap.

    `is_first_job` is false if an earlier job of the command has reserved money.
    """

    spent: float
    left: float
    tightest_cap: str
    left_of_command: float
    left_of_month: float
    is_first_job: bool


class Ledger:
    """The ledger as one command, named by `cause`, sees it. Without a store it keeps nothing."""

    def __init__(self, store: Store | None, cause: str, now: datetime, share: Share | None) -> None:
        self._store = store
        self._caps = store.config().budget if store else Caps()
        self._cause = cause
        self._now = now
        self._share = share
        self._journalled = 0.0
        self._journal_file = self._new_file()

    def balance(self) -> Balance:
        """Add up the ledger. A command that began last month still counts what it spent then."""
        this_month = self._spends_in(self._now)
        last_month = self._spends_in(self._now.replace(day=1) - timedelta(days=1))
        own = [spend for spend in this_month + last_month if spend.cause == self._cause]

        caps = self._caps
        left_of_command = caps.per_command - _total(own)
        left_of_month = caps.per_month - _total(this_month)
        left = {
            f"budget.per_command ({dollars(caps.per_command)})": left_of_command,
            f"budget.per_month ({dollars(caps.per_month)})": left_of_month,
        }
        shard = self._share.shard if self._share else ""
        of_shard = [spend for spend in own if spend.shard == shard]
        if self._share:
            left["this job's share of the budget"] = self._share.dollars - _total(of_shard)
        tightest = min(left, key=lambda cap: left[cap])
        return Balance(
            spent=_total(own),
            left=max(left[tightest], 0),
            tightest_cap=tightest,
            left_of_command=left_of_command,
            left_of_month=left_of_month,
            is_first_job=not any(spend.reserved for spend in of_shard),
        )

    def journal(self, amount: float) -> None:
        """Add a cost to the running total on disk, which outlives a killed process."""
        self._journalled += amount
        if self._store:
            total = self._spend(self._journalled)
            self._store.unsaved_spending.replace(self._journal_file, [total])

    def enter_journal(self) -> None:
        """Move the running total into the ledger, and start a new one."""
        if self._store:
            enter_journals(self._store)
        self._journalled = 0.0
        self._journal_file = self._new_file()

    def enter(self, amount: float, *, reserved: bool = False) -> None:
        """Enter an amount as a new file. A negative one gives money back."""
        if self._store:
            self._store.spending.add(self._new_file(), [self._spend(amount, reserved=reserved)])

    def enter_once(self, name: str, spend: Spend) -> None:
        """Enter a line under a name, unless the ledger has that name already."""
        if self._store:
            self._store.spending.add(f"{_month(spend.at)}/{name}", [spend])

    def _spend(self, amount: float, *, reserved: bool = False) -> Spend:
        return Spend(
            cause=self._cause,
            dollars=amount,
            at=self._now,
            shard=self._share.shard if self._share else "",
            reserved=True if reserved else None,
        )

    def _spends_in(self, month: datetime) -> list[Spend]:
        if self._store is None:
            return []
        return list(self._store.spending.under(_month(month)))

    def _new_file(self) -> str:
        return f"{_month(self._now)}/{uuid.uuid4().hex[:16]}"


def enter_journals(store: Store) -> None:
    """Move every running total on disk into the ledger."""
    for name in store.unsaved_spending.names():
        store.spending.add(name, store.unsaved_spending.get(name))
        store.unsaved_spending.remove(name)


@contextmanager
def lock_ledger(store: Store) -> Iterator[None]:
    """Refuse a second paid command in one folder: each would see the whole cap."""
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


def _month(at: datetime) -> str:
    return f"{at:%Y-%m}"


def _total(spends: list[Spend]) -> float:
    return sum(spend.dollars for spend in spends)
