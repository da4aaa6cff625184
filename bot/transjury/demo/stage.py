"""Plays the part of GitHub: the tracker, the clock, the two workflows and the merge button."""

import random
import re
from datetime import datetime, timedelta

from transjury.demo.cast import MAINTAINER, Script, StandIn
from transjury.git import Repository, git
from transjury.github.local import LocalTracker
from transjury.handlers.services import Services
from transjury.handlers.sync import sync
from transjury.handlers.work import Workplace, work
from transjury.records.errors import UserError
from transjury.records.issues import Issue
from transjury.store import Store


class Stage:
    def __init__(self, repository: Repository, script: Script, start: datetime) -> None:
        self.script = script
        self.store = Store(repository.root)
        self.github = LocalTracker(self.now, [MAINTAINER.login], _last_issue(self.store) + 1)
        self.rng = random.Random(0)
        self._repository = repository
        self._time = start

    def now(self) -> datetime:
        return self._time

    def wait(self, **span: float) -> None:
        self._time += timedelta(**span)

    def sync(self) -> None:
        github = self.github
        services = Services(
            repository=self._repository,
            reader=github,
            writer=github,
            pulls=github,
            now=self.now,
            sleep=lambda seconds: self.wait(seconds=seconds),
            rng=self.rng,
            say=lambda done: None,
        )
        if failures := sync(services).failures:
            raise UserError(*failures)

    def work(self) -> None:
        place = Workplace(
            repository=self._repository,
            connect=lambda model: StandIn(self.script, model),
            environ={},
            now=self.now,
            say=lambda done: None,
            holder="",
            finished=lambda holder: False,
            wake_sync=lambda: None,
        )
        work(place)

    def merge(self, pull: int) -> None:
        root = self._repository.root
        git(root, "fetch", "-q", "origin", self.github.pulls[pull])
        git(root, "merge", "-q", "--no-ff", "--no-verify", "-m", "Merge an entry", "FETCH_HEAD")
        git(root, "push", "-q", "origin", self._repository.branch)
        self.github.close_issue(pull)

    def issue(self, number: int) -> Issue:
        return self.github.issues[number]

    def reply(self, number: int) -> str:
        return next(c.body for c in reversed(self.issue(number).comments) if c.ours)


def _last_issue(store: Store) -> int:
    """A copied benchmark's facts are named after its issues, whose numbers are therefore taken."""
    entries = (re.search(r"-issue-(\d+)$", name) for name in store.entries())
    votes = (vote.issue or 0 for vote in store.judgments)
    return max([*(int(found[1]) for found in entries if found), *votes], default=0)
