"""What one job of the work workflow has at hand."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from transjury.git import Repository
from transjury.git.lease import Lease
from transjury.handlers.work.publisher import Publisher
from transjury.runs.shards import Shard
from transjury.store import Store
from transjury_providers import Connect


@dataclass(frozen=True)
class WorkerServices:
    """Everything outside the process.

    `holder` names this workflow run. `finished` and `was_cancelled` answer for another run, given
    its name. `wake_sync` starts a sync pass, which shows the new reports.
    """

    repository: Repository
    connect: Connect
    environ: Mapping[str, str]
    now: Callable[[], datetime]
    say: Callable[[str], None]
    holder: str
    finished: Callable[[str], bool]
    wake_sync: Callable[[], None]
    was_cancelled: Callable[[str], bool] = lambda holder: False


class WorkJob:
    """One job. `shard` is set if it does only a part of one large request."""

    def __init__(self, services: WorkerServices, shard: Shard | None = None) -> None:
        self.services = services
        self.shard = shard
        repository = services.repository
        self.store = Store(repository.root)
        lease = Lease(repository, "work", services.holder, services.now, services.finished)
        self.publisher = Publisher(
            repository, lease, services.wake_sync, shares_lease=shard is not None
        )
        self._deadline = services.now() + timedelta(minutes=self.store.config().budget.minutes)

    def out_of_time(self) -> bool:
        return self.services.now() >= self._deadline
