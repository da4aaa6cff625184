"""Who may use a command, who may spend money, and how much an outsider may make the bot post."""

from collections.abc import Callable
from datetime import datetime
from functools import cache

from transjury.github import RateLimitError, Reader, TrackerError
from transjury.handlers.write_limits import WriteLimits
from transjury.records.config import Voting
from transjury.records.errors import UserError
from transjury.records.issues import Account
from transjury.reports import phrase
from transjury.voting.who_may_vote import Voters


class Permissions:
    """Answers questions about people, and asks GitHub each of them at most once a pass."""

    def __init__(
        self, tracker: Reader, voting: Voting, limits: WriteLimits, now: Callable[[], datetime]
    ) -> None:
        self.voters = Voters(voting, tracker, now)
        self._limits = limits
        self._can_write = cache(tracker.can_write)

    def require_voter(self, account: Account) -> None:
        """Raise unless this account may vote."""
        if not self.voters.may_vote(account):
            raise UserError(phrase("refusals.not_a_voter", voters=self.voters.description))

    def require_writer(self, account: Account) -> None:
        """Raise unless GitHub confirms that this account has write access."""
        try:
            allowed = self._can_write(account.login)
        except RateLimitError:
            raise
        except TrackerError:
            raise UserError(phrase("refusals.access_not_confirmed")) from None
        if not allowed:
            raise UserError(phrase("refusals.needs_write_access"))

    def may_cause_posts(self, account: Account, posts: int = 1) -> bool:
        """Return whether this person may cause more posts. Write access lifts the limit."""
        if self._limits.has_allowance(account.id, posts):
            return True
        try:
            self.require_writer(account)
        except UserError:
            return False
        return True

    def allow_posts(self, account: Account, posts: int = 1) -> bool:
        """Count posts against the person who causes them. Return False if they are too many."""
        if not self.may_cause_posts(account, posts):
            return False
        self._limits.charge(account.id, posts)
        return True

    def require_posts(self, account: Account, posts: int) -> None:
        """Count posts against the person who causes them. Raise if they are too many."""
        if not self.allow_posts(account, posts):
            raise UserError(phrase("refusals.too_many_posts"))
