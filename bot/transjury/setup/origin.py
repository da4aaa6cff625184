"""The repository and commit that this copy of transjury came from.

The build hook runs this file too, so it imports only the standard library.
"""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

STAMP = "origin.json"
# As in git@github.com:owner/name. A host has two letters or more, so C:\folder is a path.
_SHORT_SSH = re.compile(r"(?:[^/]*@)?(?P<host>[^/:@]{2,}):(?P<path>.*)")


class Origin(NamedTuple):
    """A git URL and a commit. Each is empty when it is not known.

    `unpushed` means that the repository at `url` may lack the code that is running.
    """

    url: str = ""
    commit: str = ""
    unpushed: bool = False

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:")


def installed(stamp: Path) -> Origin:
    """Return the origin of the installed package.

    `stamp` is the file in which a wheel records its origin. In an editable install that file is
    missing, and its folder is the checkout.
    """
    from importlib.metadata import distribution

    # The installer's own record of where the package came from (PEP 610).
    record = json.loads(distribution("transjury").read_text("direct_url.json") or "{}")
    if record.get("vcs_info", {}).get("vcs") == "git":
        return Origin(public_url(record["url"]), record["vcs_info"]["commit_id"])
    if not stamp.exists():
        return of_checkout(stamp.parent)
    origin = Origin(**json.loads(stamp.read_text(encoding="utf-8")))
    if origin.commit and not origin.url and "dir_info" in record:
        # A wheel never holds a local path, but the installer noted the folder.
        return origin._replace(url=public_url(record["url"]))
    return origin


def of_checkout(folder: Path) -> Origin:
    """Return the origin of a git checkout, or an empty one if the folder is not a checkout."""
    # Without this test, a copy unpacked inside another repository would claim that one's commit.
    if not (folder / ".git").exists():
        return Origin()
    commit = _git(folder, "rev-parse", "HEAD")
    if not commit:
        return Origin()
    # `git remote get-url` would apply insteadOf rules, in which people keep tokens.
    remote = _git(folder, "config", "--get", "remote.origin.url")
    unpushed = bool(_git(folder, "status", "--porcelain", "--untracked-files=no"))
    if remote and not _git(folder, "branch", "--remotes", "--contains", commit):
        unpushed = True
    return Origin(public_url(remote or ".", folder), commit, unpushed)


def public_url(remote: str, base: Path = Path()) -> str:
    """Return a git remote in a form that a runner can fetch: no SSH, user, password or query.

    A remote that is a relative path is resolved against `base`.
    """
    remote = remote.strip().removeprefix("git+")
    if "://" not in remote:
        match = _SHORT_SSH.fullmatch(remote)
        if not match:
            return (base / remote).resolve().as_uri()
        remote = f"ssh://{match['host']}/{match['path'].lstrip('/')}"
    parts = urlsplit(remote)
    scheme = parts.scheme
    host = parts.netloc.rpartition("@")[2]
    if scheme not in ("https", "http", "file"):
        scheme = "https"
        host = host.partition(":")[0]  # an SSH port does not serve HTTPS
    return f"{scheme}://{host}{quote(parts.path, safe='/%:')}"


def _git(folder: Path, *words: str) -> str:
    """Return what git printed, or an empty string if it failed."""
    try:
        process = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return process.stdout.decode(errors="replace").strip()
