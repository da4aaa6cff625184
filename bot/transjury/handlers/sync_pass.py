"""The state of one pass, and the way in which its handlers take the lease and commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from transjury.analysis.contributors import Contributor, leaderboard
from transjury.analysis.corpus import Corpus
from transjury.git.lease import Lease, LeaseLostError
from transjury.github import RateLimitError, TrackerError, Writer
from transjury.handlers.basis import standings_basis, texts_basis
from transjury.handlers.pass_issues import PassIssues
from transjury.handlers.permissions import Permissions
from transjury.handlers.services import Services
from transjury.handlers.write_limits import WriteLimits
from transjury.records.errors import UserError
from transjury.records.memo import Memo
from transjury.records.totals import OutputTotals
from transjury.reports.addresses import voting_page_url
from transjury.store import Store

if TYPE_CHECKING:
    from transjury.analysis.scorecards import Scorecards
    from transjury.analysis.standings import Standings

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
        self.issues = PassIssues(services, self.store, memo, self.writer)
        self._standings_basis = standings_basis(services.repository, self.store)
        self._lease = lease
        self._write_count = 0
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
