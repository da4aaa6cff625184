"""Stopping a run, as the worker sees it."""

import pytest

from tests.builders import NOW
from tests.runs.harness import add_terms, spent, translate
from tests.suites.cases import Folder, case
from transjury.git import GitError, git
from transjury.handlers.work import spending, work, work_shard
from transjury.records.requests import Cancellation

ONE_AT_A_TIME = "models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 1}}"


def cancel(project):
    made = Cancellation(request="1", reason="cancel_command", at=NOW)
    project.repository.publish("Cancel", lambda: project.store.cancellations.add("1", [made]))


def after_calls(server, count, action):
    def respond(asked):
        if len(server.asked) == count:
            action()
        return translate(asked)

    server.respond = respond


def test_a_running_job_stops_and_keeps_what_it_paid_for(project, store, server, monkeypatch):
    monkeypatch.setattr(spending, "_HEARTBEAT_SECONDS", 0.05)
    add_terms(store, 188)
    project = project(ONE_AT_A_TIME)
    project.request("model=openai")
    server.latency = 0.05
    after_calls(server, 3, lambda: cancel(project))
    work(project.job())
    assert project.report().state == "cancelled" and spent(project.store) > 0
    assert 3 <= len(server.billed) == len(list(project.store.outputs)) < 200
    server.latency = 0
    project.request("model=openai", id="2")
    work(project.job("run-2"))
    assert len(server.billed) == 200


def test_a_cancelled_suite_makes_no_call(project, store, cli, server):
    Folder(store.root, cli).add(case("late"))
    project = project()
    project.request("", command="eval")
    cancel(project)
    work(project.job())
    assert project.report().state == "cancelled" and not server.asked


def test_shards_of_a_cancelled_run_make_no_call(project, server):
    project = project("budget: {calls_per_job: 6}")
    project.request("model=openai")
    shards = work(project.job(), matrix=True)
    cancel(project)
    for shard in shards:
        work_shard(project.job(), shard)
    work(project.job())
    assert shards and project.report().state == "cancelled" and not server.asked


def test_the_next_job_does_not_take_up_a_run_that_was_cancelled_by_hand(project, server):
    project = project("budget: {calls_per_job: 6}")
    project.request("model=openai")
    work(project.job("7"), matrix=True)
    work(project.job("8", finished=lambda job: True, was_cancelled=lambda job: job == "7"))
    assert "workflow run was cancelled" in project.report().markdown and not server.asked


@pytest.mark.parametrize("model", ["claude", "openai"])
def test_a_pending_batch_is_cancelled_at_the_vendor(project, server, model):
    project = project()
    project.request(f"model={model} batch=true judge=true")
    server.batches_ready = False
    work(project.job())
    held = spent(project.pushed())
    cancel(project)
    work(project.job("run-2"))
    assert project.report().state == "cancelled"
    assert 0 < spent(project.store) < held and len(server.cancelled_batches) == 1
    assert len(list(project.store.outputs)) == 1


def test_a_job_follows_the_renamed_default_branch(project, server):
    project = project(ONE_AT_A_TIME)
    project.request("model=openai")
    after_calls(server, 3, lambda: git(project.remote, "branch", "--move", "main", "trunk"))
    late = project.job("run-2")
    work(project.job())
    with pytest.raises(GitError, match="origin has no branch main"):
        work(late)
    assert git(project.remote, "branch", "--format=%(refname:short)") == "trunk"
    assert git(project.remote, "log", "-1", "--format=%s") == "Report on request 1: done"


def test_a_refused_lease_names_its_ref_and_not_the_jobs_permission(project):
    project = project()
    project.request("model=openai")
    project.refuse_pushes().write_text('#!/bin/sh\n[ "$1" = refs/heads/main ]\n')
    with pytest.raises(GitError, match=r"Allow refs/transjury/\*") as refusal:
        work(project.job())
    assert "contents: write" not in str(refusal.value)
