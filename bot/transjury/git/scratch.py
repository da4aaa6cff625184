"""Throwaway remotes, for the demo and for dry runs."""

from pathlib import Path

from transjury.git import Repository, git
from transjury.git.lease import fetch_leases


def start(root: Path, remote: Path) -> Repository:
    """Make a folder of files into a checkout of a new bare remote."""
    git(root, "init", "-q", "--bare", "--initial-branch=main", str(remote.resolve()))
    git(root, "init", "-q", "--initial-branch=main")
    git(root, "config", "core.excludesFile", "")
    git(root, "add", "--all")
    git(root, "commit", "-q", "--no-verify", "-m", "Start the benchmark")
    git(root, "remote", "add", "origin", str(remote.resolve()))
    git(root, "push", "-q", "-u", "origin", "main")
    return Repository(root)


def shadow(repository: Repository, folder: Path) -> Repository:
    """A copy of the remote's present state whose pushes go nowhere that matters."""
    root, remote, checkout = repository.root, folder / "remote.git", folder / "checkout"
    latest = repository.fetch()
    fetch_leases(root)
    git(root, "clone", "-q", "--mirror", git(root, "rev-parse", "--show-toplevel"), str(remote))
    git(remote, "update-ref", f"refs/heads/{repository.branch}", latest)
    git(folder, "clone", "-q", "--branch", repository.branch, str(remote), str(checkout))
    return Repository(checkout / git(root, "rev-parse", "--show-prefix"))
