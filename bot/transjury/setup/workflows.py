"""The text of the workflows."""

import re
from pathlib import Path

from transjury.bundled import bundled
from transjury.records.config import Config
from transjury.records.issues import EXERCISE_LABEL
from transjury.setup.generated import is_edited, render, stamped, without_stamp
from transjury.setup.pinning import CONSTRAINTS, SOURCE
from transjury.store.files import read_text
from transjury_providers.translators.variables import is_set_by_runner
from transjury_providers.vendors import secret_names

SYNC = ".github/workflows/sync.yml"
WORK = ".github/workflows/work.yml"
SPLIT_FROM_SYNC = (".github/workflows/schedule.yml", ".github/workflows/pages.yml")
WORKFLOWS = (SYNC, *SPLIT_FROM_SYNC, WORK, ".github/workflows/validate.yml")
_TOKEN_LINE = re.compile(r"^( +)GITHUB_TOKEN: .*\n", re.MULTILINE)


def workflow_files(config: Config, *, from_checkout: bool = False) -> dict[str, str]:
    """Return the text of each workflow, and of the pinned dependencies, by path.

    `from_checkout` is for a benchmark that holds the source of transjury itself.
    """
    files = {}
    for path in WORKFLOWS:
        text = render(
            Path(path).name,
            source=None if from_checkout else SOURCE,
            constraints="constraints.txt" if from_checkout else CONSTRAINTS,
            keys=[*secret_names(), *_own_keys(config)],
            exercise_label=EXERCISE_LABEL.name,
        )
        files[path] = stamped(text)
    if not from_checkout:
        files[CONSTRAINTS] = stamped(read_text(bundled("constraints.txt")))
    return files


def has_old_sync(root: Path) -> bool:
    """Say whether `sync.yml` is the older kind, which holds the schedule and the deployment."""
    path = root / SYNC
    return path.exists() and "TRANSJURY_DEPLOY" not in read_text(path)


def work_with_keys(path: Path, config: Config) -> str:
    """Return the text of `work.yml`, with a line added for each configured key that it lacks."""
    text = read_text(path)
    # Each new line goes right below GITHUB_TOKEN, so the last key is added first.
    for name in reversed(_own_keys(config)):
        if not re.search(rf"\b{name}\b", text):
            secret = "${{ secrets." + name + " }}"
            text = _TOKEN_LINE.sub(rf"\g<0>\1{name}: {secret}\n", text)
    if is_edited(path):
        return text
    return stamped(without_stamp(text))


def _own_keys(config: Config) -> list[str]:
    """Return the variables in `config.yaml` that the workflow does not pass by default."""
    names: list[str] = []
    for model in config.models.values():
        for name in (model.key_variable, *(model.variables or ())):
            if not name or name in names or name in secret_names() or is_set_by_runner(name):
                continue
            if not name.startswith("GITHUB_"):  # GitHub allows no secret with such a name
                names.append(name)
    return names
