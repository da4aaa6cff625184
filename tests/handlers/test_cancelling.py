"""Stopping a run, as the sync pass sees it."""

import pytest

from tests.handlers.harness import ANA, OWNER, raises
from transjury.git import git
from transjury.github import TrackerError
from transjury.records.issues import WorkflowRun
from transjury.records.requests import StoredReport

RUN = "/benchmark model=claude prompt=plain"


def ask_for_run(bench):
    bench.ask(RUN, by=OWNER)
    return bench.store.pending_requests()[-1]


def report(bench, request, state, **fields):
    made = StoredReport(request=request.id, state=state, markdown="So far", at=bench.time, **fields)
    bench.push(lambda: bench.store.add_report(made))


def reasons(bench):
    return [cancellation.reason for cancellation in bench.store.cancellations]


def test_cancel_ends_a_queued_run_and_only_on_its_own_issue(quiet, said):
    request, other = ask_for_run(quiet), ask_for_run(quiet)
    quiet.ask("/cancel", by=OWNER, on=request.issue)
    status, reply, _ = quiet.replies(request.issue)
    said("status_cancelled", status)
    said("cancelling", reply)
    assert quiet.store.pending_requests() == [other]


def test_a_run_and_its_cancel_in_one_pass_start_no_job(quiet):
    number = quiet.github.create_issue("Runs", "", [], by=OWNER)
    quiet.github.comment(number, RUN, by=OWNER)
    quiet.ask("/cancel", by=OWNER, on=number)
    assert (quiet.store.pending_requests(), quiet.github.dispatched) == ([], [])
    quiet.ask(RUN, by=OWNER, on=number)
    assert len(quiet.store.pending_requests()) == 1


def test_cancel_needs_write_access_and_a_run(quiet):
    request = ask_for_run(quiet)
    assert "needs write access" in quiet.ask("/cancel", by=ANA, on=request.issue)
    assert "No run of this issue" in quiet.ask("/cancel", by=OWNER)
    assert reasons(quiet) == []


def test_a_running_job_is_left_to_write_the_last_report(quiet):
    request = ask_for_run(quiet)
    report(quiet, request, "running", job="7")
    quiet.ask("/cancel", by=OWNER, on=request.issue)
    assert (reasons(quiet), quiet.store.pending_requests()) == (["cancel_command"], [request])
    assert quiet.github.dispatched == ["work.yml"] * 2


@pytest.mark.parametrize("hook", ["before", "after"])
def test_an_interrupted_cancel_is_answered_once(quiet, hook):
    request = ask_for_run(quiet)
    quiet.github.comment(request.issue, "/cancel", by=OWNER)
    getattr(quiet.tracker, hook)["comment"] = raises(TrackerError("502"), times=2)
    assert quiet.attempt().failures
    quiet.sync()
    status, reply, notice = quiet.replies(request.issue)
    assert "Cancelled" in status and "Stopping 1 run." in reply and "was stopped" in notice


@pytest.mark.parametrize("deleted", ["comment", "issue"])
def test_deleting_the_command_stops_the_run(quiet, deleted):
    request = ask_for_run(quiet)
    issue = quiet.github.issues[request.issue]
    quiet.github.change(issue.number, comments=issue.comments[1:])
    if deleted == "issue":
        del quiet.github.issues[issue.number]
    quiet.count()
    assert (reasons(quiet), quiet.store.pending_requests()) == (["comment_deleted"], [])
    assert quiet.github.dispatched == ["work.yml"]


def test_closing_the_issue_does_not_stop_the_run(quiet):
    request = ask_for_run(quiet)
    quiet.github.close_issue(request.issue)
    quiet.count()
    assert quiet.store.pending_requests() == [request]


def test_a_workflow_run_that_was_cancelled_is_not_started_again(quiet):
    request = ask_for_run(quiet)
    report(quiet, request, "running", job="7")
    quiet.github.cancelled_runs.add("7")
    quiet.wait(hours=1)
    assert not quiet.attempt(finished=lambda job: True).failures
    assert (reasons(quiet), quiet.store.pending_requests()) == (["workflow_cancelled"], [])
    assert quiet.github.dispatched == ["work.yml"]


@pytest.mark.parametrize(("conclusion", "stopped"), [("cancelled", True), ("failure", False)])
def test_a_workflow_run_can_be_cancelled_before_it_reports(quiet, conclusion, stopped):
    ask_for_run(quiet)
    run = WorkflowRun(id="7", created=quiet.time, conclusion=conclusion)
    quiet.github.latest_runs["work.yml"] = run
    quiet.count()
    assert bool(reasons(quiet)) == stopped
    later = ask_for_run(quiet)
    quiet.count()
    assert later in quiet.store.pending_requests()


def test_a_protected_branch_still_gets_a_reply(quiet):
    quiet.sync()
    hook = quiet.remote / "hooks" / "update"
    hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ]\n')
    hook.chmod(0o755)
    number = quiet.github.create_issue("Runs", "", [], by=OWNER)
    quiet.github.comment(number, RUN, by=OWNER)
    assert quiet.attempt().failures
    quiet.attempt()
    [reply] = quiet.replies(number)
    assert "had no effect" in reply and "The branch is protected" in reply


def test_the_bots_commits_start_no_workflow(quiet):
    ask_for_run(quiet)
    assert "[skip ci]" in git(quiet.remote, "log", "-1", "--format=%b", "main")


def test_cancelling_a_workflow_run_that_only_waited_leaves_the_running_job_alone(quiet):
    request = ask_for_run(quiet)
    report(quiet, request, "running", job="7")
    waited = WorkflowRun(id="8", created=quiet.time, conclusion="cancelled")
    quiet.github.latest_runs["work.yml"] = waited
    quiet.count()
    assert reasons(quiet) == []


def test_cancelling_the_job_of_one_run_spares_the_batch_of_another(quiet):
    batched, running = ask_for_run(quiet), ask_for_run(quiet)
    report(quiet, batched, "waiting")
    report(quiet, running, "running", job="7")
    quiet.github.cancelled_runs.add("7")
    run = WorkflowRun(id="7", created=quiet.time, conclusion="cancelled")
    quiet.github.latest_runs["work.yml"] = run
    quiet.count()
    assert quiet.store.cancellations.names() == [running.id]
