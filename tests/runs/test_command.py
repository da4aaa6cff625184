"""`provider: command`: the user's own program as a system."""

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from pydantic import ValidationError

from tests.builders import NOW, entry
from tests.runs.harness import Project, configure, spent
from transjury.git import GitError, git
from transjury.git.credentials import credentials_withheld
from transjury.records.runs import Batch
from transjury.setup.workflows import WORK, workflow_files

TOKEN = "ghs_loopback0123456789"
SHOUT = "print(entry['source'].upper())"


def install(store, script, **settings):
    """Make `mine` a Python script, which finds what it was given in `entry`."""
    opening = "import json, os, sys\nentry = json.load(sys.stdin)\n"
    (store.root / "mine.py").write_text(opening + script)
    command = [sys.executable, "-I", "-S", "mine.py"]
    settings = {"provider": "command", "command": command, "version": 1} | settings
    kept = store.config_path.read_text().partition("models:")[0]
    store.config_path.write_text(f"{kept}models: {json.dumps({'mine': settings})}\n")


def test_it_gets_the_entry_without_its_reference(benchmark, store):
    install(store, "print('got', json.dumps(entry))", parameters={"beams": 4})
    assert benchmark("model=mine type=sentence").exit_code == 0
    [output] = store.outputs
    assert json.loads(output.text.removeprefix("got")) == {
        "id": "sentence-1",
        "type": "sentence",
        "domain": "economics",
        "source": "The wage $w_t$ rises with inflation.",
        "source_lang": "en",
        "target_lang": "zh-cn",
        "parameters": {"beams": 4},
    }
    assert [system.name for system in store.systems] == ["mine"]
    assert output.cost is None
    assert spent(store) > 0


@pytest.mark.parametrize(
    "script",
    [
        "print(json.dumps(answer))",
        "print(json.dumps(answer, indent=2))",
        "print('Loading the model'); print(json.dumps(answer))",
        "sys.stdout.buffer.write((json.dumps(answer) + '\\r\\n').encode('utf-8-sig'))",
    ],
)
def test_json_gives_the_cost(script, benchmark, store):
    install(store, "answer = {'translation': '词', 'cost': 0.25}\n" + script)
    done = benchmark("model=mine n=2")
    assert [(output.text, output.cost) for output in store.outputs] == [("词", 0.25)] * 2
    assert "This command spent $0.50." in done.output
    assert "is unknown" not in done.output


def test_reported_costs_stop_at_the_cap(benchmark, store):
    configure(store, "budget: {per_command: 1}")
    install(store, "print(json.dumps({'translation': '词', 'cost': 0.3}))")
    assert benchmark("model=mine").exit_code == 1
    assert spent(store) == pytest.approx(0.9)


def test_the_cap_expects_what_an_earlier_run_cost(benchmark, store):
    configure(store, "budget: {per_month: 1}")
    install(store, "print(json.dumps({'translation': '词', 'cost': 0.3}))")
    benchmark("model=mine n=3")
    assert benchmark("model=mine").exit_code == 1
    assert spent(store) == pytest.approx(0.9)


@pytest.mark.parametrize("settings", [{}, {"price": {"input": 1, "output": 1}}])
def test_a_long_text_does_not_pass_the_cap_after_many_short_ones(settings, benchmark, store):
    store.add_seeded("long", [entry("sentence-9", "Prices rise. " * 50, "", domain="mathematics")])
    configure(store, "budget: {per_command: 0.7}")
    script = "print(json.dumps({'translation': '词', 'cost': len(entry['source']) / 1000}))"
    install(store, script, **settings)
    assert benchmark("model=mine").exit_code == 1
    assert 0.6 < spent(store) <= 0.7


def test_a_failure_is_counted_once_the_program_has_worked(benchmark, store):
    install(store, "sys.exit('No such module.')")
    benchmark("model=mine n=2")
    assert spent(store) == 0
    answer = "print(json.dumps({'translation': '词', 'cost': 0.25}))"
    install(store, f"assert entry['source'] != 'tax'\n{answer}")
    assert benchmark("model=mine").exit_code == 1
    assert spent(store) == pytest.approx(12 * 0.25)


def test_only_a_new_version_runs_again(benchmark, store):
    install(store, "print('one')")
    benchmark("model=mine n=1")
    install(store, "print('two')", timeout=5)
    benchmark("model=mine n=1")
    assert [output.text for output in store.outputs] == ["one"]
    install(store, "print('two')", version="2.0")
    benchmark("model=mine n=1")
    assert sorted(output.text for output in store.outputs) == ["one", "two"]
    assert {system.parameters["version"] for system in store.systems} == {"1", "2.0"}


