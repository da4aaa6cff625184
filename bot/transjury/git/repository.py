"""Publishing facts to a remote that other jobs are pushing to as well."""

import random
import re
import time
from collections.abc import Callable
from pathlib import Path

from transjury.git.checkout import Checkout
from transjury.git.command import git
from transjury.git.errors import GitError, push_failure

_MAX_PUSH_TRIES = 40
_MAX_REFUSALS = 3  # pushes that failed although nobody else had pushed
# A push with TRANSJURY_TOKEN would start every workflow, and a run pushes every 20 seconds.
_START_NO_WORKFLOW = "[skip ci]"


class _PushFailedError(Exception):
    """One push failed. Usually another job pushed first."""


class Repository(Checkout):
    """A checkout and its branch on `origin`. HEAD only moves to a commit that the remote has."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.branch = git(root, "branch", "--show-current")
        if not self.branch:
            raise GitError(f"{root} is not on a branch; check out the default branch by name.")
        self._has_fetched = False

    def fetch(self) -> str:
        """Return the newest commit of the branch on the remote. No file changes."""
        try:
            commit = self._fetch_branch(self.branch)
        except GitError:
            if self._remote_has(self.branch):
                raise
            commit = self._follow_rename()
        self._has_fetched = True
        return commit

    def pull(self) -> None:
        self._advance_to(self.fetch())

    def publish(self, message: str, write: Callable[[], object]) -> bool:
        """Commit and push what `write` changes, and say whether HEAD moved.

        If another job pushes first, the changes are discarded and `write` is called again.
        """

        def write_and_push() -> bool:
            try:
                write()
                return self._push_changes(message)
            except BaseException:
                self._discard_changes()
                raise

        return self._retry_until_pushed(write_and_push)

    def publish_new(self, message: str) -> bool:
        """Commit and push what is already on disk. The files stay there even if the push fails."""
        return self._retry_until_pushed(lambda: self._push_changes(message))

    def propose(self, branch: str, message: str, path: Path, write: Callable[[], object]) -> None:
        """Push a branch for a pull request: HEAD, plus the file at `path` that `write` makes."""
        parents = ["HEAD"]
        if self._remote_has(branch):
            parents.insert(0, self._fetch_branch(branch))
        try:
            write()
            self._stage()
            file = str(path.relative_to(self.root))
            file_differs = git(self.root, "diff", "--cached", "--name-only", parents[0], "--", file)
            if file_differs:
                commit = self._commit(message, parents)
                git(self.root, "push", "-q", "origin", f"{commit}:refs/heads/{branch}")
        finally:
            self._discard_changes()

    def _retry_until_pushed(self, push: Callable[[], bool]) -> bool:
        """Call `push` until it works, catching up with the remote after each failure."""
        refusals = 0
        for failures in range(_MAX_PUSH_TRIES):
            try:
                pushed = push()
                # A push that seemed to fail may have arrived, and then nothing is left to push.
                return pushed or failures > 0
            except _PushFailedError as error:
                reason = str(error)
            longest_pause = min(0.02 * 2**failures, 1)
            time.sleep(random.uniform(0, longest_pause))
            latest = self.fetch()
            if latest != self.head():
                self._advance_to(latest)
                continue
            refusals += 1
            if refusals == _MAX_REFUSALS:
                break
        raise push_failure(f"refs/heads/{self.branch}", reason)

    def _push_changes(self, message: str) -> bool:
        """Try once to commit and push the changed facts. Return False if there are none."""
        if not self._stage():
            return False
        commit = self._commit(f"{message}\n\n{_START_NO_WORKFLOW}\n", ["HEAD"])
        ref = f"refs/heads/{self.branch}"
        # The branch must be where we saw it. A plain push would re-create a renamed branch.
        expecting = f"--force-with-lease={ref}:{self.head()}"
        try:
            git(self.root, "push", "-q", expecting, "origin", f"{commit}:{ref}")
        except GitError as error:
            raise _PushFailedError(str(error)) from None
        git(self.root, "reset", "-q", "--soft", commit)
        return True

    def _advance_to(self, commit: str) -> None:
        if commit == self.head():
            return
        if self._is_ahead_of(commit):
            raise GitError(f"{self.branch} has commits that origin lacks. Push them first.")
        self._fast_forward(commit)

    def _remote_has(self, branch: str) -> bool:
        return bool(git(self.root, "ls-remote", "origin", f"refs/heads/{branch}"))

    def _fetch_branch(self, branch: str) -> str:
        """Fetch a branch, and return its newest commit."""
        local_copy = f"refs/remotes/origin/{branch}"
        git(self.root, "fetch", "-q", "origin", f"+refs/heads/{branch}:{local_copy}")
        return git(self.root, "rev-parse", local_copy)

    def _follow_rename(self) -> str:
        """Take the new name of a default branch that was renamed while this job ran.

        Returns the branch's newest commit.
        """
        listing = git(self.root, "ls-remote", "--symref", "origin", "HEAD")
        default = re.match(r"ref: refs/heads/(\S+)", listing)
        if default and self._has_fetched:
            commit = self._fetch_branch(default[1])
            if not self._is_ahead_of(commit):
                self.branch = default[1]
                git(self.root, "branch", "--move", self.branch)
                return commit
        raise GitError(f"origin has no branch {self.branch}. Check out the default branch by name.")
