"""`work` against a real bare remote, each job in its own clone."""

import html
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.builders import NOW
from tests.rigs.model_server import Answer, Fault
from tests.runs.harness import add_terms, spent, translate
from tests.suites.cases import Folder, case, errors, models
from transjury.git import GitError, git
from transjury.git.lease import LeaseLostError
from transjury.handlers.work import work, work_shard
from transjury.llm import output_judge, pool
from transjury_providers import Reply

HAS_OUTPUTS = 'git diff --name-only "$2" "$3" | grep -q model-outputs'


def test_requests_are_drained_and_reported(project, server):
    project = project()
    project.request("model=claude prompt=action-new")
    project.request("model=claude prompt=action-new dry-run=true", id="2")
    project.request("model=gone", id="3")
    work(project.job())
    assert [project.report(id).state for id in "123"] == ["done", "done", "failed"]
    assert "#### Quality" in project.report().markdown
    assert "0 calls to make" in project.report("2").markdown
    assert len(list(project.store.outputs)) == len(server.billed) == 12
    assert not any("claude" in line for line in project.said)
    head, wakes = project.repository.head(), project.wakes
    work(project.job("run-2"))
    assert (project.repository.fetch(), project.wakes) == (head, wakes)


def test_a_missing_key_is_a_failed_report_that_names_the_secret(project, server):
    project = project()
    project.request("model=claude,openai")
    work(project.job(environ=server.environ | {"OPENAI_API_KEY": ""}))
    report = project.report()
    assert report.state == "failed" and "OPENAI&#95;API&#95;KEY" in report.markdown
    assert not server.asked and project.wakes == 1


def test_a_suite_is_run_within_the_caps(project, store, cli, server):
    Folder(store.root, cli).add(case("late"))
    server.respond = models(lambda asked: "晚")
    project = project()
    project.request("", command="eval")
    work(project.job())
    assert project.report().state == "done" and spent(project.store) > 0
    assert [run.count("passed") for run in project.store.suite_history] == [1]


@pytest.mark.parametrize(("calls", "lost_at"), [(2, 2), (12, 1)])
def test_a_job_that_lost_its_lease_stops_and_leaves_the_request_alone(
    calls, lost_at, project, server, monkeypatch
):
    monkeypatch.setattr(pool, "MOST_UNSAVED", 2)  # so a third call waits for a push
    project = project("models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 1}}")
    project.request(f"model=openai n={calls}")

    def overtaken(asked):
        if len(server.asked) == lost_at:
            git(project.remote, "update-ref", "-d", "refs/transjury/work")
        return "译文"

    def now():
        return NOW + timedelta(minutes=10 * (len(server.billed) >= lost_at))

    server.respond = overtaken
    with pytest.raises(LeaseLostError):
        work(project.job(now=now))
    assert project.report().state == "running"
    assert lost_at <= len(list(project.store.outputs)) == len(server.billed) <= 2


def test_a_stand_in_provider_runs_the_same_code(project):
    class StandIn:
        def check(self, today):
            pass

        def send(self, call):
            return Reply("译文", cost=0.0)

    project = project()
    project.request("model=claude n=2")
    work(project.job(connect=lambda model: StandIn()))
    assert [output.text for output in project.pushed().outputs] == ["译文"] * 2


def test_racing_jobs_never_pay_twice(project, server):
    project = project()
    project.request("model=openai")
    server.latency = 0.05
    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [project.job(f"run-{number}") for number in range(3)]))
    assert project.report().state == "done" and len(server.billed) == 12


def test_nothing_is_spent_unless_a_push_works(project, server):
    project = project()
    project.request("model=claude")
    project.refuse_pushes()
    with pytest.raises(GitError, match="Could not push"):
        work(project.job())
    assert not server.asked


def test_a_lost_runner_costs_one_chunk_at_most(project, store, server, monkeypatch):
    monkeypatch.setattr(pool, "MOST_UNSAVED", 10)
    add_terms(store, 48)
    project = project("models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 2}}")
    project.request("model=openai")
    hook = project.refuse_pushes('git ls-tree -r "$2" | grep -q model-outputs')
    with pytest.raises(GitError):
        work(project.job())
    kept = len(list(project.pushed().outputs))
    assert kept >= 5 and len(server.billed) - kept <= 10 + 2
    hook.unlink()
    monkeypatch.undo()
    work(project.job("run-2"))
    assert len(list(project.pushed().outputs)) == 60 and len(server.billed) <= 60 + 12


def test_a_request_that_can_never_be_saved_is_not_paid_for_forever(project, server):
    project = project()
    project.request("model=openai n=1")
    project.refuse_pushes(HAS_OUTPUTS)
    for _ in range(6):
        with pytest.raises(GitError):
            work(project.job())
    work(project.job())
    assert project.report().state == "failed" and len(server.billed) == 6


def test_a_run_out_of_time_waits_and_goes_on(project, server):
    project = project("models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 1}}")
    project.request("model=openai")
    server.latency = 0.1
    work(project.job(now=lambda: NOW + timedelta(hours=6 * (len(server.billed) > 1))))
    assert project.report().state == "waiting" and "Time ran out" in project.report().markdown
    server.latency = 0
    work(project.job("run-2"))
    assert project.report().state == "done" and len(server.billed) == 12


def test_waiting_for_a_batch_makes_no_noise_and_a_failure_ends_it(project, server):
    project = project()
    project.request("model=claude batch=true")
    server.respond = lambda a: Fault(400) if a.text.endswith("\ntax") else translate(a)
    server.batches_ready = False
    work(project.job())
    assert project.report().state == "waiting"
    head, wakes = project.repository.head(), project.wakes
    work(project.job("run-2"))
    assert (project.repository.fetch(), project.wakes) == (head, wakes)
    server.batches_ready = True
    work(project.job("run-3"))
    assert project.report().state == "done" and "11 of 12" in project.report().markdown
    assert len(server.batches) == 1


