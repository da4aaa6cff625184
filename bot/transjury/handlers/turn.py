"""One pass's view of the world, which every handler is given."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Literal

from transjury.analysis.corpus import Corpus
from transjury.git import Repository
from transjury.git.lease import Lease, LeaseLostError
from transjury.github import RateLimitError, Reader, TrackerError, Writer
from transjury.handlers.pacing import Pacing
from transjury.handlers.people import People
from transjury.parsing.markers import Marker
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Issue, Label
from transjury.records.memo import Memo
from transjury.reports import MAX_POST_LENGTH
from transjury.store import Store

if TYPE_CHECKING:
    from transjury.analysis.scorecards import Scorecards

# The runner's clock and GitHub's differ, and GitHub's lists lag a little.
CLOCK_SLACK = timedelta(minutes=5)
_WRITES_BETWEEN_SAVES = 20


@dataclass(frozen=True)
class World:
    """Everything outside the process. `pulls` may use another token than `writer`."""

    repository: Repository
    reader: Reader
    writer: Writer
    pulls: Writer
    now: Callable[[], datetime]
    sleep: Callable[[float], None]
    rng: random.Random
    say: Callable[[str], None]
    write_pause: float = 0
    holder: str = ""
    finished: Callable[[str], bool] = lambda holder: False
    deploy: Literal["never", "on_change", "now"] = "never"


class StopPassError(Exception):
    """Nothing more can be written, so no other item is worth trying."""


class Turn:
    """Reads are free. The first write takes the lease, which proves that they were current."""

    def __init__(self, world: World, lease: Lease, memo: Memo) -> None:
        self.world = world
        self.memo = memo
        self.tracker = world.reader
        self.store = Store(world.repository.root)
        self.corpus = Corpus(self.store)
        if lease.unreleased_until:  # that pass was killed before it could note its last writes
            latest = min(lease.unreleased_until, world.now())
            memo.writes += [int(latest.timestamp())] * _WRITES_BETWEEN_SAVES
        self.pacing = Pacing(memo, world.now, world.sleep, world.write_pause)
        self.people = People(self.tracker, self.corpus.config.voting, self.pacing, world.now)
        self.failures: list[str] = []
        self.head = world.repository.head()
        self.overtaken = False  # by a commit that the earlier handlers have not seen
        self.issues = {issue.number: issue for issue in self.tracker.open_issues()}
        self._unlisted: dict[int, Issue | None] = {}
        self._lease = lease
        self._writes = 0
        self._made_now: set[str] = set()
        self._tried: set[Marker] = set()

    @property
    def facts_changed(self) -> bool:
        """Whether anything was committed since the last pass that left nothing undone."""
        return self.head != self.memo.settled_head

    @cached_property
    def scorecards(self) -> "Scorecards":
        from transjury.analysis.scorecards import Scorecards

        return Scorecards(self.corpus)

    @cached_property
    def counted(self) -> dict[int | None, dict[int | None, datetime]]:
        """When each logged vote was cast, by issue and voter."""
        by_issue: dict[int | None, dict[int | None, datetime]] = {}
        for vote in self.store.judgments:
            by_issue.setdefault(vote.issue, {})[vote.voter.id] = vote.at
        return by_issue

    @contextmanager
    def item(self, what: str) -> Iterator[None]:
        """A failure inside is recorded, and the pass goes on to the next item."""
        try:
            yield
        except (RateLimitError, LeaseLostError, StopPassError):
            raise
        except (TrackerError, UserError) as error:
            self.failures.append(f"{what}: {error}")
        except Exception as error:  # a fault of ours must not block everyone else's votes
            self.failures.append(f"{what}: unexpected {error!r}")

    def hold(self, *, save_memo: bool = False) -> None:
        self._lease.memo = self.memo.model_dump_json()
        try:
            self._lease.renew(at_once=save_memo)
        except LeaseLostError:
            raise
        except UserError as error:
            raise StopPassError(str(error)) from None

    def write(self, writer: Writer | None = None) -> Writer:
        """The tracker, for one write."""
        self.pacing.before_write()
        self._writes += 1
        self.hold(save_memo=self._writes % _WRITES_BETWEEN_SAVES == 0)
        return writer or self.world.writer

    def publish(self, message: str, write: Callable[[], object]) -> None:
        """Commit facts. `write` runs again, with a new corpus, if the branch has moved."""

        attempts = count()

        def write_on_present_head() -> None:
            if next(attempts):
                self.overtaken = True
                self._follow_head()
            write()

        self.hold()
        try:
            if self.world.repository.publish(message, write_on_present_head):
                self.world.say(message)
        finally:
            self._follow_head()

    def issue(self, number: int) -> Issue | None:
        """As this pass first saw it. The list of open issues can lag, so ask before giving up."""
        if number not in self.issues and number not in self._unlisted:
            self._unlisted[number] = self.tracker.issue(number)
        issue = self.issues.get(number) or self._unlisted[number]
        if issue and issue.read_error:
            raise TrackerError(f"Issue {number} could not be read. {issue.read_error}")
        return issue

    def made_now(self, key: str) -> None:
        """Note a fact that this pass created, and which so cannot have been announced before."""
        self._made_now.add(key)

    def find_or_open(
        self, marker: Marker, since: datetime | None, title: str, body: str, label: Label
    ) -> Issue:
        """The issue with this marker. An earlier pass may have opened it and been cut off."""
        issue = marker.find(self.issues.values())
        if issue is None and marker.key not in self._made_now:
            issue = marker.find(self.tracker.own_closed_issues(since and since - CLOCK_SLACK))
        return issue or self.open_issue(marker, title, body, label)

    def open_issue(self, marker: Marker, title: str, body: str, label: Label) -> Issue:
        if marker in self._tried:
            raise TrackerError("Its issue may have been opened after all; the next pass will see.")
        self._tried.add(marker)
        body = marker.on(_fitted(body))
        number = self.write().create_issue(title, body, [label.name])
        self.world.say(f"Opened #{number}")
        self.issues[number] = Issue(
            number=number, title=title, body=body, author=None, ours=True, created=self.world.now()
        )
        return self.issues[number]

    def update_issue(self, issue: Issue, marker: Marker, body: str) -> None:
        body = marker.on(_fitted(body))
        if issue.body.strip() != body.strip():
            self.write().edit_issue(issue.number, issue.title, body)
            self.world.say(f"Updated #{issue.number}")

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        self.write().close_issue(number, completed=completed)
        self.world.say(f"Closed #{number}")
        self.issues.pop(number, None)

    def comment(self, number: int, marker: Marker, body: str, over: Comment | None = None) -> None:
        """Post a comment, or bring the earlier one up to date."""
        body = marker.on(_fitted(body))
        if over is None:
            self.write().comment(number, body)
            self.world.say(f"Commented on #{number}")
        elif over.body.strip() != body.strip():
            self.write().edit_comment(over.id, body)
            self.world.say(f"Updated a comment on #{number}")

    def _follow_head(self) -> None:
        repository = self.world.repository
        if (head := repository.head()) != self.head:
            corpus = self.corpus.follow(repository.changed_since(self.head))
            if corpus is not self.corpus:
                vars(self).pop("scorecards", None)
            self.head, self.corpus = head, corpus


@dataclass(frozen=True)
class Ask:
    """A command, and the comment and person that it came from."""

    comment: Comment
    author: Account
    command: str = ""
    words: str = ""
    text: str = ""
    index: int = 0

    @property
    def id(self) -> str:
        return f"{self.comment.id}-{self.index}" if self.index else str(self.comment.id)


def _fitted(body: str) -> str:
    """Cut between blocks, so that no escaped text is left half open."""
    if len(body) <= MAX_POST_LENGTH:
        return body
    return body[:MAX_POST_LENGTH].rpartition("\n")[0] + "\n\n*The rest is too long to show.*\n"
