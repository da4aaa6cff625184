"""What the workflows promise. tests/platform lints and runs them."""

import os
import re
import subprocess

import pytest
import yaml

from transjury.setup.workflows import workflow_files
from transjury.store.starter import starting_config

TEXTS = {
    path.rpartition("/")[2]: text
    for path, text in workflow_files(starting_config()).items()
    if path.endswith(".yml")
}


@pytest.mark.parametrize("name", TEXTS)
def test_jobs_are_bounded_pinned_and_paste_nothing_into_a_shell(name):
    workflow = yaml.safe_load(TEXTS[name])
    assert workflow["permissions"] == {}
    for job in workflow["jobs"].values():
        assert job["timeout-minutes"] < 360
        assert job["permissions"]
        for step in job["steps"]:
            assert "${{" not in step.get("run", "")
            assert "uses" not in step or re.search(r"@[0-9a-f]{40}$", step["uses"])


def test_only_work_has_keys_and_only_validate_runs_a_pull_request():
    secrets = {name: set(re.findall(r"secrets\.(\w+)", text)) for name, text in TEXTS.items()}
    assert secrets["sync.yml"] == secrets["schedule.yml"] == {"TRANSJURY_TOKEN"}
    assert secrets["validate.yml"] == secrets["pages.yml"] == set()
    assert {"ANTHROPIC_API_KEY", "OPENAI_API_KEY"} < secrets["work.yml"]
    # YAML reads the key `on` as True.
    triggers = {name: set(yaml.safe_load(text)[True]) for name, text in TEXTS.items()}
    assert triggers == {
        "sync.yml": {"issues", "issue_comment", "push", "workflow_dispatch"},
        "schedule.yml": {"schedule"},
        "pages.yml": {"workflow_dispatch"},
        "work.yml": {"workflow_dispatch"},
        "validate.yml": {"pull_request", "push"},
    }


@pytest.mark.parametrize(
    ("gh", "deploys"), [("echo false", True), ("echo true", False), ("exit 1", False)]
)
def test_a_private_repository_deploys_only_to_a_private_site(tmp_path, gh, deploys):
    step = yaml.safe_load(TEXTS["pages.yml"])["jobs"]["pages"]["steps"][0]
    assert step["if"] == "github.event.repository.private && vars.TRANSJURY_PAGES != 'public'"
    (tmp_path / "gh").write_text(f"#!/bin/sh\n{gh}\n")
    (tmp_path / "gh").chmod(0o755)
    environ = {"PATH": f"{tmp_path}:{os.defpath}", "GITHUB_REPOSITORY": "team/benchmark"}
    result = subprocess.run(["sh", "-ec", step["run"]], env=environ, check=False)
    assert (result.returncode == 0) == deploys
