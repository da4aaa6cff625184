"""The state of one pass, and the ways in which its handlers read, commit and post."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from transjury.analysis.contributors import Contributor, leaderboard
from transjury.analysis.corpus import Corpus
from transjury.git.lease import Lease, LeaseLostError
from transjury.github import RateLimitError, TrackerError, Writer
from transjury.handlers.basis import standings_basis, texts_basis
from transjury.handlers.open_issues import read_open_issues
from transjury.handlers.permissions import Permissions
from transjury.handlers.services import Services
from transjury.handlers.write_limits import WriteLimits
from transjury.parsing.markers import Marker
from transjury.records.errors import UserError
from transjury.records.issues import Comment, Issue, Label
from transjury.records.memo import Memo
from transjury.records.totals import OutputTotals
from transjury.reports import cut_to_fit
from transjury.reports.addresses import voting_page_url
from transjury.store import Store

if TYPE_CHECKING:
    from transjury.analysis.scorecards import Scorecards
    from transjury.analysis.standings import Standings

# The runner's clock and GitHub's differ, and GitHub's lists lag a little.
CLOCK_SLACK = timedelta(minutes=5)
_WRITES_BETWEEN_SAVES = 20


class StopPassError(Exception):
    """Nothing more can be written, so no other item is worth trying."""


class SyncPass:
    """What every handler is given.

    A pass reads without the lease. Its first write takes the lease, and that succeeds only if no
    other pass has written since the reading began.
    """

    def __init__(self, services: Services, lease: Lease, memo: Memo) -> None:
        self.services = services
        self.memo = memo
        self.tracker = services.reader
        self.store = Store(services.repository.root)
        self.corpus = self._new_corpus(texts_basis(services.repository, self.store))
        self.write_limits = WriteLimits(memo, services.now, services.sleep, services.write_pause)
        if lease.unreleased_until:
            # The last pass was killed, and may have made writes that it never recorded.
            latest = min(lease.unreleased_until, services.now())
            self.write_limits.assume_writes(_WRITES_BETWEEN_SAVES, latest)
        self.permissions = Permissions(
            self.tracker, self.corpus.config.voting, self.write_limits, services.now
        )
        self.failures: list[str] = []
        self.head = services.repository.head()
        self.overtaken = False  # whether someone else pushed a commit during this pass
        self.ballots_only_head = ""  # set if this pass counts ballots, and they are the only news
        self.started = services.now() - CLOCK_SLACK  # surely before any reading, by either clock
        read = read_open_issues(self.tracker, memo.issue_watch, self.started)
        memo.issue_watch = read.watch
        self.must_save_memo = read.must_save
        # Every open issue that may concern the bot. `issue` also finds any other.
        self.issues = {issue.number: issue for issue in read.issues}
        self._unlisted_issues: dict[int, Issue | None] = {}
        self._closed_issues: dict[int, Issue] = {}
        self._standings_basis = standings_basis(services.repository, self.store)
        self._lease = lease
        self._write_count = 0
        self._new_facts: set[str] = set()
        self._tried_to_open: set[Marker] = set()
        self._has_pairs_by_decks: dict[tuple[str, ...], bool] = {}

    @property
    def facts_changed(self) -> bool:
        """Whether anything was committed since the last pass that left nothing undone."""
        return self.head != self.memo.settled_head

    @cached_property
    def scorecards(self) -> "Scorecards":
        """The automatic scores. An idle pass needs none, so the import waits until now."""
        from transjury.analysis.scorecards import Scorecards

        return Scorecards(self.corpus)

    @cached_property
    def standings(self) -> "Standings":
        """The ratings and the verdict, as of this pass's last commit."""
        from transjury.analysis.standings import standings

        return standings(self.corpus, self.scorecards)

    @cached_property
    def contributors(self) -> list[Contributor]:
        """The leaderboard, as of this pass's last commit."""
        return leaderboard(self.corpus)

    @cached_property
    def new_comments(self) -> list[Comment]:
        """The comments that were posted or edited since the last pass, and a few before."""
        return self.tracker.comments_since(self.memo.comments_since)

    @cached_property
    def newly_closed(self) -> list[Issue]:
        """The closed issues that changed since the last pass, without reactions or comments."""
        decks = self.store.decks
        if not decks.names():
            return []  # they are read only for ballots, and a ballot needs a deck
        since = self.memo.closed_since or next(iter(decks)).created - CLOCK_SLACK
        return self.tracker.closed_issues(since)

    @property
    def deck_has_pairs(self) -> bool:
        """Whether the latest deck holds anything to vote on."""
        names = tuple(self.store.decks.names())
        # Every post asks this, and a deck takes time to read.
        if names not in self._has_pairs_by_decks:
            deck = self.store.latest_deck()
            self._has_pairs_by_decks[names] = deck is not None and bool(deck.pairs)
        return self._has_pairs_by_decks[names]

    @property
    def voting_page(self) -> str | None:
        """The address of the voting page, or None if it is not served or has nothing to show."""
        config = self.corpus.config
        is_served = self.services.has_pages or config.voting.page_url is not None
        if not is_served or not self.deck_has_pairs:
            return None
        return voting_page_url(self.tracker.url, config)

    @cached_property
    def vote_times(self) -> dict[int | None, dict[int | None, datetime]]:
        """When each stored vote was cast, by issue number and then by voter id."""
        by_issue: dict[int | None, dict[int | None, datetime]] = {}
        for judgment in self.store.judgments:
            if judgment.via == "ballot":
                continue  # its issue is only where the ballot was posted
            by_voter = by_issue.setdefault(judgment.issue, {})
            by_voter[judgment.voter.id] = judgment.at
        return by_issue

    @contextmanager
    def isolate(self, item: str) -> Iterator[None]:
        """Record a failure of this one item, and let the pass go on after the `with` block."""
        try:
            yield
        except (RateLimitError, LeaseLostError, StopPassError):
            raise  # every other item would fail too
        except (TrackerError, UserError) as error:
            self.failures.append(f"{item}: {error}")
        except Exception as error:  # a fault of ours must not block everyone else's votes
            self.failures.append(f"{item}: unexpected {error!r}")

    def hold_lease(self, *, save_memo: bool = False) -> None:
        """Take or renew the lease. The memo is saved at the end only if the pass holds it."""
        self._lease.memo = self.memo.model_dump_json()
        try:
            self._lease.renew(at_once=save_memo)
        except LeaseLostError:
            raise
        except UserError as error:
            raise StopPassError(str(error)) from None

    def writer(self, other: Writer | None = None) -> Writer:
        """Wait until one more write is allowed, and return the writer to make it with."""
        self.write_limits.before_write()
        self._write_count += 1
        self.hold_lease(save_memo=self._write_count % _WRITES_BETWEEN_SAVES == 0)
        return other or self.services.writer

    def publish(self, message: str, write: Callable[[], object]) -> None:
        """Commit and push the files that `write` changes.

        If the branch has moved, `write` runs again with a new corpus.
        """
        is_retry = False

        def write_on_present_head() -> None:
            nonlocal is_retry
            if is_retry:
                self.overtaken = True
                self._follow_head()
            is_retry = True
            write()

        self.hold_lease()
        try:
            if self.services.repository.publish(message, write_on_present_head):
                self.services.say(message)
        finally:
            self._follow_head()

    def issue(self, number: int) -> Issue | None:
        """Return an issue as this pass first saw it, or None if it was deleted."""
        issue = self.issues.get(number)
        if issue is None:
            # It may be closed, or the list of open issues may lag.
            if number not in self._unlisted_issues:
                self._unlisted_issues[number] = self.tracker.issue(number)
            return self._unlisted_issues[number]
        require_readable(issue)
        return issue

    def whole_issues(self, numbers: list[int]) -> list[Issue]:
        """Return these closed issues as this pass first saw them, in few requests."""
        unread = [number for number in numbers if number not in self._closed_issues]
        if unread:
            for issue in self.tracker.numbered_issues(unread):
                self._closed_issues[issue.number] = issue
        return [self._closed_issues[number] for number in numbers if number in self._closed_issues]

    def made_now(self, key: str) -> None:
        """Note that this pass created the fact with this id, so no closed issue can show it."""
        self._new_facts.add(key)

    def find_or_open(
        self, marker: Marker, since: datetime | None, title: str, body: str, label: Label
    ) -> Issue:
        """Return the issue with this marker, and open it if there is none.

        An earlier pass may have opened it, at any time after `since`, and then been killed.
        """
        issue = marker.find(self.issues.values())
        if issue is None and marker.key not in self._new_facts:
            earliest = since - CLOCK_SLACK if since else None
            issue = marker.find(self.tracker.own_closed_issues(earliest))
        return issue or self._open_issue(marker, title, body, label)

    def update_issue(self, issue: Issue, marker: Marker, body: str) -> None:
        """Replace an issue's body, unless it is already this one."""
        body = marker.on(cut_to_fit(body))
        if issue.body.strip() != body.strip():
            self.writer().edit_issue(issue.number, issue.title, body)
            self.services.say(f"Updated #{issue.number}")
            self.issues[issue.number] = issue.model_copy(update={"body": body})

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        self.writer().close_issue(number, completed=completed)
        self.services.say(f"Closed #{number}")
        self.issues.pop(number, None)

    def comment(self, number: int, marker: Marker, body: str, over: Comment | None = None) -> None:
        """Post a comment. If `over` is an earlier comment, edit that one instead."""
        body = marker.on(cut_to_fit(body))
        if over is None:
            self.writer().comment(number, body)
            self.services.say(f"Commented on #{number}")
        elif over.body.strip() != body.strip():
            self.writer().edit_comment(over.id, body)
            self.services.say(f"Updated a comment on #{number}")

    def _open_issue(self, marker: Marker, title: str, body: str, label: Label) -> Issue:
        # A request that failed may still have opened the issue, so try only once a pass.
        if marker in self._tried_to_open:
            raise TrackerError("Its issue may have been opened after all; the next pass will see.")
        self._tried_to_open.add(marker)
        body = marker.on(cut_to_fit(body))
        number = self.writer().create_issue(title, body, [label.name])
        self.services.say(f"Opened #{number}")
        now = self.services.now()
        issue = Issue(number=number, title=title, body=body, author=None, ours=True, created=now)
        self.issues[number] = issue
        return issue

    def _follow_head(self) -> None:
        """Bring `head`, `corpus` and what is derived from it up to date with the checkout."""
        repository = self.services.repository
        head = repository.head()
        if head == self.head:
            return
        basis = texts_basis(repository, self.store)
        if basis == self.corpus.totals.basis:
            self.corpus.forget_votes()
        else:
            self.corpus = self._new_corpus(basis)
            vars(self).pop("scorecards", None)  # drops the cached value
        basis = standings_basis(repository, self.store)
        if basis != self._standings_basis:
            self._standings_basis = basis
            vars(self).pop("standings", None)
            vars(self).pop("contributors", None)
        self.head = head

    def _new_corpus(self, basis: str) -> Corpus:
        """Return a corpus that shares its totals with the memo, so that the next pass has them."""
        corpus = Corpus(self.store)
        if self.memo.totals.basis != basis:
            self.memo.totals = OutputTotals(basis)
        corpus.totals = self.memo.totals
        return corpus


def require_readable(issue: Issue) -> None:
    """Raise if the issue came without its reactions and comments."""
    if issue.read_error:
        raise TrackerError(f"Issue {issue.number} could not be read. {issue.read_error}")
