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


class Origin(NamedTuple):
    """Either part is empty when it is not known. `unpushed`: `url` may lack this very code."""

    url: str = ""
    commit: str = ""
    unpushed: bool = False

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:")


def installed(stamp: Path) -> Origin:
    """`stamp` is where a wheel has its stamp; an editable install has its checkout there."""
    from importlib.metadata import distribution

    direct = json.loads(distribution("transjury").read_text("direct_url.json") or "{}")
    if direct.get("vcs_info", {}).get("vcs") == "git":
        return Origin(public_url(direct["url"]), direct["vcs_info"]["commit_id"])
    if not stamp.exists():
        return of_checkout(stamp.parent)
    origin = Origin(**json.loads(stamp.read_text(encoding="utf-8")))
    if origin.commit and not origin.url and "dir_info" in direct:
        # A build never holds a path of its machine, but the installer noted the folder.
        return origin._replace(url=public_url(direct["url"]))
    return origin


def of_checkout(folder: Path) -> Origin:
    # Without this test, a copy unpacked inside another repository would claim that one's commit.
    if not (folder / ".git").exists() or not (commit := _git(folder, "rev-parse", "HEAD")):
        return Origin()
    # Not `remote get-url`, which applies insteadOf rules, where people keep tokens.
    remote = _git(folder, "config", "--get", "remote.origin.url")
    changed = _git(folder, "status", "--porcelain", "--untracked-files=no")
    pushed = not remote or _git(folder, "branch", "--remotes", "--contains", commit)
    return Origin(public_url(remote or ".", folder), commit, bool(changed or not pushed))


def public_url(remote: str, base: Path = Path()) -> str:
    """A git remote as a runner can fetch it: no SSH, and no user, password or query."""
    remote = remote.strip().removeprefix("git+")
    if "://" not in remote:
        if not (short := re.fullmatch(r"(?:[^/]*@)?([^/:@]{2,}):(.*)", remote)):
            return (base / remote).resolve().as_uri()
        remote = f"ssh://{short[1]}/{short[2].lstrip('/')}"
    parts = urlsplit(remote)
    scheme, host = parts.scheme, parts.netloc.rpartition("@")[2]
    if scheme not in ("https", "http", "file"):
        scheme, host = "https", host.partition(":")[0]
    return f"{scheme}://{host}{quote(parts.path, safe='/%:')}"


def _git(folder: Path, *words: str) -> str:
    try:
        done = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
