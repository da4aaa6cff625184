"""The workflows, and the revision and dependencies that they install."""

import re
from pathlib import Path

from transjury.bundled import bundled
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.issues import EXERCISE_LABEL
from transjury.setup.scaffold.generated import is_edited, render, stamped
from transjury.setup.scaffold.origin import STAMP, Origin, installed, public_url
from transjury.store import Store
from transjury.store.files import read_text
from transjury_providers.vendors import secret_names

SOURCE = ".github/transjury/source.txt"
CONSTRAINTS = ".github/transjury/constraints.txt"
SYNC = ".github/workflows/sync.yml"
SPLIT_FROM_SYNC = (".github/workflows/schedule.yml", ".github/workflows/pages.yml")
WORK = ".github/workflows/work.yml"


def workflow_files(config: Config, *, from_checkout: bool = False) -> dict[str, str]:
    """Text by path. `from_checkout` is for a benchmark that holds transjury's source itself."""
    values = {
        "source": None if from_checkout else SOURCE,
        "constraints": "constraints.txt" if from_checkout else CONSTRAINTS,
        "keys": _keys(config),
        "exercise_label": EXERCISE_LABEL.name,
    }
    files = {
        f".github/workflows/{name}": render(name, **values)
        for name in ("sync.yml", "schedule.yml", "work.yml", "pages.yml", "validate.yml")
    }
    if not from_checkout:
        files[CONSTRAINTS] = read_text(bundled("constraints.txt"))
    return {path: stamped(text) for path, text in files.items()}


def predates_split(root: Path) -> bool:
    """Say whether `sync.yml` is the older kind, which holds the schedule and the deployment."""
    path = root / SYNC
    return path.exists() and "TRANSJURY_DEPLOY" not in read_text(path)


def work_with_keys(store: Store) -> dict[Path, str]:
    """`work.yml`, edited or not, with a line added for each configured key that it lacks."""
    if not (path := store.root / WORK).exists():
        return {}
    text = read_text(path)
    for name in reversed(_keys(store.config())[len(secret_names()) :]):
        if not re.search(rf"\b{name}\b", text):
            line = rf"\g<0>\1{name}: ${{{{ secrets.{name} }}}}\n"
            text = re.sub(r"(?m)^( +)GITHUB_TOKEN: .*\n", line, text)
    return {path: text if is_edited(path) else stamped(text.partition("\n")[2])}


def find_origin(install_from: str | None) -> Origin:
    """`install_from` is a git URL, with `@COMMIT` unless it is the commit now running."""
    if install_from is None:
        return installed(bundled(STAMP))
    url, commit = install_from.strip(), None
    if pinned := re.fullmatch(r"(.+)@([0-9a-f]{40})", url):
        url, commit = pinned.groups()
    url = public_url(url)
    if "%40" in url or (url.startswith("file:") and not _is_path(install_from)):
        raise UserError(
            "--install-from takes a git URL, optionally followed by @ and a full 40-digit "
            "commit, as in https://github.com/OWNER/transjury@COMMIT."
        )
    if not (commit := commit or installed(bundled(STAMP)).commit):
        raise UserError("The commit of this copy is not known, so give --install-from URL@COMMIT.")
    return Origin(url, commit)


def _is_path(typed: str) -> bool:
    """Told apart from a bare package name or OWNER/NAME, which are not installable."""
    return "file:" in typed or Path(typed.partition("@")[0], ".git").exists()


def _keys(config: Config) -> list[str]:
    named = (model.key_variable or "" for model in config.models.values())
    # GitHub keeps names that start with GITHUB_ for itself.
    usable = (name for name in named if name and not name.startswith("GITHUB_"))
    return list(dict.fromkeys([*secret_names(), *usable]))
