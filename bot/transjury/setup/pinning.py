"""Choosing the revision of transjury that the workflows install."""

import re
from pathlib import Path

from transjury.bundled import bundled
from transjury.records.errors import UserError
from transjury.setup.origin import STAMP, Origin, installed, public_url

SOURCE = ".github/transjury/source.txt"
CONSTRAINTS = ".github/transjury/constraints.txt"
_URL_WITH_COMMIT = re.compile(r"(.+)@([0-9a-f]{40})")


def find_origin(install_from: str | None) -> Origin:
    """Return the revision to pin.

    `install_from` is `URL` or `URL@COMMIT`. A part that is not given is taken from this copy.
    """
    if install_from is None:
        return installed(bundled(STAMP))
    typed_url = install_from.strip()
    commit = ""
    match = _URL_WITH_COMMIT.fullmatch(typed_url)
    if match:
        typed_url, commit = match.groups()
    url = public_url(typed_url)
    has_other_revision = "%40" in url  # such as @main, or a short commit
    is_bare_name = url.startswith("file:") and not _is_path(install_from)
    if has_other_revision or is_bare_name:
        raise UserError(
            "--install-from takes a git URL, optionally followed by @ and a full 40-digit "
            "commit, as in https://github.com/OWNER/transjury@COMMIT."
        )
    commit = commit or installed(bundled(STAMP)).commit
    if not commit:
        raise UserError("The commit of this copy is not known, so give --install-from URL@COMMIT.")
    return Origin(url, commit)


def _is_path(typed: str) -> bool:
    """Say whether this names a local repository, and not a package or OWNER/NAME."""
    folder = Path(typed.partition("@")[0])
    return "file:" in typed or (folder / ".git").exists()
