"""The worker's pushes, and the lease that keeps other workflow runs from paying for its calls."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from transjury.git import GitError, Repository
from transjury.git.lease import Lease, LeaseLostError

_SHARED_LEASE_TRIES = 8


class Publisher:
    """Pushes facts and keeps the lease. Any thread may call it.

    The shards of one workflow run share the lease. Their renewals can collide, so with
    `shares_lease` a renewal is tried several times.
    """

    def __init__(
        self,
        repository: Repository,
        lease: Lease,
        wake_sync: Callable[[], None],
        *,
        shares_lease: bool,
    ) -> None:
        self._repository = repository
        self._lease = lease
        self._wake_sync = wake_sync
        self._lease_tries = _SHARED_LEASE_TRIES if shares_lease else 1
        self._git_lock = threading.Lock()
        self._has_news = False

    def take_lease(self) -> bool:
        """Take the lease, and say whether we got it."""
        return any(self._lease.acquire() for _ in range(self._lease_tries))

    def keep_lease(self) -> None:
        """Renew the lease if that is due. Raise `LeaseLostError` if another run has taken it."""
        with self._git_lock:
            for attempt in range(1, self._lease_tries + 1):
                try:
                    self._lease.renew()
                    return
                except LeaseLostError:
                    if attempt == self._lease_tries or not self._lease.is_free():
                        raise

    def release_lease(self) -> None:
        with suppress(GitError):  # then the lease ends when its term does
            self._lease.release()

    def publish(self, message: str) -> None:
        """Commit and push what is on disk."""
        with self._git_lock:
            if self._repository.publish_new(message):
                self._has_news = True
        # The push comes first, because paid answers are worth keeping even without the lease.
        self.keep_lease()

    def remote_has(self, path: Path) -> bool:
        """Say whether a file is on the remote now. The checkout does not change."""
        with self._git_lock:
            return self._repository.has_file(self._repository.fetch(), path)

    def announce(self) -> None:
        """Start a sync pass, if anything was pushed since the last one was started."""
        if self._has_news:
            self._has_news = False
            self._wake_sync()
