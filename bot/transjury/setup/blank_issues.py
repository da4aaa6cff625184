"""Blank issues must be on, because the voting page sends a ballot as one.

With them off, GitHub shows the list of forms instead, and the ballot in the link is lost.
"""

from pathlib import Path

from pydantic import BaseModel

from transjury.store.files import read_yaml

CHOOSER = ".github/ISSUE_TEMPLATE/config.yml"
CHOOSER_TEXT = """\
# The voting page sends each ballot as a blank issue, so keep this on.
blank_issues_enabled: true
"""


class _Chooser(BaseModel):
    blank_issues_enabled: bool = True


def chooser_file(root: Path) -> Path | None:
    """Return the file that sets up GitHub's list of forms, if there is one."""
    path = root / CHOOSER
    for spelling in (path, path.with_suffix(".yaml")):
        if spelling.exists():
            return spelling
    return None


def blank_issues_problem(root: Path) -> str | None:
    """Return what to change if blank issues are off."""
    path = chooser_file(root)
    if path is None or read_yaml(path, _Chooser).blank_issues_enabled:
        return None
    return (
        f"{path.relative_to(root).as_posix()} turns blank issues off, so the voting page's Send "
        "link loses the ballot. Set 'blank_issues_enabled: true' there."
    )
