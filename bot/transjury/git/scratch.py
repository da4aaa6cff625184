"""Throwaway remotes, for the demo and for dry runs."""

from pathlib import Path

from transjury.git.command import git
from transjury.git.lease import fetch_leases
from transjury.git.repository import Repository


def start(root: Path, remote: Path) -> Repository:
    """Turn a folder of files into a checkout of a new bare remote."""
    remote_path = str(remote.resolve())
    git(root, "init", "-q", "--bare", "--initial-branch=main", remote_path)
    git(root, "init", "-q", "--initial-branch=main")
    git(root, "config", "core.excludesFile", "")
    git(root, "add", "--all")
    git(root, "commit", "-q", "--no-verify", "-m", "Start the benchmark")
    git(root, "remote", "add", "origin", remote_path)
    git(root, "push", "-q", "-u", "origin", "main")
    return Repository(root)


def copy_of(repository: Repository, folder: Path) -> Repository:
    """Copy the remote into `folder`, and return a checkout whose pushes reach only that copy."""
    root = repository.root
    remote = folder / "remote.git"
    checkout = folder / "checkout"
    latest = repository.fetch()
    fetch_leases(root)
    top_folder = git(root, "rev-parse", "--show-toplevel")
    git(root, "clone", "-q", "--mirror", top_folder, str(remote))
    git(remote, "update-ref", f"refs/heads/{repository.branch}", latest)
    git(folder, "clone", "-q", "--branch", repository.branch, str(remote), str(checkout))
    benchmark_folder = git(root, "rev-parse", "--show-prefix")
    return Repository(checkout / benchmark_folder)
