"""The pushed ledger never shows less than the provider has billed."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.builders import NOW
from tests.rigs.model_server import HangUp
from tests.runs.harness import Project, add_terms, configure, spent, translate
from tests.suites.cases import Folder, case, models
from transjury.git import GitError
from transjury.handlers.work import work
from transjury.llm.budget import Budget, open_budget

HAS = 'git ls-tree -r "$2" | grep -q '


def test_every_call_in_flight_is_covered_by_what_was_pushed(store):
    pushed = []
    with open_budget(store, "1", NOW, publish=lambda: pushed.append(spent(store))) as budget:
        for _ in range(40):
            with budget.hold(lambda: 0.25) as hold:
                assert budget.spent + 0.25 <= pushed[-1] + 1e-9 <= 5
                hold.dollars = 0.1
    assert pushed[-1] == pytest.approx(4)


@pytest.mark.parametrize(("per_month", "first_job"), [(25, 4), (10, 2.5), (5, 1.25)])
def test_killed_jobs_leave_money_for_the_command_and_the_month(store, per_month, first_job):
    configure(store, f"budget: {{per_month: {per_month}}}")
    Budget(store, "1", NOW, publish=lambda: None).reserve_ahead(100)  # and is never settled
    assert spent(store) == pytest.approx(first_job)
    Budget(store, "1", NOW, publish=lambda: None).reserve_ahead(100)
    assert spent(store) == pytest.approx(first_job + (5 - first_job) / 4)


def test_one_push_covers_the_calls_that_start_together(store, server):
    add_terms(store, 40)
    project = Project(store, server)
    project.request("model=claude")
    work(project.job())
    assert sum(bool(spend.reserved) for spend in project.pushed().spending) == 1


def test_nothing_is_held_until_the_reservation_is_pushed(store):
    def refuse():
        raise GitError("Could not push.")

    opened = open_budget(store, "1", NOW, publish=refuse)
    with pytest.raises(GitError), opened as budget, budget.hold(lambda: 1):
        pytest.fail("The call was made.")
    assert spent(store) == 0


def test_a_finished_job_leaves_only_what_it_spent(store, server):
    project = Project(store, server)
    project.request("model=claude,openai")
    work(project.job())
    assert any(spend.reserved for spend in project.pushed().spending)
    assert spent(store) == pytest.approx(sum(output.cost for output in store.outputs))


def test_jobs_that_save_nothing_are_counted_and_leave_money_for_another(store, server):
    add_terms(store, 100)
    project = Project(store, server)
    project.request("model=claude")
    hook = project.refuse_pushes('git diff --name-only "$2" "$3" | grep -q model-outputs')
    for _ in range(3):
        with pytest.raises(GitError):
            work(project.job())
    counted, billed = spent(project.pushed()), len(server.billed)
    hook.unlink()
    work(project.job())
    assert project.report().state == "done"
    assert billed * max(output.cost for output in store.outputs) <= counted < 4


def test_a_call_whose_connection_broke_is_counted(benchmark, store, server):
    server.respond = lambda asked: HangUp() if len(server.asked) == 1 else translate(asked)
    assert benchmark("model=claude n=1").exit_code == 0
    [output] = store.outputs
    assert spent(store) >= 2 * output.cost


def test_a_terminated_job_pushes_its_answers_and_settles(store, server):
    add_terms(store, 60)
    configure(store, "models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 4}}")
    project = Project(store, server)
    project.request("model=openai")
    midway = threading.Event()
    server.latency = 0.05
    server.respond = lambda asked: (len(server.billed) >= 10 and midway.set()) or "译文"
    command = [sys.executable, "-m", "transjury", "--root", project.job().repository.root, "work"]
    environ = {name: os.environ[name] for name in ("PATH", "HOME")} | server.environ
    with subprocess.Popen(command, env=environ) as process:
        assert midway.wait(60)
        process.send_signal(signal.SIGTERM)
    outputs = list(project.pushed().outputs)
    assert 10 < len(outputs) == len(server.billed) < 72
    assert spent(store) == pytest.approx(sum(output.cost for output in outputs))


def test_a_lost_runner_does_not_repay_a_whole_suite(store, cli, server):
    Folder(store.root, cli).add(*(case(f"case-{number}") for number in range(30)))
    configure(store, "budget: {per_command: 1}")  # few calls at once
    server.respond = models(lambda asked: "晚")
    server.latency = 0.05
    project = Project(store, server)
    project.request("", command="eval")
    hook = project.refuse_pushes(HAS + "suite-progress")
    with pytest.raises(GitError):
        work(project.job())
    first = len(server.billed)
    hook.unlink()
    work(project.job())
    assert len(server.billed) - first <= 60 - 9
    assert [run.count("passed") for run in project.pushed().suite_history] == [30]
    assert not store.suite_progress.names()
