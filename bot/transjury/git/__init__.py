"""The checkout and its remote. A fact is safe only once it has been pushed."""

import random
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from transjury.records.errors import UserError

_FACT_FOLDERS = ("data", "results")
# A .gitignore with "runs/" or "*.jsonl" in it must not swallow a fact, so these ignore it.
_RESULTS = ("results", ":(exclude,glob)results/**/.*", ":(exclude,glob)results/**/.*/**")
_MOST_LOST_RACES = 40
_MOST_REFUSALS = 3
_TIMEOUT_SECONDS = 300
_NO_ACCESS = re.compile(
    r"Permission to .* denied|Write access .* not granted|error: 40[13]|Authentication failed"
)
# A push with TRANSJURY_TOKEN would start every workflow, and a run pushes every 20 seconds.
_START_NO_WORKFLOW = "[skip ci]"
_SETTINGS = (
    "user.name=github-actions[bot]",
    "user.email=41898282+github-actions[bot]@users.noreply.github.com",
    "commit.gpgSign=false",
    "core.quotePath=false",
    "maintenance.auto=false",
)


class GitError(UserError):
    pass


class PushRefusedError(GitError):
    """The remote refuses our pushes, and will until somebody changes a setting."""

    def __init__(self, advice: str, reason: str) -> None:
        super().__init__(f"{advice} {reason}")
        self.advice = advice


def push_failure(ref: str, reason: str) -> GitError:
    """Return the error for a push that keeps failing. It names the setting to change."""
    name = ref.removeprefix("refs/heads/")
    if _NO_ACCESS.search(reason):
        advice = (
            "The job needs 'contents: write'. If the TRANSJURY_TOKEN secret is set, "
            "that token needs write access to the repository's contents."
        )
    elif "[remote rejected]" not in reason:
        return GitError(f"Could not push to {name}. {reason}")
    elif ref.startswith("refs/heads/"):
        advice = (
            "The branch is protected. Add the TRANSJURY_TOKEN secret, with a token that may "
            "bypass the protection, or lift it under Settings > Branches or Rules."
        )
    else:
        advice = (
            "A rule on the server refuses this ref, which is not a branch. Allow refs/transjury/* "
            "under Settings > Rules, or in the server's pre-receive hook."
        )
    return PushRefusedError(f"Could not push to {name}. {advice}", reason)


def git(folder: Path, *words: str, stdin: str = "") -> str:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", *settings, *words],
            cwd=folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git {words[0]} did not run: {error}") from None
    if done.returncode:
        reason = re.sub(r"://[^/\s]*@", "://", done.stderr.strip())
        raise GitError(f"git {words[0]} failed in {folder}: {reason}")
    return done.stdout.rstrip("\n")


