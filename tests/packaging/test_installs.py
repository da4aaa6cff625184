"""transjury as adopters get it: from a wheel or a git URL, and run outside its checkout."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from transjury.git import git

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(
    not os.environ.get("REQUIRE_RIGS"), reason="installs packages; .ci/run sets REQUIRE_RIGS"
)


def run(*words, cwd, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        words, cwd=cwd, env=inherited | variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    run("uv", "venv", "--no-project", "venv", cwd=folder)
    options = ("--python", "venv", "--constraint", ROOT / "constraints.txt")
    run("uv", "pip", "install", *options, requirement, cwd=folder)
    return folder / "venv" / "bin" / "transjury"


def pinned(bench):
    return (bench / ".github/transjury/source.txt").read_text().strip()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The working tree as a repository of one commit."""
    folder = tmp_path_factory.mktemp("project")
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "-m", "Release")
    git(folder, "remote", "add", "origin", "https://me:s3cret@example.org/team/transjury")
    return folder


def test_a_wheel_runs_and_knows_its_commit(project, tmp_path):
    run("uv", "build", "--out-dir", tmp_path, cwd=project)  # the wheel is built from the sdist
    transjury = install(next(tmp_path.glob("*.whl")), tmp_path)
    run(transjury, "init", "bench", cwd=tmp_path)
    bench, commit = tmp_path / "bench", git(project, "rev-parse", "HEAD")
    assert pinned(bench) == f"git+https://example.org/team/transjury@{commit}"
    run(transjury, "validate", "--strict", cwd=bench)
    run(transjury, "eval", "validate", cwd=bench)
    run(transjury, "demo", "--dir", "demo", "--no-open", cwd=tmp_path)
    assert (tmp_path / "demo/site/index.html").exists()


def test_an_install_from_a_clone_pins_the_commit_that_was_installed(project, tmp_path):
    git(tmp_path, "clone", "-q", str(project), "clone")
    transjury = install(tmp_path / "clone", tmp_path)
    git(tmp_path / "clone", "commit", "-q", "--allow-empty", "-m", "Later")
    run(transjury, "init", "bench", cwd=tmp_path)
    commit = git(project, "rev-parse", "HEAD")
    assert pinned(tmp_path / "bench") == f"git+{(tmp_path / 'clone').as_uri()}@{commit}"


def test_a_git_install_scaffolds_workflows_that_install_the_same_commit(project, tmp_path):
    transjury = install(f"git+{project.as_uri()}", tmp_path)
    run(transjury, "init", "bench", cwd=tmp_path)
    bench = tmp_path / "bench"
    assert pinned(bench) == f"git+{project.as_uri()}@{git(project, 'rev-parse', 'HEAD')}"

    steps = yaml.safe_load((bench / ".github/workflows/work.yml").read_text())["jobs"]["work"][
        "steps"
    ]
    step = next(step for step in steps if step.get("name") == "Install transjury")
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_PATH": str(tmp_path / "path")}
    variables = step["env"] | runner | {"EXTRAS": "audio,palabra"}
    run("bash", "-e", "-c", step["run"], cwd=bench, **variables)
    programs = Path((tmp_path / "path").read_text().strip())
    assert json.loads(run(programs / "transjury", "stats", "--json", cwd=bench))["entries"] >= 410
    frozen = run("uv", "pip", "freeze", "--python", programs / "python", cwd=bench).splitlines()
    pins = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    assert [line for line in frozen if line not in pins] == [f"transjury @ {pinned(bench)}"]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
def test_the_constraints_pin_everything_as_wheels(python):
    builder = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    constraints = (ROOT / "constraints.txt").read_text()
    assert "://" not in constraints
    assert all(f"\n{re.match(r'[a-z-]+', name)[0]}==" in constraints for name in builder)
    resolved = run(
        *("uv", "pip", "compile", "pyproject.toml", "--extra", "audio", "--extra", "palabra"),
        *("--constraint", "constraints.txt", "--python-version", python, "--only-binary", ":all:"),
        *("--python-platform", "x86_64-manylinux_2_39", "--no-annotate", "--no-header"),
        cwd=ROOT,
    )
    assert set(resolved.split()) <= set(constraints.split())
