import pytest

from tests.handlers.harness import Bench, raises
from transjury.github import TrackerError
from transjury.handlers.alerts import MAX_OPEN_ALERTS
from transjury.records.suites import CaseOutcome, SuiteRun


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, entries=1, systems=(), open_pairs=0)


def record(bench, scheduled=True, instruction="original", **statuses):
    bench.wait(days=1)
    fields = {"instruction": instruction, "model": "m", "score": 0.25, "note": "It replied, @ana."}
    outcomes = [
        CaseOutcome(case=case, status=status, **fields) for case, status in statuses.items()
    ]
    name = f"run-{bench.time:%j}"
    run = SuiteRun(
        id=name, at=bench.time, scheduled=scheduled, outcomes=outcomes, known=statuses.keys()
    )
    bench.push(lambda: bench.store.suite_history.add(name, [run]))


def ran(bench, **options):
    record(bench, **options)
    bench.sync()
    return [issue.number for issue in bench.issues("alert")]


def test_one_issue_lasts_from_failure_to_recovery(bench, said):
    [first] = ran(bench, late="failed", early="passed")
    said("alert", bench.github.issues[first].body.partition("\n")[2])
    assert ran(bench, late="failed") == ran(bench, late="error") == [first]
    assert ran(bench, late="passed", instruction="draft") == [first]
    assert ran(bench, late="passed", scheduled=False) == []
    said("alert_closed", *bench.replies(first))
    assert ran(bench, late="failed") not in ([], [first])


def test_an_error_or_a_trial_by_hand_opens_none(bench):
    assert ran(bench, late="error") == ran(bench, late="failed", scheduled=False) == []


def test_an_issue_closed_by_hand_stays_closed_and_a_removed_case_ends_its_own(bench):
    dismissed, removed = ran(bench, early="failed", late="failed")
    bench.github.close_issue(dismissed)
    assert ran(bench, early="failed") == []
    assert "no longer in the suite" in bench.replies(removed)[0]


def test_a_broken_model_does_not_flood_the_tracker(bench):
    assert (
        len(ran(bench, **{f"case{n}": "failed" for n in range(MAX_OPEN_ALERTS + 5)}))
        == MAX_OPEN_ALERTS
    )


def test_a_write_whose_answer_is_lost_is_not_repeated(bench):
    bench.sync()
    for write, status in (("create_issue", "failed"), ("comment", "passed")):
        record(bench, late=status)
        bench.tracker.after[write] = raises(TrackerError("502"), times=1)
        assert bench.attempt().failures
        bench.sync()
    [issue] = bench.issues("alert", open=None)
    assert (issue.open, len(bench.replies(issue.number))) == (False, 1)
