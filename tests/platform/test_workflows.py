"""The workflows and forms, ours and those that `init` writes, under GitHub's tools and act."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.platform.pasted import pasted_workflow
from tests.rigs import missing
from tests.rigs.github.contracts import RIGS

PROJECT = Path(__file__).parents[2]
LINTERS = [
    ("workflows", ["actionlint"]),
    ("workflows", ["zizmor", "--offline", "--quiet"]),
    ("workflows", ["check-jsonschema", "--builtin-schema", "vendor.github-workflows"]),
    ("ISSUE_TEMPLATE", ["check-jsonschema", "--builtin-schema", "vendor.github-issue-forms"]),
]


def program(name):
    folders = [RIGS / "conda" / "bin", Path(sys.executable).parent, os.environ["PATH"], "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or missing(name)


def run(*words):
    return subprocess.run(words, cwd=PROJECT, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize(("folder", "words"), LINTERS)
def test_linters_find_nothing(cli, tmp_path, folder, words):
    linter = program(words[0])
    cli("init", tmp_path, "--empty")
    (tmp_path / ".github/workflows/translation.yml").write_text(pasted_workflow())
    for root in (PROJECT, tmp_path):
        files = [
            path for path in (root / ".github" / folder).glob("*.yml") if path.stem != "config"
        ]
        assert len(files) >= 3
        done = run(linter, *words[1:], *files)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_workflows_run_under_act(monkeypatch):
    """act looks for the network when it starts, so it gets one with only a loopback address."""
    monkeypatch.setenv("ACT", program("act"))
    isolated = [program("unshare"), "--map-root-user", "--net"]
    if run(*isolated, "true").returncode:
        missing("A private network namespace")
    script = '"$0" link set lo up && exec "$@"'
    inside = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("under_act.py")]
    done = run(*isolated, "sh", "-c", script, program("ip"), *inside)
    assert done.returncode == 0, done.stdout + done.stderr
