"""The checks that need only the benchmark's folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from transjury.parsing.ballots import WAKE_WORD
from transjury.records.config import Config
from transjury.records.errors import DamagedFileError
from transjury.reports import plural
from transjury.setup.blank_issues import blank_issues_problem
from transjury.setup.doctor.results import Diagnosis, Line, fail, ok
from transjury.setup.pinning import SOURCE
from transjury.setup.validation import validate
from transjury.setup.workflows import (
    SPLIT_FROM_SYNC,
    SYNC,
    WORKFLOWS,
    has_old_sync,
    workflow_files,
)
from transjury.store import Store
from transjury.store.files import read_text
from transjury.store.yaml_limits import check_limits

_MAX_ERRORS_SHOWN = 5
_RESTORE = "'transjury init .' writes what is missing."
_UPGRADE = (
    f"{SYNC} holds the schedule, so GitHub can turn all of it off after 60 idle days. "
    "Run 'transjury init . --upgrade'. If you edited that file, delete it first."
)


def check_files(store: Store, config: Config) -> Iterator[Line]:
    pair = config.language_pair
    yield "Config", ok(f"config.yaml is valid: {pair.source} to {pair.target}.")
    for result in _check_data(store):
        yield "Data", result
    for result in _check_workflows(store.root, config):
        yield "Workflows", result
    yield "Ballots", _check_ballots(store.root)
    if _workflows_install_from_source(store.root):
        yield "Install", _check_source(store.root / SOURCE)


def _check_data(store: Store) -> list[Diagnosis]:
    errors = validate(store).errors
    if errors:
        results = [fail(error) for error in errors[:_MAX_ERRORS_SHOWN]]
        not_shown = len(errors) - len(results)
        if not_shown:
            results.append(fail(f"'transjury validate' lists {not_shown:,} more."))
        return results
    count = len(store.entries())
    if not count:
        advice = "Add some with 'transjury import', 'transjury seed' or a form."
        return [fail(f"There are no entries. {advice}")]
    return [ok(f"{plural(count, 'entry', 'entries')}; every stored file is valid.")]


def _check_workflows(root: Path, config: Config) -> list[Diagnosis]:
    failures = []
    names = list(WORKFLOWS)
    if has_old_sync(root):
        failures.append(fail(_UPGRADE))
        names = [name for name in names if name != SYNC and name not in SPLIT_FROM_SYNC]
    originals = workflow_files(config)
    for name in names:
        for problem in _workflow_problems(root / name, yaml.safe_load(originals[name])):
            failures.append(fail(f"{name} {problem}"))
    return failures or [ok("Each has its triggers and its token permissions.")]


def _check_ballots(root: Path) -> Diagnosis:
    """Check that a ballot can arrive as an issue, and that one in a comment wakes the bot."""
    try:
        problem = blank_issues_problem(root)
    except DamagedFileError as error:
        problem = str(error)
    if problem:
        return fail(problem)
    workflow = read_text(root / SYNC) if (root / SYNC).exists() else ""
    if "github.event.comment.body" in workflow and WAKE_WORD not in workflow:
        return fail(
            f"A ballot in a comment does not start {SYNC}. Run 'transjury init . --upgrade', or "
            f"add \"contains(github.event.comment.body, '{WAKE_WORD}')\" to its condition."
        )
    return ok("They can be sent as a blank issue or in a comment.")


def _workflow_problems(path: Path, original: Any) -> list[str]:
    """Return what a workflow lacks, compared with the one that `init` writes."""
    if not path.exists():
        return [f"is missing. {_RESTORE}"]
    text = read_text(path)
    try:
        check_limits(text)
        workflow = yaml.safe_load(text)
        return _missing_triggers(workflow, original) + _missing_permissions(workflow, original)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        return [f"is not a valid workflow. Mend or delete it: {_RESTORE}"]


def _missing_triggers(workflow: Any, original: Any) -> list[str]:
    present = _triggers(workflow)
    problems = []
    for trigger in _triggers(original):
        if trigger not in present and trigger != "push":  # the bot works without that one
            problems.append(f"needs '{trigger}:' under 'on:'.")
    return problems


def _triggers(workflow: Any) -> Any:
    return workflow.get("on") or workflow[True]  # YAML reads a bare `on` as true


def _missing_permissions(workflow: Any, original: Any) -> list[str]:
    problems = []
    for name, job in workflow["jobs"].items():
        granted = job.get("permissions", workflow.get("permissions")) or {}
        needed = original["jobs"].get(name, {}).get("permissions", {})
        for scope, level in needed.items():
            if _granted_level(granted, scope) not in (level, "write"):
                problems.append(f"needs '{scope}: {level}' under jobs.{name}.permissions.")
    return problems


def _granted_level(permissions: Any, scope: str) -> Any:
    if isinstance(permissions, str):  # read-all or write-all
        return permissions.removesuffix("-all")
    return permissions.get(scope)


def _workflows_install_from_source(root: Path) -> bool:
    """Say whether a workflow reads the pinned revision. In transjury's own checkout none does."""
    paths = [root / name for name in WORKFLOWS]
    return any(path.exists() and SOURCE in read_text(path) for path in paths)


def _check_source(path: Path) -> Diagnosis:
    source = read_text(path).strip() if path.exists() else ""
    if source and not source.startswith("git+file:"):
        return ok(f"The workflows install {source}.")
    return fail(
        f"{SOURCE} names no repository that GitHub's runners can reach. "
        "Run: transjury init . --install-from URL"
    )
