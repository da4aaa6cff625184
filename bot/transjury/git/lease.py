"""A lease lets one job write at a time.

GitHub cannot "post this unless it was posted", but a git server updates a ref atomically. So the
lease is a ref outside every branch. It points to an empty commit whose message names the holder.
"""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, ValidationError

from transjury.git.command import git
from transjury.git.errors import GitError, push_failure
from transjury.git.repository import Repository
from transjury.records.base import Record

NAMESPACE = "refs/transjury"
TERM = timedelta(minutes=15)
_RENEW_AFTER = timedelta(minutes=2)
_PUSH_TRIES = 3


def fetch_leases(root: Path) -> None:
    git(root, "fetch", "-q", "--prune", "origin", f"+{NAMESPACE}/*:{NAMESPACE}/*")


class LeaseLostError(GitError):
    """Another job holds the lease, or has held it since we looked."""


class _Claim(Record):
    """The message of the lease's commit. `nonce` makes every commit different."""

    holder: str = ""
    until: AwareDatetime | None = None
    memo: str = ""
    nonce: str = ""


class Lease:
    """One job's access to a lease.

    `holder` names this job, and `finished` says whether another holder has ended. `memo` is text
    that each holder leaves for the next. `unreleased_until` is set if the last holder did not
    release the lease.
    """

    def __init__(
        self,
        repository: Repository,
        name: str,
        holder: str,
        now: Callable[[], datetime],
        finished: Callable[[str], bool],
    ) -> None:
        self._root = repository.root
        self._ref = f"{NAMESPACE}/{name}"
        self._holder = holder
        self._now = now
        self._finished = finished
        self._seen_commit = ""
        self._renewed_at: datetime | None = None
        self.memo = ""
        self.unreleased_until: datetime | None = None

    @property
    def held(self) -> bool:
        return self._renewed_at is not None

    def is_free(self) -> bool:
        """Read the lease, and say whether we may take it.

        `renew` then takes it, but only if nobody has taken it in between.
        """
        self._seen_commit, claim = self._read()
        self.memo = claim.memo
        self.unreleased_until = claim.until
        if claim.until is None or claim.until <= self._now():
            return True
        if not claim.holder:
            return False
        # Our own name was left by an earlier job or attempt of this workflow run.
        return claim.holder == self._holder or self._finished(claim.holder)

    def acquire(self) -> bool:
        """Take the lease if it is free, and say whether we got it."""
        if not self.is_free():
            return False
        try:
            self.renew()
        except LeaseLostError:
            return False
        return True

    def renew(self, *, at_once: bool = False) -> None:
        """Take or keep the lease. Most calls push nothing, so call this before every write."""
        now = self._now()
        if at_once or self._renewed_at is None or now - self._renewed_at >= _RENEW_AFTER:
            self._push_claim(holder=self._holder, until=now + TERM)
            self._renewed_at = now

    def release(self) -> None:
        if self.held:
            self._push_claim(holder="", until=None)
            self._renewed_at = None

    def _read(self) -> tuple[str, _Claim]:
        """Fetch the lease, and return its commit and its claim. Both are empty at first."""
        fetch_leases(self._root)
        found = git(self._root, "for-each-ref", "--format=%(objectname) %(contents)", self._ref)
        commit, _, message = found.partition(" ")
        try:
            return commit, _Claim.model_validate_json(message or "{}")
        except ValidationError:
            raise GitError(
                f"{self._ref} is damaged. It holds no facts: 'git push origin :{self._ref}'."
            ) from None

    def _push_claim(self, holder: str, until: datetime | None) -> None:
        """Replace the claim that we last saw. Raise `LeaseLostError` if another one is there."""
        claim = _Claim(holder=holder, until=until, memo=self.memo, nonce=secrets.token_hex(8))
        empty_tree = git(self._root, "mktree")
        commit = git(self._root, "commit-tree", empty_tree, stdin=claim.model_dump_json())
        expecting = f"--force-with-lease={self._ref}:{self._seen_commit}"
        for _ in range(_PUSH_TRIES):
            try:
                git(self._root, "push", "-q", expecting, "origin", f"{commit}:{self._ref}")
                remote_commit = commit
            except GitError as error:
                # The push may have arrived although its answer did not.
                reason = str(error)
                remote_commit = self._read()[0]
            if remote_commit == commit:
                self._seen_commit = commit
                return
            if remote_commit != self._seen_commit:
                self._renewed_at = None
                raise LeaseLostError("Another run is at work.")
        raise push_failure(self._ref, reason)
