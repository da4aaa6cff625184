"""The workflows that `init` writes, unchanged, in act's host mode. test_workflows.py starts this.

GitHub's own actions and uv are stand-ins that note what they were asked; tests/packaging covers
the real installation. act enforces no permissions, so we compare them with the requests made.
"""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.platform.pasted import pasted_workflow
from tests.rigs.github import TOKEN, LoopbackGitHub
from tests.rigs.github.seed import host, term_form
from tests.rigs.model_server import KEY, ModelServer
from transjury.store import Store

SOURCE = "https://example.org/transjury@" + "a" * 40
STAND_INS = {
    "actions/checkout": """
        if [ -z "${{ inputs.repository }}" ]; then git clone -q "$REMOTE" .
        else cp -r "$NOTES/${{ inputs.repository }}" "${{ inputs.path }}"; fi""",
    "astral-sh/setup-uv": 'echo "$NOTES/bin" >> "$GITHUB_PATH"',
    "actions/upload-pages-artifact": 'cp -rT "${{ inputs.path }}" "$NOTES/artifact"',
    "actions/deploy-pages": 'mv -T "$NOTES/artifact" "$(mktemp -u "$NOTES/deployed-XXXX")"',
}
UV = """#!/bin/sh
echo "$@" >> "$NOTES/uv.log"
test -f "$UV_CONSTRAINT" || exit 1
mkdir -p "$RUNNER_TEMP/transjury/bin"
ln -sf "$TRANSJURY" "$RUNNER_TEMP/transjury/bin/transjury"
"""