def test_it_stands_once_in_a_grid_and_takes_no_prompt(benchmark, cli, store, server):
    install(store, SHOUT)
    benchmark("model=mine,claude prompt=default,academic n=1")
    assert len(list(store.systems)) == 3
    assert "mine takes no prompt" in benchmark("model=mine prompt=default").output
    words = ("--root", store.root, "compare", "mine", "claude", "n=2", "judge=false")
    assert cli(*words, env=server.environ).exit_code == 0
    configure(store, "judge: {model: mine}")
    assert "cannot be judge.model" in benchmark("model=claude judge=true").output


def test_it_sees_only_its_own_variables_and_cannot_print_a_key(benchmark, store):
    script = "print(sorted(set(os.environ) - {'LC_CTYPE'}), os.environ['MY_KEY'])"
    install(store, script, variables=["MY_KEY", "STYLE", "UNSET"])
    benchmark("model=mine n=1", MY_KEY="secret-0123456789", STYLE="plain", GITHUB_TOKEN=TOKEN)
    assert [output.text for output in store.outputs] == ["['MY_KEY', 'PATH', 'STYLE'] [key]"]


SETTINGS = {"DATABASE_URL": "postgres://mei:hush@db/terms", "AUDIENCE": "young readers"}


def test_a_secret_under_any_name_stays_out_of_the_translation(benchmark, store):
    script = "print(*(os.environ[name] for name in ('DATABASE_URL', 'MY_KEY', 'AUDIENCE')))"
    install(store, script, variables=[*SETTINGS, "MY_KEY"])
    benchmark("model=mine n=1", MY_KEY="onlyletters", **SETTINGS)
    assert [output.text for output in store.outputs] == ["[key] [key] young readers"]


def test_no_listed_value_is_shown_with_an_error(benchmark, store):
    script = "sys.exit(f\"No {os.environ['DATABASE_URL']} for {os.environ['AUDIENCE']}\")"
    install(store, script, variables=list(SETTINGS))
    assert "No [key] for [key]" in benchmark("model=mine n=1", **SETTINGS).output


def test_the_token_cannot_be_passed_under_another_name(benchmark, store):
    install(store, SHOUT, variables=["MY_KEY"])
    assert "job's own token" in benchmark("model=mine", MY_KEY=TOKEN, GITHUB_TOKEN=TOKEN).output


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("print('half'); sys.exit('No such glossary.')", "exited with 1: No such glossary."),
        ("print(json.dumps({'text': 'x', 'cost': 1}))", "translation: Field required"),
        ("print(json.dumps({'translation': 'x', 'cost': -1}))", "cost: Input should be greater"),
        ('print(\'{"translation": "cut of\')', "Invalid JSON"),
        ("sys.stdout.buffer.write('词'.encode('gbk'))", "not UTF-8"),
        ("while True: print('x' * 100_000)", "printed over 10,000,000 bytes"),
    ],
)
def test_a_failure_says_why_and_stores_nothing(script, reason, benchmark, store):
    install(store, script)
    done = benchmark("model=mine n=1")
    assert (done.exit_code, store.outputs.names()) == (1, [])
    assert reason in done.output


def test_a_source_that_is_json_stays_text(benchmark, store):
    store.add_seeded("json", [entry("sentence-2", '{"cost": "high"}', "", domain="mathematics")])
    install(store, "print(entry['source'])")
    benchmark("model=mine type=sentence domain=mathematics")
    assert [output.text for output in store.outputs] == ['{"cost": "high"}']


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["wait", "echo done"])
def test_nothing_that_it_started_outlives_it(ending, benchmark, store):
    command = ["sh", "-c", f"sleep 60 & echo $! > child; {ending}"]
    install(store, "", command=command, timeout=1)
    done = benchmark("model=mine n=1")
    assert ("killed at its timeout of 1 seconds" in done.output) == (ending == "wait")
    state = Path("/proc", (store.root / "child").read_text().strip(), "stat")
    time.sleep(0.2)
    assert not state.exists() or ") Z " in state.read_text()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"version": None}, "'version' is required"),
        ({"version": 1.10}, "quotation marks"),
        ({"variables": ["GITHUB_TOKEN"]}, "GITHUB_TOKEN belongs to the job"),
        ({"variables": "MY_KEY, GIT_CONFIG_VALUE_0"}, "GIT_CONFIG_VALUE_0 belongs to the job"),
        ({"variables": {"MY_KEY": "secret"}}, "list only the names"),
        ({"command": "./translate | tr a b"}, "no shell reads this '|'"),
        ({"command": "./translate"}, "./translate, is missing or cannot be run"),
        ({"provider": "openai", "id": "gpt-6-luna"}, "'command' cannot be set"),
    ],
)
def test_a_mistake_in_the_config_is_named(settings, reason, benchmark, store):
    install(store, SHOUT, **settings)
    done = benchmark("model=mine")
    assert done.exit_code == 2
    assert reason in done.output


