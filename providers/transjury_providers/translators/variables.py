"""Which variables a user's program sees, and which of them are kept out of what it prints."""

import os
import re
from collections.abc import Iterable, Mapping

from transjury_providers.endpoints import HIDDEN, SHORTEST_REAL_KEY
from transjury_providers.errors import FatalError

# These hold the job's tokens, or lead to them, or let a program steer the job's later steps.
_OF_THE_JOB = re.compile(r"(GITHUB|ACTIONS|TRANSJURY|GIT_CONFIG)_.*|GH_TOKEN")
_JOB_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN", "TRANSJURY_TOKEN")
# A runner sets these itself, so a workflow must not replace them with secrets.
_OF_THE_MACHINE = re.compile(r"PATH|HOME|USER|LANG|LC_.*|TMPDIR|TZ|CI|RUNNER_.*")
_NAME_OF_A_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH")


class ProgramVariables:
    """`values` is a program's whole environment. `unset` were listed for it, but have no value."""

    def __init__(self, listed: Iterable[str], environ: Mapping[str, str]) -> None:
        self.values = {"PATH": environ.get("PATH", os.defpath)}
        self.unset: list[str] = []
        self._secrets: list[str] = []
        # Windows can start few programs without SYSTEMROOT.
        if "SYSTEMROOT" in environ:
            self.values["SYSTEMROOT"] = environ["SYSTEMROOT"]

        tokens = [environ[name] for name in _JOB_TOKENS if environ.get(name)]
        for name in listed:
            value = environ.get(name, "")
            if belongs_to_job(name) or value.strip() in tokens:
                raise FatalError(f"{name} holds the job's own token, which no program is given.")
            if not value:  # GitHub Actions passes a missing secret as an empty one
                self.unset.append(name)
                continue
            self.values[name] = value
            if _NAME_OF_A_SECRET.search(name) and len(value.strip()) >= SHORTEST_REAL_KEY:
                self._secrets.append(value.strip())

    def hide_secrets(self, text: str) -> str:
        """Return a text without the values of keys. What a program prints is committed."""
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text


def belongs_to_job(name: str) -> bool:
    """Say whether a variable is the job's own, and so may not be listed for a program."""
    return bool(_OF_THE_JOB.fullmatch(name))


def is_set_by_runner(name: str) -> bool:
    return bool(_OF_THE_MACHINE.fullmatch(name))
