"""Who may vote. The rules are the same for every way of voting."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Protocol

from transjury.analysis.corpus import is_listed
from transjury.records.config import Voting
from transjury.records.issues import Account


class AccountLookup(Protocol):
    """What the rules need to know about an account. An issue tracker provides it."""

    def account(self, login: str) -> Account:
        """Return the account with its creation time."""

    def is_collaborator(self, login: str) -> bool:
        """Return whether the account was given access to the repository."""


class Voters:
    """The `voting` rules of `config.yaml`. Each account is looked up at most once."""

    def __init__(self, voting: Voting, lookup: AccountLookup, now: Callable[[], datetime]) -> None:
        self._voting = voting
        self._now = now
        self._account = cache(lookup.account)
        self._is_collaborator = cache(lookup.is_collaborator)

    def may_vote(self, account: Account) -> bool:
        """Return whether this account's votes count.

        A lookup that fails raises its error, so that the vote is put off and not dropped.
        """
        voting = self._voting
        if account.is_bot or is_listed(account.person, voting.excluded):
            return False
        if isinstance(voting.voters, tuple):
            return is_listed(account.person, voting.voters)
        if voting.voters == "anyone" and self._is_old_enough(account):
            return True
        return self._is_collaborator(account.login)

    @property
    def description(self) -> str:
        """Who may vote, in words that can follow "open to"."""
        voting = self._voting
        if isinstance(voting.voters, tuple):
            return "invited voters"
        if voting.voters == "collaborators":
            return "collaborators"
        if voting.min_account_days == 0:
            return "everyone"
        return f"collaborators and accounts at least {voting.min_account_days} days old"

    def _is_old_enough(self, account: Account) -> bool:
        created = account.created or self._account(account.login).created
        if created is None:
            return False
        return self._now() - created >= timedelta(days=self._voting.min_account_days)
