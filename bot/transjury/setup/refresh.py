"""The files that follow `config.yaml`: the issue forms, and the keys in `work.yml`."""

from pathlib import Path

from transjury.setup.forms import forms_with_old_options, wanted_forms
from transjury.setup.generated import has_text
from transjury.setup.workflows import WORK, work_with_keys
from transjury.store import Store
from transjury.store.files import write_text


def stale_forms(store: Store) -> list[Path]:
    """Return the files that exist and do not match `config.yaml`."""
    stale = forms_with_old_options(store)
    work = store.root / WORK
    if work.exists() and not has_text(work, work_with_keys(work, store.config())):
        stale.append(work)
    return stale


def write_forms(store: Store) -> list[Path]:
    """Bring the files up to date, and return those that changed."""
    wanted = wanted_forms(store)
    work = store.root / WORK
    if work.exists():
        wanted[work] = work_with_keys(work, store.config())
    changed = [path for path, text in wanted.items() if not has_text(path, text)]
    for path in changed:
        write_text(path, wanted[path])
    return changed