def run_shards(project):
    shards = work(project.job(), matrix=True)
    assert len(shards) == 3 and not project.server.asked
    work(project.job("another-run"))
    assert project.said[-1] == "Another run is at work."
    with ThreadPoolExecutor() as pool:
        list(pool.map(work_shard, [project.job() for _ in shards], shards))


def test_shards_divide_the_calls_and_the_last_job_reports(project, server):
    project = project("budget: {calls_per_job: 10}")
    project.request("model=openai repeats=2")
    run_shards(project)
    assert len(server.billed) == 24 and project.report().state == "running"
    work(project.job())
    assert len(server.billed) == 24 and "24 of 24" in project.report().markdown


def runs_to_its_limit(asked):
    return Answer("", "truncated", asked.body["max_tokens"])


def test_shards_together_stay_under_the_cap(project, server):
    # Each call costs just over $0.02. Three fit in a shard's share, and two more in what is left.
    project = project(
        "budget: {calls_per_job: 10, per_command: 0.24}\n"
        "models: {claude: {provider: anthropic, id: claude-sonnet-5-6, max_tokens: 2050}}"
    )
    project.request("model=claude repeats=2")
    server.respond = runs_to_its_limit
    run_shards(project)
    assert len(server.billed) == 9
    work(project.job())
    assert project.report().state == "failed" and len(server.billed) == 11
    assert 0.22 < spent(project.store) <= 0.24


def test_shards_whose_reply_limit_grows_stop_only_when_a_call_does_not_fit(project, server):
    project = project("budget: {calls_per_job: 10, per_command: 0.2}")
    project.request("model=claude repeats=2")
    server.respond = runs_to_its_limit
    run_shards(project)
    work(project.job())
    report = html.unescape(project.report().markdown)
    refused = float(re.search(r"The next call could cost \D*(\d+\.\d+)", report)[1])
    assert project.report().state == "failed"
    assert 0.2 - refused < spent(project.store) <= 0.2


def test_a_crash_fails_its_request_and_not_the_next(project, server):
    project = project()
    project.request("model=claude")
    project.request("model=copy", id="2")
    with pytest.raises(Exception, match="Request 1 crashed: ZeroDivisionError"):
        work(project.job(connect=lambda model: 1 / 0))
    assert [project.report(id).state for id in "12"] == ["failed", "done"]


def test_the_command_hands_its_shards_to_the_workflow(project, cli, server, tmp_path):
    project = project("budget: {calls_per_job: 6}")
    project.request("model=openai")
    outputs = tmp_path / "outputs"
    environ = server.environ | {"GITHUB_OUTPUT": str(outputs), "GITHUB_RUN_ID": "7"}

    def run(*words):
        return cli("--root", project.store.root, "work", *words, env=environ).exit_code

    assert run("--matrix") == 0
    for shard in json.loads(outputs.read_text().removeprefix("shards=")):
        assert run("--shard", shard) == 0
    assert len(server.billed) == 12
    assert (run("--shard", "1/9of2/1.0"), run("--matrix")) == (2, 0)
    assert outputs.read_text().endswith("shards=[]\n") and project.report().state == "done"


def with_a_judge(asked):
    return errors("minor") if "judge" in asked.system else translate(asked)


def test_a_lost_runner_costs_one_chunk_of_the_judges_scores(project, server, monkeypatch):
    monkeypatch.setattr(pool, "MOST_UNSAVED", 4)
    server.respond = with_a_judge
    # As on a busy machine, a score is not ready as soon as its reply is in.
    monkeypatch.setattr(output_judge, "error_score", lambda errors: time.sleep(0.05) or -1.0)
    # One call at a time, or all twelve scores may arrive before the first chunk is saved.
    project = project(
        "models: {claude: {provider: anthropic, id: claude-opus-5-6, concurrency: 1}}"
    )
    project.request("model=openai judge=true")
    hook = project.refuse_pushes('git ls-tree -r "$2" | grep -q judge-scores')
    with pytest.raises(GitError):
        work(project.job())
    assert 0 < len(list(project.pushed().judge_scores)) < 12
    hook.unlink()
    work(project.job("run-2"))
    assert project.report().state == "done" and len(server.billed) <= 24 + 4


def test_the_judge_stops_when_time_runs_out(project, server, monkeypatch):
    monkeypatch.setattr(pool, "MOST_UNSAVED", 4)
    server.respond = with_a_judge
    project = project(
        "models: {claude: {provider: anthropic, id: claude-opus-5-6, concurrency: 1}}"
    )
    project.request("model=openai judge=true")
    server.latency = 0.05
    work(project.job(now=lambda: NOW + timedelta(hours=6 * (len(server.billed) > 13))))
    assert project.report().state == "waiting" and len(server.billed) < 24
    work(project.job("run-2"))
    assert project.report().state == "done" and len(server.billed) == 24


def test_the_judge_waits_quietly_for_the_last_batch(project, server):
    server.respond = with_a_judge
    project = project()
    project.request("model=claude,copy batch=true judge=true")
    server.batches_ready = False
    work(project.job())
    head = project.pushed() and project.repository.head()
    work(project.job("run-2"))
    assert project.repository.fetch() == head and project.report().state == "waiting"
    server.batches_ready = True
    work(project.job("run-3"))
    assert "Model-judged" in project.report().markdown
