"""The files that follow `config.yaml`: the issue forms, and the keys in `work.yml`."""

from pathlib import Path

from transjury.setup.forms import wanted_forms
from transjury.setup.generated import has_text
from transjury.setup.workflows import WORK, work_with_keys
from transjury.store import Store
from transjury.store.files import write_text


def stale_forms(store: Store) -> list[Path]:
    """Return the files that exist and do not match `config.yaml`."""
    return [path for path in _needed_changes(store) if path.exists()]


def write_forms(store: Store) -> list[Path]:
    """Bring the files up to date, and return those that changed."""
    changes = _needed_changes(store)
    for path, text in changes.items():
        write_text(path, text)
    return list(changes)


def _needed_changes(store: Store) -> dict[Path, str]:
    """Return the new text of each file that is missing or out of date."""
    wanted = wanted_forms(store)
    work = store.root / WORK
    if work.exists():
        wanted[work] = work_with_keys(work, store.config())
    return {path: text for path, text in wanted.items() if not has_text(path, text)}
