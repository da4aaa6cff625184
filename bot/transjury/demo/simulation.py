"""A stand-in for GitHub: the issues, the clock, the workflows and the merge button."""

import random
import re
from datetime import datetime, timedelta

from transjury.demo.people import MAINTAINER
from transjury.demo.provider import SampleProvider
from transjury.demo.scenario import Translations
from transjury.git import Repository, git
from transjury.github.local import LocalTracker
from transjury.handlers.services import Services
from transjury.handlers.sync import sync
from transjury.handlers.work import WorkerServices, work
from transjury.records.errors import UserError
from transjury.store import Store


class Simulation:
    def __init__(self, repository: Repository, translations: Translations, start: datetime) -> None:
        self.store = Store(repository.root)
        self.github = LocalTracker(self.now, [MAINTAINER.login], _last_issue(self.store) + 1)
        self.rng = random.Random(0)
        self._repository = repository
        self._translations = translations
        self._time = start

    def now(self) -> datetime:
        return self._time

    def wait(self, **span: float) -> None:
        """Move the clock forward. The arguments are those of `timedelta`."""
        self._time += timedelta(**span)

    def sync(self) -> None:
        """Do what the sync workflow does."""
        services = Services(
            repository=self._repository,
            reader=self.github,
            writer=self.github,
            pulls=self.github,
            now=self.now,
            sleep=lambda seconds: self.wait(seconds=seconds),
            rng=self.rng,
            say=lambda line: None,
        )
        result = sync(services)
        if result.failures:
            raise UserError(*result.failures)

    def work(self) -> None:
        """Do what the work workflow does."""
        services = WorkerServices(
            repository=self._repository,
            connect=lambda model: SampleProvider(model, self._translations[model.id]),
            environ={},
            now=self.now,
            say=lambda line: None,
            holder="",
            finished=lambda holder: False,
            wake_sync=lambda: None,
        )
        work(services)

    def merge(self, pull: int) -> None:
        root = self._repository.root
        git(root, "fetch", "-q", "origin", self.github.pulls[pull])
        git(root, "merge", "-q", "--no-ff", "--no-verify", "-m", "Merge an entry", "FETCH_HEAD")
        git(root, "push", "-q", "origin", self._repository.branch)
        self.github.close_issue(pull)

    def replies(self, number: int) -> list[str]:
        """Return the bot's comments on an issue, oldest first."""
        return [comment.body for comment in self.github.issues[number].comments if comment.ours]


def _last_issue(store: Store) -> int:
    """Return the highest issue number that a stored entry or vote names, so that none is reused."""
    numbers = [vote.issue or 0 for vote in store.judgments]
    for entry_id in store.entries():
        match = re.search(r"-issue-(\d+)$", entry_id)
        if match:
            numbers.append(int(match[1]))
    return max(numbers, default=0)
