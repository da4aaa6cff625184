"""The clock and the variables of GitHub Actions."""

import os
from datetime import UTC, datetime
from pathlib import Path


def now() -> datetime:
    return datetime.now(UTC)


def repository_url() -> str | None:
    """The repository's page on GitHub, when the environment names one."""
    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    return f"{server}/{name}" if (name := os.environ.get("GITHUB_REPOSITORY")) else None


def set_output(name: str, value: str) -> None:
    """Hand a one-line value to the workflow's later steps."""
    if path := os.environ.get("GITHUB_OUTPUT"):
        with Path(path).open("a", encoding="utf-8") as outputs:
            outputs.write(f"{name}={value}\n")
