"""The local side of a repository: staging, committing and discarding facts. Nothing here pushes."""

from pathlib import Path

from transjury.git.command import git
from transjury.git.errors import GitError

_FACT_FOLDERS = ("data", "results")
# All of results/ but its hidden files, such as the journal.
_RESULTS = ("results", ":(exclude,glob)results/**/.*", ":(exclude,glob)results/**/.*/**")


class Checkout:
    """A working copy. The bot changes only `data/` and `results/` in it."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def head(self) -> str:
        return git(self.root, "rev-parse", "HEAD")

    def require_clean(self) -> None:
        """Refuse edited and untracked files, so that a person's work never joins a bot's commit."""
        self.require_unedited()
        _refuse_changes(git(self.root, "ls-files", "--others", "--exclude-standard", "--", "data"))
        _refuse_changes(git(self.root, "ls-files", "--others", "--", *_RESULTS))

    def require_unedited(self, *folders: str) -> None:
        """Refuse edits to tracked files in these folders. With no folder, look everywhere."""
        status = git(self.root, "status", "--porcelain", "--untracked-files=no", *folders)
        _refuse_changes(status[len(" M ") :])

    def version_of(self, paths: list[Path]) -> str:
        """Return a text that changes whenever a commit changes one of these files or folders."""
        names = [str(path.relative_to(self.root)) for path in paths]
        return git(self.root, "ls-tree", "HEAD", "--", *names)

    def version_without(self, folders: list[Path]) -> str:
        """Return a text that changes with every commit, unless it changes only these folders.

        The folders are directly under `results/`.
        """
        left_out = {folder.relative_to(self.root).as_posix() for folder in folders}
        lines = git(self.root, "ls-tree", "HEAD", "--", ".", "results/").split("\n")
        return "\n".join(line for line in lines if line.partition("\t")[2] not in left_out)

    def has_file(self, commit: str, path: Path) -> bool:
        return bool(git(self.root, "ls-tree", commit, "--", str(path.relative_to(self.root))))

    def _stage(self) -> list[str]:
        """Stage every changed fact, and return the staged paths."""
        if (self.root / "data").is_dir():
            git(self.root, "add", "--all", "--", "data", ":(exclude)*.partial")
        if (self.root / "results").is_dir():
            # With --force, a .gitignore that lists "runs/" or "*.jsonl" cannot hide a fact.
            git(self.root, "add", "--all", "--force", "--", *_RESULTS)
        return self._changed("--cached")

    def _commit(self, message: str, parents: list[str]) -> str:
        """Make a commit of what is staged and return its id. HEAD does not move."""
        options = []
        for parent in parents:
            options += ["-p", parent]
        tree = git(self.root, "write-tree")
        return git(self.root, "commit-tree", tree, *options, stdin=message)

    def _discard_changes(self) -> None:
        self._restore("HEAD", self._stage())

    def _is_ahead_of(self, commit: str) -> bool:
        """Say whether HEAD has a commit that this one lacks."""
        return bool(git(self.root, "rev-list", "-1", f"{commit}..HEAD"))

    def _fast_forward(self, commit: str) -> None:
        """Move HEAD to a later commit, and keep the facts that are staged."""
        staged = set(self._changed("--cached"))
        if staged:
            # If two writers gave a fact the same name, the first to push it wins.
            written_by_both = staged.intersection(self._changed("HEAD", commit))
            self._restore(commit, sorted(written_by_both))
        git(self.root, "merge", "-q", "--ff-only", commit)

    def _changed(self, *revisions: str, within: tuple[str, ...] = _FACT_FOLDERS) -> list[str]:
        options = ("--name-only", "--no-renames", "--relative", "-z")
        names = git(self.root, "diff", *options, *revisions, "--", *within)
        return names.split("\0")[:-1]

    def _restore(self, commit: str, paths: list[str]) -> None:
        """Make these files what they are in a commit."""
        if paths:
            options = ("--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
            git(self.root, "restore", f"--source={commit}", *options, stdin="\0".join(paths))


def _refuse_changes(paths: str) -> None:
    """Raise if git listed any path."""
    first = paths.partition("\n")[0]
    if first:
        raise GitError(f"There are uncommitted changes, such as {first}. Commit and push them.")
