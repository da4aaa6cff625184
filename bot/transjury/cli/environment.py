"""The clock, the variables that hold keys, and those of GitHub Actions."""

import os
import platform
from collections.abc import Callable
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path

from transjury.records.base import digest
from transjury.store.files import read_text


def now() -> datetime:
    return datetime.now(UTC)


def variables(root: Path) -> dict[str, str]:
    """Return the environment's variables, over those in the root's `.env`, without empty ones.

    No other `.env` is read, because someone else's suite must not say where keys are sent.
    """
    from dotenv import dotenv_values

    path = root / ".env"
    saved = dotenv_values(stream=StringIO(read_text(path))) if path.is_file() else {}
    values = [*saved.items(), *os.environ.items()]
    return {name: value for name, value in values if value}


def repository_url() -> str | None:
    """Return the repository's page on GitHub, when the environment names one."""
    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if name else None


def set_output(name: str, value: str) -> None:
    """Hand a one-line value to the workflow's later steps."""
    path = os.environ.get("GITHUB_OUTPUT")
    if path:
        with Path(path).open("a", encoding="utf-8") as outputs:
            outputs.write(f"{name}={value}\n")


def run_name() -> str:
    """Return the name in which to hold a lease: this Actions run, or else this process."""
    return os.environ.get("GITHUB_RUN_ID") or f"{_machine()}:{os.getpid()}"


def has_finished(holder: str, actions_run_finished: Callable[[str], bool]) -> bool:
    """Say whether a lease's holder is known to be gone. If not, its term has to run out."""
    machine, _, process = holder.rpartition(":")
    if not machine:
        return actions_run_finished(holder)
    if machine != _machine() or os.name != "posix":
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _machine() -> str:
    return digest(platform.node())
