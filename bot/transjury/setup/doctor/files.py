"""What can be told from the benchmark's folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from transjury.dataset.validation import validate
from transjury.records.config import Config
from transjury.reports import plural
from transjury.setup.doctor import Finding, verdict
from transjury.setup.pinning import SOURCE
from transjury.setup.workflows import (
    SPLIT_FROM_SYNC,
    SYNC,
    has_old_sync,
    workflow_files,
)
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.yaml_limits import check_limits

_MOST_SHOWN = 5
_RESTORE = "'transjury init .' writes what is missing."
_UPGRADE = (
    f"{SYNC} holds the schedule, so GitHub can turn all of it off after 60 idle days. "
    "Run 'transjury init . --upgrade'. If you edited that file, delete it first."
)


def check_files(store: Store, config: Config) -> Iterator[Finding]:
    pair = config.language_pair
    yield Finding("ok", "Config", f"config.yaml is valid: {pair.source} to {pair.target}.")
    yield from _data(store)
    shipped = {path: text for path, text in workflow_files(config).items() if path.endswith(".yml")}
    if has_old_sync(store.root):
        yield Finding("FAIL", "Workflows", _UPGRADE)
        for path in (SYNC, *SPLIT_FROM_SYNC):
            del shipped[path]
    problems = [
        f"{path} {problem}"
        for path, text in shipped.items()
        for problem in _workflow_problems(store.root / path, yaml.safe_load(text))
    ]
    yield from (Finding("FAIL", "Workflows", problem) for problem in problems)
    if not problems and SYNC in shipped:
        yield Finding("ok", "Workflows", "Each has its triggers and its token permissions.")
    present = (path for name in shipped if (path := store.root / name).exists())
    if any(SOURCE in read_text(path) for path in present):
        yield _source(store.root / SOURCE)


def _data(store: Store) -> Iterator[Finding]:
    if errors := validate(store).errors:
        yield from (Finding("FAIL", "Data", error) for error in errors[:_MOST_SHOWN])
        if more := errors[_MOST_SHOWN:]:
            yield Finding("FAIL", "Data", f"'transjury validate' lists {len(more):,} more.")
        return
    count = len(store.entries())
    yield verdict(
        "Data",
        count,
        f"{plural(count, 'entry', 'entries')}; every stored file is valid.",
        "There are no entries. Add some with 'transjury import', 'transjury seed' or a form.",
    )


def _workflow_problems(path: Path, shipped: Any) -> list[str]:
    """What an edited workflow lacks of the one that `init` writes."""
    if not path.exists():
        return [f"is missing. {_RESTORE}"]
    try:
        text = read_text(path)
        check_limits(text)
        edited = yaml.safe_load(text)
        return [*_lost_triggers(edited, shipped), *_lost_permissions(edited, shipped)]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        return [f"is not a valid workflow. Mend or delete it: {_RESTORE}"]


def _lost_triggers(edited: Any, shipped: Any) -> Iterator[str]:
    present = edited.get("on") or edited[True]  # YAML reads a bare `on` as true
    for trigger in shipped[True]:
        if trigger not in present and trigger != "push":
            yield f"needs '{trigger}:' under 'on:'."


def _lost_permissions(edited: Any, shipped: Any) -> Iterator[str]:
    for name, job in edited["jobs"].items():
        granted = job.get("permissions", edited.get("permissions")) or {}
        for scope, level in shipped["jobs"].get(name, {}).get("permissions", {}).items():
            has = granted.removesuffix("-all") if isinstance(granted, str) else granted.get(scope)
            if has not in (level, "write"):
                yield f"needs '{scope}: {level}' under jobs.{name}.permissions."


def _source(path: Path) -> Finding:
    source = read_text(path).strip() if path.exists() else ""
    return verdict(
        "Install",
        source and not source.startswith("git+file:"),
        f"The workflows install {source}.",
        f"{SOURCE} names no repository that GitHub's runners can reach. "
        "Run: transjury init . --install-from URL",
    )
