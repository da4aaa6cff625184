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
_PLAIN_WORDS = re.compile(r"[^\d:/@=_]+")


class ProgramVariables:
    """`values` is a program's whole environment. `unset` were listed for it, but have no value."""

    def __init__(self, listed: Iterable[str], environ: Mapping[str, str]) -> None:
        self.values = {"PATH": environ.get("PATH", os.defpath)}
        self.unset: list[str] = []
        self._secrets: list[str] = []
        self._settings: list[str] = []  # these may be secret too, as a database's address is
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
            if len(value.strip()) >= SHORTEST_REAL_KEY and not is_set_by_runner(name):
                kind = self._secrets if _NAME_OF_A_SECRET.search(name) else self._settings
                kind.append(value.strip())

    def hide_in_errors(self, errors: str) -> str:
        """Return a program's errors without any listed value. What it prints is committed."""
        return _without(self._secrets + self._settings, errors)

    def hide_in_translation(self, translation: str, source: str) -> str:
        """Return a translation without the listed values, except those that may belong in it.

        A setting may belong if it is plain words, such as a language's name, or is in the source.
        """
        hidden = list(self._secrets)
        for value in self._settings:
            if not _PLAIN_WORDS.fullmatch(value) and value not in source:
                hidden.append(value)
        return _without(hidden, translation)


def _without(values: list[str], text: str) -> str:
    # The longest goes first, because one value may hold another.
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, HIDDEN)
    return text


def belongs_to_job(name: str) -> bool:
    """Say whether a variable is the job's own, and so may not be listed for a program."""
    return bool(_OF_THE_JOB.fullmatch(name))


def is_set_by_runner(name: str) -> bool:
    return bool(_OF_THE_MACHINE.fullmatch(name))
