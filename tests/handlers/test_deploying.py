from tests.handlers.harness import raises
from transjury.github import TrackerError
from transjury.records.issues import WorkflowRun


def deploys(bench, when="on_change", **wait):
    """Run a pass, and return how many deployments it started."""
    bench.wait(**wait)
    bench.github.dispatched.clear()
    bench.attempt(deploy=when)
    return bench.github.dispatched.count("pages.yml")


def end(bench, conclusion):
    run = WorkflowRun(id="1", created=bench.time, conclusion=conclusion)
    bench.github.latest_runs["pages.yml"] = run


def test_each_new_head_is_deployed_once(quiet):
    assert [deploys(quiet), deploys(quiet)] == [1, 0]
    end(quiet, "success")
    assert [deploys(quiet, hours=1), deploys(quiet, hours=1)] == [0, 0]
    assert "latest_run" not in quiet.tracker.calls
    quiet.configure(budget={"per_month": 70})
    assert [deploys(quiet, "never"), deploys(quiet), deploys(quiet, "now")] == [0, 1, 1]


def test_a_failed_deployment_is_tried_twice_more_and_then_daily(quiet):
    deploys(quiet)
    end(quiet, None)
    assert deploys(quiet, hours=1) == 0
    end(quiet, "failure")
    assert [deploys(quiet, hours=hours) for hours in (1, 1, 1, 24, 1)] == [1, 1, 0, 1, 0]


def test_a_deployment_that_could_not_be_started_is_started_by_the_next_pass(quiet):
    quiet.tracker.before["dispatch"] = raises(TrackerError("502"), times=1)
    assert [deploys(quiet), deploys(quiet), deploys(quiet)] == [0, 1, 0]
