"""Running one git command."""

import re
import subprocess
from pathlib import Path

from transjury.git.errors import GitError

_TIMEOUT_SECONDS = 300
_SETTINGS = (
    "user.name=github-actions[bot]",
    "user.email=41898282+github-actions[bot]@users.noreply.github.com",
    "commit.gpgSign=false",
    "core.quotePath=false",
    "maintenance.auto=false",
)
_CREDENTIALS_IN_URL = re.compile(r"://[^/\s]*@")


def git(folder: Path, *words: str, stdin: str = "") -> str:
    """Run git in a folder as the bot, and return what it printed. Raise `GitError` if it fails."""
    command = ["git"]
    for setting in _SETTINGS:
        command += ["-c", setting]
    try:
        process = subprocess.run(
            [*command, *words],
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
    if process.returncode:
        reason = _CREDENTIALS_IN_URL.sub("://", process.stderr.strip())
        raise GitError(f"git {words[0]} failed in {folder}: {reason}")
    return process.stdout.rstrip("\n")
