"""One writer at a time. GitHub has no "post unless posted", but a ref update is atomic."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, ValidationError

from transjury.git import GitError, Repository, git, push_failure
from transjury.records.base import Record

NAMESPACE = "refs/transjury"
TERM = timedelta(minutes=15)
_RENEW_AFTER = timedelta(minutes=2)
_PUSH_TRIES = 3


def fetch_leases(root: Path) -> None:
    git(root, "fetch", "-q", "--prune", "origin", f"+{NAMESPACE}/*:{NAMESPACE}/*")


class LeaseLostError(GitError):
    """Another run holds the lease, or has held it since we looked."""


class _Claim(Record):
    holder: str = ""
    until: AwareDatetime | None = None
    memo: str = ""
    nonce: str = ""


class Lease:
    """A claim, kept in a ref outside every branch. `memo` passes from each holder to the next."""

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
        self._seen = ""
        self._renewed: datetime | None = None
        self.memo = ""
        self.unreleased_until: datetime | None = None  # set if the last holder never let go

    @property
    def held(self) -> bool:
        return self._renewed is not None

    def is_free(self) -> bool:
        """Look at the lease. `renew` then takes it, but only if nobody has in between."""
        self._seen, claim = self._read()
        self.memo, self.unreleased_until = claim.memo, claim.until
        if claim.until is None or claim.until <= self._now():
            return True
        # Our own name on it is an earlier attempt of this run.
        return bool(claim.holder) and (claim.holder == self._holder or self._finished(claim.holder))

    def acquire(self) -> bool:
        if not self.is_free():
            return False
        try:
            self.renew()
        except LeaseLostError:
            return False
        return True

    def renew(self, *, at_once: bool = False) -> None:
        """Take or keep the lease. Cheap enough to call before every write."""
        now = self._now()
        if at_once or self._renewed is None or now - self._renewed >= _RENEW_AFTER:
            self._swap(holder=self._holder, until=now + TERM)
            self._renewed = now

    def release(self) -> None:
        if self.held:
            self._swap(holder="", until=None)
            self._renewed = None

    def _read(self) -> tuple[str, _Claim]:
        fetch_leases(self._root)
        found = git(self._root, "for-each-ref", "--format=%(objectname) %(contents)", self._ref)
        commit, _, claim = found.partition(" ")
        try:
            return commit, _Claim.model_validate_json(claim or "{}")
        except ValidationError:
            raise GitError(
                f"{self._ref} is damaged. It holds no facts: 'git push origin :{self._ref}'."
            ) from None

    def _swap(self, holder: str, until: datetime | None) -> None:
        claim = _Claim(holder=holder, until=until, memo=self.memo, nonce=secrets.token_hex(8))
        empty_tree = git(self._root, "mktree")
        commit = git(self._root, "commit-tree", empty_tree, stdin=claim.model_dump_json())
        expecting = f"--force-with-lease={self._ref}:{self._seen}"
        for _ in range(_PUSH_TRIES):
            try:
                git(self._root, "push", "-q", expecting, "origin", f"{commit}:{self._ref}")
                present = commit
            except GitError as error:
                reason, present = str(error), self._read()[0]
            if present == commit:
                self._seen = commit
                return
            if present != self._seen:
                self._renewed = None
                raise LeaseLostError("Another run is at work.")
        raise push_failure(self._ref, reason)
