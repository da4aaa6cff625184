"""Whose votes count, and whose are held or refused, for every way of voting."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Protocol

from transjury.records.admission import is_admitted, is_listed
from transjury.records.config import Voting
from transjury.records.issues import Account
from transjury.reports import phrase


class AccountLookup(Protocol):
    """What the rules need to know about an account. An issue tracker provides it."""

    def account(self, login: str) -> Account:
        """Return the account with its creation time."""

    def is_collaborator(self, login: str) -> bool:
        """Return whether the account was given access to the repository."""


class Voters:
    """The `voting` rules of `config.yaml`. Each account is looked up at most once.

    A lookup that fails raises its error, so that the vote is put off and not dropped.
    """

    def __init__(self, voting: Voting, lookup: AccountLookup, now: Callable[[], datetime]) -> None:
        self._voting = voting
        self._now = now
        self._account = cache(lookup.account)
        self._is_collaborator = cache(lookup.is_collaborator)

    def may_vote(self, account: Account) -> bool:
        """Return whether this account's votes count."""
        voting = self._voting
        if self.is_refused(account):
            return False
        needs_age = voting.voters == "anyone"
        days = self.age_in_days(account) if needs_age else 0
        if is_admitted(account.person, days, voting):
            return True
        return not isinstance(voting.voters, tuple) and self._is_collaborator(account.login)

    def is_refused(self, account: Account) -> bool:
        """Return whether this account's votes are not even stored."""
        return account.is_bot or is_listed(account.person, self._voting.excluded)

    def is_held(self, account: Account) -> bool:
        """Return whether this account's votes are stored, but do not count for now."""
        return not self.is_refused(account) and not self.may_vote(account)

    def age_in_days(self, account: Account) -> int:
        """Return the account's age, or 0 if GitHub does not say."""
        created = account.created or self._account(account.login).created
        return max((self._now() - created).days, 0) if created else 0

    @property
    def description(self) -> str:
        """Who may vote, in words that can follow "open to"."""
        return phrase("refusals.who_may_vote", voting=self._voting)
