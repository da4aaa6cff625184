"""Who may vote, who may spend, and how much an outsider may make the bot post."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache

from transjury.analysis.corpus import is_listed
from transjury.github import RateLimitError, Reader, TrackerError
from transjury.handlers.pacing import Pacing
from transjury.records.config import Voting
from transjury.records.errors import UserError
from transjury.records.issues import Account


class People:
    """GitHub is asked about each person at most once a pass."""

    def __init__(
        self, tracker: Reader, voting: Voting, pacing: Pacing, now: Callable[[], datetime]
    ) -> None:
        self._voting = voting
        self._pacing = pacing
        self._now = now
        self._account = cache(tracker.account)
        self._can_write = cache(tracker.can_write)
        self._is_collaborator = cache(tracker.is_collaborator)

    def may_vote(self, account: Account) -> bool:
        """Raises when GitHub does not say, so that a vote is put off and not dropped."""
        voting = self._voting
        if account.is_bot or is_listed(account.person, voting.excluded):
            return False
        if isinstance(voting.voters, tuple):
            return is_listed(account.person, voting.voters)
        if voting.voters == "anyone":
            created = account.created or self._account(account.login).created
            if created and self._now() - created >= timedelta(days=voting.min_account_days):
                return True
        return self._is_collaborator(account.login)

    def require_voter(self, account: Account) -> None:
        if not self.may_vote(account):
            raise UserError(
                f"This is open to {self.voters}, which leaves your account out for now. "
                "A maintainer can change that."
            )

    @property
    def voters(self) -> str:
        if self._voting.voters == "anyone":
            days = self._voting.min_account_days
            return f"collaborators and accounts at least {days} days old" if days else "everyone"
        return "collaborators" if self._voting.voters == "collaborators" else "invited voters"

    def require_writer(self, account: Account) -> None:
        try:
            allowed = self._can_write(account.login)
        except RateLimitError:
            raise
        except TrackerError:
            raise UserError(
                "GitHub did not confirm that you have write access, so nothing was run."
            ) from None
        if not allowed:
            raise UserError("This command spends money, so it needs write access.")

    def may_cause_posts(self, account: Account, posts: int = 1) -> bool:
        if self._pacing.has_allowance(account.id, posts):
            return True
        try:
            self.require_writer(account)
        except UserError:
            return False
        return True

    def allow_posts(self, account: Account, posts: int = 1) -> bool:
        """Count posts against the person who causes them, unless that passes their limit."""
        if allowed := self.may_cause_posts(account, posts):
            self._pacing.charge(account.id, posts)
        return allowed

    def require_posts(self, account: Account, posts: int) -> None:
        if not self.allow_posts(account, posts):
            raise UserError("That is more than one person can ask for now. Try again in an hour.")