def test_only_the_config_of_the_default_branch_names_a_program(store, server):
    model = {"provider": "command", "command": ["true"], "version": "1"}
    with pytest.raises(ValidationError, match=r"only config\.yaml"):
        Batch(id="b", run="r", model=model, remote_id="x", at=NOW, held=0)

    project = Project(store, server)
    project.request("model=mine", files={"config.yaml": json.dumps({"models": {"mine": model}})})
    run_job(project.job().repository.root)
    assert "Unknown model" in project.report().markdown


def test_the_workflow_passes_its_variables_but_keeps_the_runners_own(store):
    install(store, SHOUT, variables=["MY_KEY", "HOME"])
    text = workflow_files(store.config())[WORK]
    assert "MY_KEY: ${{ secrets.MY_KEY }}" in text
    assert "secrets.HOME" not in text


def run_job(root):
    environ = {"PATH": os.environ["PATH"], "TRANSJURY_TOKEN": TOKEN}
    command = [sys.executable, "-m", "transjury", "--root", root, "work"]
    subprocess.run(command, env=environ, check=True)


def test_a_job_installs_it_and_takes_the_token_off_the_disk(store, server, tmp_path):
    look = f"env; git config --list; cat .git/config {tmp_path}/credentials.config"
    install(store, "", command=["sh", "-c", f"cat seen; {look}"], install=[f"({look}) > seen"])
    project = Project(store, server)
    project.request("model=mine n=1")
    root = project.job().repository.root
    # As actions/checkout leaves it.
    header = ("http.https://github.com/.extraheader", f"AUTHORIZATION: basic {TOKEN}")
    git(root, "config", "--file", str(tmp_path / "credentials.config"), *header)
    git(root, "config", f"includeIf.gitdir:{root}/.git.path", str(tmp_path / "credentials.config"))

    run_job(root)
    [output] = project.pushed().outputs
    assert output.text.count("core.bare=false") == 2
    assert TOKEN not in output.text
    assert git(root, "config", header[0]) == header[1]


@pytest.mark.skipif(sys.platform != "linux", reason="calls prctl")
def test_a_job_closes_its_own_memory_before_it_runs_a_program(store, server):
    script = (
        "import ctypes, pathlib\n"
        "from transjury.cli.job_secrets import connect_in_a_job\n"
        "from transjury_providers import Model, Program\n"
        "with connect_in_a_job(pathlib.Path()) as connect:\n"
        "    connect(Model('command', 'mine', program=Program(('true',), '1')))\n"
        "    print(ctypes.CDLL(None).prctl(3))  # PR_GET_DUMPABLE"
    )
    root = Project(store, server).job().repository.root
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root) == b"0\n"


def test_git_still_has_the_credentials_that_left_its_config(store, server):
    root = Project(store, server).job().repository.root
    url = f"https://x-access-token:{TOKEN}@example.invalid/a/b"
    git(root, "config", "remote.origin.url", url)
    git(root, "config", "http.extraheader", f"AUTHORIZATION: basic {TOKEN}")
    with credentials_withheld(root, os.environ):
        assert TOKEN not in (root / ".git" / "config").read_text()
        assert git(root, "remote", "get-url", "origin") == url
        assert git(root, "config", "http.extraheader").endswith(TOKEN)
    assert git(root, "config", "--local", "remote.origin.url") == url
    assert not any(TOKEN in value for value in os.environ.values())


def test_git_sends_a_withheld_header_once(store, server, monkeypatch):
    root = Project(store, server).job().repository.root
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    sent = []

    class Remote(BaseHTTPRequestHandler):
        def do_GET(self):
            sent.append(self.headers.get_all("authorization"))
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Remote) as remote:
        url = f"http://127.0.0.1:{remote.server_port}/"
        git(root, "config", f"http.{url}.extraheader", f"AUTHORIZATION: basic {TOKEN}")
        threading.Thread(target=remote.handle_request, daemon=True).start()
        with credentials_withheld(root, os.environ), pytest.raises(GitError):
            git(root, "ls-remote", f"{url}a/b")
    assert sent == [[f"basic {TOKEN}"]]