class Repository:
    """HEAD only ever moves to a commit that the remote has."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.branch = git(root, "branch", "--show-current")
        if not self.branch:
            raise GitError(f"{root} is not on a branch; check out the default branch by name.")
        self._has_fetched = False

    def head(self) -> str:
        return git(self.root, "rev-parse", "HEAD")

    def require_clean(self) -> None:
        """Refuse to mix a person's unfinished work into the bot's commits."""
        self.require_unedited()
        _refuse(git(self.root, "ls-files", "--others", "--exclude-standard", "--", "data"))
        _refuse(git(self.root, "ls-files", "--others", "--", *_RESULTS))

    def require_unedited(self, *folders: str) -> None:
        """The same for tracked files alone, in these folders or else anywhere."""
        _refuse(git(self.root, "status", "--porcelain", "--untracked-files=no", *folders)[3:])

    def changed_since(self, commit: str) -> list[Path]:
        return [self.root / name for name in self._changed(commit, "HEAD", within=())]

    def fetch(self) -> str:
        """Return the newest commit of the branch on the remote."""
        try:
            commit = self._fetch_branch()
        except GitError:
            if git(self.root, "ls-remote", "origin", f"refs/heads/{self.branch}"):
                raise
            self._follow_rename()
            commit = self._fetch_branch()
        self._has_fetched = True
        return commit

    def has_file(self, commit: str, path: Path) -> bool:
        return bool(git(self.root, "ls-tree", commit, "--", str(path.relative_to(self.root))))

    def _fetch_branch(self) -> str:
        upstream = f"refs/remotes/origin/{self.branch}"
        git(self.root, "fetch", "-q", "origin", f"+refs/heads/{self.branch}:{upstream}")
        return git(self.root, "rev-parse", upstream)

    def _follow_rename(self) -> None:
        """Go on with the default branch, if ours was renamed to it while this job ran."""
        listed = git(self.root, "ls-remote", "--symref", "origin", "HEAD")
        default = re.match(r"ref: refs/heads/(\S+)", listed)
        if default and self._has_fetched:
            git(self.root, "fetch", "-q", "origin", f"refs/heads/{default[1]}")
            if not git(self.root, "rev-list", "-1", "FETCH_HEAD..HEAD"):
                git(self.root, "branch", "--move", default[1])
                self.branch = default[1]
                return
        raise GitError(f"origin has no branch {self.branch}. Check out the default branch by name.")

    def pull(self) -> None:
        self._advance_to(self.fetch())

    def publish(self, message: str, write: Callable[[], object]) -> bool:
        """Commit and push what `write` changes, calling it afresh whenever the branch has moved."""

        def attempt() -> bool:
            try:
                write()
                return self._push_changes(message)
            except BaseException:
                self._discard_changes()
                raise

        return self._until_pushed(attempt)

    def publish_new(self, message: str) -> bool:
        """Commit and push what is already on disk. The files stay, whatever happens."""
        return self._until_pushed(lambda: self._push_changes(message))

    def propose(self, branch: str, message: str, path: Path, write: Callable[[], object]) -> None:
        """Make `branch` the present head plus the one file that `write` makes."""
        mirror = f"refs/remotes/origin/{branch}"
        parents = ["HEAD"]
        if git(self.root, "ls-remote", "origin", f"refs/heads/{branch}"):
            git(self.root, "fetch", "-q", "origin", f"+refs/heads/{branch}:{mirror}")
            parents.insert(0, mirror)
        try:
            write()
            self._stage()
            file = str(path.relative_to(self.root))
            if git(self.root, "diff", "--cached", "--name-only", parents[0], "--", file):
                commit = self._commit(message, parents)
                git(self.root, "push", "-q", "origin", f"{commit}:refs/heads/{branch}")
        finally:
            self._discard_changes()

    def _until_pushed(self, attempt: Callable[[], bool]) -> bool:
        refusals = 0
        for race in range(_MOST_LOST_RACES):
            try:
                return attempt() or race > 0
            except _RejectedError as rejection:
                reason = str(rejection)
            time.sleep(random.uniform(0, min(0.02 * 2**race, 1)))
            if (latest := self.fetch()) != self.head():
                self._advance_to(latest)
            elif (refusals := refusals + 1) == _MOST_REFUSALS:
                break
        raise push_failure(f"refs/heads/{self.branch}", reason)

    def _push_changes(self, message: str) -> bool:
        if not self._stage():
            return False
        commit = self._commit(f"{message}\n\n{_START_NO_WORKFLOW}\n", ["HEAD"])
        ref = f"refs/heads/{self.branch}"
        # The branch must be where we saw it. A plain push would re-create a renamed branch.
        expecting = f"--force-with-lease={ref}:{self.head()}"
        try:
            git(self.root, "push", "-q", expecting, "origin", f"{commit}:{ref}")
        except GitError as error:
            raise _RejectedError(str(error)) from None
        git(self.root, "reset", "-q", "--soft", commit)
        return True

    def _stage(self) -> list[str]:
        if (self.root / "data").is_dir():
            git(self.root, "add", "--all", "--", "data", ":(exclude)*.partial")
        if (self.root / "results").is_dir():
            git(self.root, "add", "--all", "--force", "--", *_RESULTS)
        return self._changed("--cached")

    def _commit(self, message: str, parents: list[str]) -> str:
        options = [word for parent in parents for word in ("-p", parent)]
        return git(self.root, "commit-tree", git(self.root, "write-tree"), *options, stdin=message)

    def _discard_changes(self) -> None:
        self._restore("HEAD", self._stage())

    def _advance_to(self, commit: str) -> None:
        if commit == self.head():
            return
        if git(self.root, "rev-list", "-1", f"{commit}..HEAD"):
            raise GitError(f"{self.branch} has commits that origin lacks. Push them first.")
        if ours := set(self._changed("--cached")):
            # Two writers named the same fact, and the first to push it wins.
            self._restore(commit, sorted(ours.intersection(self._changed("HEAD", commit))))
        git(self.root, "merge", "-q", "--ff-only", commit)

    def _changed(self, *revisions: str, within: tuple[str, ...] = _FACT_FOLDERS) -> list[str]:
        options = ("--name-only", "--no-renames", "--relative", "-z")
        return git(self.root, "diff", *options, *revisions, "--", *within).split("\0")[:-1]

    def _restore(self, source: str, paths: list[str]) -> None:
        if paths:
            options = ("--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
            git(self.root, "restore", f"--source={source}", *options, stdin="\0".join(paths))


def _refuse(uncommitted: str) -> None:
    if first := uncommitted.partition("\n")[0]:
        raise GitError(f"There are uncommitted changes, such as {first}. Commit and push them.")


class _RejectedError(Exception):
    pass