class Runner:
    def __init__(self, folder, github, models):
        self.folder, self.github = folder, github
        self._variables = github.environ | {
            "ANTHROPIC_BASE_URL": models.url,
            "NOTES": folder,
            "REMOTE": github.remote,
            "TRANSJURY": Path(sys.executable).with_name("transjury"),
        }
        del self._variables["GITHUB_TOKEN"]  # a step must get it from the workflow
        self._workflows = github.clone(folder / "source") / ".github" / "workflows"
        (uv := folder / "bin" / "uv").parent.mkdir()
        uv.write_text(UV)
        uv.chmod(0o755)
        for name, script in STAND_INS.items():
            (folder / name).mkdir(parents=True)
            runs = {"using": "composite", "steps": [{"shell": "bash", "run": script}]}
            action = {"name": name, "inputs": {"path": {}, "repository": {}}, "runs": runs}
            (folder / name / "action.yml").write_text(yaml.safe_dump(action))

    def run(self, workflow, event, *, succeeds=True, **payload):
        text, calls = (self._workflows / workflow).read_text("utf-8"), len(self.github.calls)
        payload |= {"repository": {"default_branch": "main"}}
        (self.folder / "event.json").write_text(json.dumps(payload))
        options = [
            *("--workflows", self._workflows / workflow, "--eventpath", self.folder / "event.json"),
            *("--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"),
            *("--no-cache-server", "--action-offline-mode", "--no-skip-checkout"),
            *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
            *("--secret", f"GITHUB_TOKEN={TOKEN}", "--secret", f"ANTHROPIC_API_KEY={KEY}"),
            "--insecure-secrets",  # no masking, so that a leak would show
            *(f"--env={name}={value}" for name, value in self._variables.items()),
            *(
                f"--local-repository={name}@{commit}={self.folder / name}"
                for name, commit in set(re.findall(r"uses: (\S+)@(\w+)", text))
            ),
        ]
        done = subprocess.run(
            [os.environ["ACT"], event, *options],
            cwd=self._workflows.parents[1],
            env={"PATH": os.environ["PATH"], "HOME": self.folder, "ACT_DISABLE_VERSION_CHECK": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        log = done.stdout + done.stderr
        assert (done.returncode == 0) == succeeds, log
        assert TOKEN not in log
        assert KEY not in log
        granted = yaml.safe_load(text)["jobs"][Path(workflow).stem]["permissions"]
        for call in self.github.calls[calls:]:
            assert call.scope in ("", "metadata") or granted.get(call.scope) == "write", call
        if "pages.yml" in self.github.dispatched:
            self.github.dispatched.remove("pages.yml")
            self.run("pages.yml", "workflow_dispatch")
        return log

    def comment(self, user, issue, body):
        self.github.comment(user, issue, body)
        payload = {"comment": {"body": body}, "issue": {"labels": []}, "sender": {"type": "User"}}
        return self.run("sync.yml", "issue_comment", action="created", **payload)

    @property
    def deployments(self):
        return len(list(self.folder.glob("deployed-*/index.html")))


@pytest.fixture
def models():
    with ModelServer(lambda asked: "指数" + asked.text.split()[-1]) as models:
        yield models


@pytest.fixture
def runner(cli, tmp_path, models):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    remote = host(tmp_path, entries=4, open_pairs=1)
    with LoopbackGitHub(remote, strict=False) as github:
        with (config := tmp_path / "first" / "config.yaml").open("a") as settings:
            settings.write("budget: {calls_per_job: 2}\n")
        cli("init", config.parent, "--install-from", SOURCE)
        scaffold = [config, *(config.parent / ".github").rglob("*.*")]
        github.push({path.relative_to(config.parent): path.read_bytes() for path in scaffold})
        yield Runner(tmp_path, github, models)


def test_forms_votes_and_the_dashboard(runner):
    github = runner.github
    github.wait(hours=-2)
    mei = github.user("mei")
    title = '$(touch "$NOTES/ran")'
    form = github.open_issue(mei, title, term_form("inflation", "通货膨胀"))
    runner.run("sync.yml", "issues", action="opened", issue={"title": title, "body": form.body})
    assert (len(github.pulls()), runner.deployments) == (1, 1)
    assert not (runner.folder / "ran").exists()
    assert f"transjury @ git+{SOURCE}" in (runner.folder / "uv.log").read_text()

    [pair], calls = github.labelled("vote"), len(github.calls)
    runner.comment(mei, pair, "Hard to say")
    assert len(github.calls) == calls
    runner.run("sync.yml", "push", ref="refs/heads/transjury/entry-1")
    assert len(github.calls) == calls
    runner.run("schedule.yml", "schedule")
    assert (len(github.calls), runner.deployments) == (calls + 3, 1)

    github.react(mei, pair, "rocket")
    runner.run("schedule.yml", "schedule")
    assert (pair.open, runner.deployments) == (False, 2)


def test_a_benchmark_split_over_jobs(runner, models):
    github = runner.github
    owner, desk = github.user("owner", "write"), github.open_issue(None)
    runner.comment(owner, desk, "/benchmark model=claude prompt=default")
    assert (github.dispatched, models.asked) == (["work.yml"], [])
    log = runner.run("work.yml", "workflow_dispatch")
    assert "Shard 2 ended" in log
    assert (len(models.billed), github.dispatched[-1]) == (4, "sync.yml")
    runner.run("sync.yml", "workflow_dispatch")
    assert "Done" in desk.comments[-2].body
    assert "@owner" in desk.comments[-1].body
    assert len(list(Store(github.clone(runner.folder / "end")).outputs)) == 3 * 4


def test_validate_fails_on_a_damaged_file(runner):
    runner.run("validate.yml", "pull_request")
    runner.github.push({"data/terms/new.json": "{"})
    assert "new.json:1" in runner.run("validate.yml", "pull_request", succeeds=False)


def test_the_pasted_workflow_fails_only_on_new_faults(runner, cli):
    folder = runner.folder
    page = "Le capital est $k$.\n\nLes prix sont ${}$."
    files = {
        "source/.github/workflows/translation.yml": pasted_workflow(),
        "OWNER/SOURCE/docs/a.md": "Capital is $k_t$.\n\nPrices are $p_t$.",
        "OWNER/transjury/constraints.txt": "",
        "docs/a.md": page.format("p_t"),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    baseline = folder / "baseline.jsonl"
    options = ["--target-lang", "fr", "--baseline", baseline, "--update-baseline"]
    cli("check", folder / "OWNER/SOURCE/docs", folder / "docs", *options)

    runner.github.push({"docs/a.md": files["docs/a.md"], baseline.name: baseline.read_text()})
    assert "No new faults in 1 file." in runner.run("translation.yml", "pull_request")
    runner.github.push({"docs/a.md": page.format("p")})
    log = runner.run("translation.yml", "pull_request", succeeds=False)
    assert "::error file=docs/a.md,line=3,title=inline_math::" in log
    assert "line=1," not in log
    assert "| <code>docs/a.md&#58;3</code> | `inline_math` |" in log  # act prints the summary
