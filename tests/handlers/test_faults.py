import copy
import shutil
import subprocess

import pytest

import transjury.git
from tests.handlers.harness import ANA, BO, OWNER, WRITES, Bench, Watched, account, form, raises
from transjury.git import GitError, git
from transjury.git.lease import Lease
from transjury.github import RateLimitError, TrackerError
from transjury.handlers import write_limits
from transjury.parsing.markers import marker_of


def busy_bench(folder):
    """One of everything is waiting."""
    bench = Bench(folder, entries=6)
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)
    bench.github.comment(number, "/suggest 指数", by=BO)
    bench.github.create_issue("New entry", form(), [], by=ANA)
    chat = bench.github.create_issue("Chat", "", [], by=OWNER)
    for text in ("/benchmark model=claude prompt=plain", "/translate n=1", "/pairs n=1"):
        bench.github.comment(chat, text, by=OWNER)
    bench.wait(minutes=61)
    return bench


def end_state(bench):
    def kind(post):
        return (marker_of(post) or ["person"])[0]

    issues = [
        (kind(i), i.open, len(i.reactions), sorted(map(kind, i.comments)))
        for i in bench.github.issues.values()
    ]
    facts = [len(list(folder)) for folder in bench.store.record_folders()]
    return sorted(issues), facts, bench.votes(), bench.github.comment_reactions


def test_a_pass_killed_after_any_write_is_finished_by_the_next(tmp_path, monkeypatch):
    bench, run, moments = busy_bench(tmp_path), subprocess.run, []

    def keep_moment(*args):
        """All that outlives a runner: the tracker and the remote."""
        remote = shutil.copytree(bench.remote, tmp_path / f"after-write-{len(moments)}")
        moments.append((remote, copy.deepcopy(vars(bench.github)), bench.time))

    def run_and_keep(words, **options):
        done = run(words, **options)
        if "push" in words:
            keep_moment()
        return done

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", run_and_keep)
        patch.setattr(bench.tracker, "after", dict.fromkeys(WRITES, keep_moment))
        assert bench.attempt().failures == []
    expected = end_state(bench)
    assert len(moments) > 25
    for remote, tracker, time in moments:
        bench.remote, bench.time = remote, time
        vars(bench.github).update(tracker)
        bench.fresh_runner()
        assert bench.attempt().failures == []
        assert end_state(bench) == expected, remote.name


@pytest.mark.parametrize("when", ["before", "after"])
def test_every_kind_of_write_can_fail_once(tmp_path, when):
    smooth, bench = busy_bench(tmp_path / "smooth"), busy_bench(tmp_path / "rough")
    smooth.sync()
    setattr(bench.tracker, when, {name: raises(TrackerError("502"), times=1) for name in WRITES})
    assert bench.attempt().failures
    assert any(not bench.attempt().failures for _ in range(5))
    assert end_state(bench) == end_state(smooth)


def test_no_issue_closes_while_pushes_are_refused(bench):
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)
    hook = bench.remote / "hooks" / "update"
    hook.write_text('#!/bin/sh\ntest "$1" != refs/heads/main\n')
    hook.chmod(0o755)
    bench.wait(minutes=61)
    assert "TRANSJURY_TOKEN" in bench.attempt().failures[0]
    hook.write_text("#!/bin/sh\nexit 1\n")
    assert "refs/transjury/sync" in bench.attempt().failures[0]
    assert bench.github.issues[number].open
    assert not bench.replies(number)
    hook.unlink()
    bench.sync()
    assert bench.votes() == [("ana", "a")]


def test_a_rate_limit_puts_work_off_after_the_votes_are_safe(bench):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.wait(minutes=61)
    bench.tracker.before = dict.fromkeys(WRITES, raises(RateLimitError("Slow down.")))
    outcome = bench.attempt()
    assert (outcome.postponed, outcome.failures, len(bench.tracker.writes)) == ("Slow down.", [], 1)
    assert bench.votes() == [("ana", "a")]
    bench.tracker.before = {}
    assert "close_issue" in bench.sync()


def test_passes_stay_under_the_content_limits(quiet):
    number = quiet.github.create_issue("Chat", "", [], by=ANA)
    for user in range(100, 700):
        quiet.github.comment(number, "/help", by=account(user))
    times = []
    quiet.tracker.before = dict.fromkeys(WRITES, lambda *args: times.append(quiet.time.timestamp()))
    assert quiet.attempt().postponed
    assert quiet.attempt().postponed
    quiet.count()
    assert len(quiet.replies(number)) == 600
    for most, seconds in ((80, 60), (500, 3600)):
        assert all(last - first > seconds for first, last in zip(times, times[most:], strict=False))


def test_killed_passes_stay_under_the_content_limits_too(quiet, monkeypatch):
    monkeypatch.setattr(write_limits, "WRITES_AN_HOUR", 45)
    monkeypatch.setattr(Lease, "release", lambda lease: None)
    number, writes = quiet.github.create_issue("Chat", "", [], by=ANA), 0
    for _ in range(5):
        for user in range(100, 112):
            quiet.github.comment(number, "/help", by=account(user))
        quiet.attempt()
        writes += len(quiet.tracker.writes)
    assert 12 < writes <= 45


def test_a_pass_that_was_overtaken_writes_nothing(bench, tmp_path):
    git(tmp_path, "clone", "-q", str(bench.remote), "rival")
    rival = transjury.git.Repository(tmp_path / "rival")
    slow = Watched(bench.github)
    slow.after["open_issues"] = lambda: bench.attempt(repository=rival, holder="rival")
    assert bench.attempt(reader=slow, writer=slow).postponed
    assert slow.writes == []
    assert len(bench.issues("pair")) == 1


def test_a_damaged_file_is_reported_and_kept(bench):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    [path] = bench.store.judgments.files()
    damaged = path.read_text().replace('"winner":"a"', '"winner":"left"')
    bench.push(lambda: path.write_text(damaged))
    bench.github.react(bench.pair(), "eyes", by=BO)
    bench.wait(minutes=61)
    assert any(f"{path}:1: winner" in failure for failure in bench.attempt().failures)
    assert path.read_text() == damaged
    assert len(bench.store.judgments.files()) == 2


def test_a_damaged_pair_stops_no_other_vote_and_keeps_its_own(bench):
    bench.configure(voting={"open_pairs": 2})
    bench.sync()
    damaged, sound = bench.store.pairs
    path = bench.store.pairs.path(damaged.id)
    whole = path.read_text()
    bench.push(lambda: path.write_text("{"))
    bench.github.react(sound.issue, "rocket", by=ANA)
    bench.github.comment(damaged.issue, "/vote b", by=BO)
    bench.wait(minutes=61)
    assert any(str(path) in failure for failure in bench.attempt().failures)
    assert bench.votes() == [("ana", "a")]
    assert bench.replies(damaged.issue) == []
    bench.push(lambda: path.write_text(whole))
    bench.sync()
    assert bench.votes() == [("ana", "a"), ("bo", "b")]


def test_uncommitted_work_is_never_touched(bench):
    unsaved = bench.store.results_folder / "model-outputs" / "paid.jsonl"
    unsaved.write_text("")
    with pytest.raises(GitError, match=r"paid\.jsonl"):
        bench.attempt()
    assert unsaved.exists()


def test_an_issue_that_was_opened_despite_an_error_is_not_opened_again(bench):
    bench.tracker.after["create_issue"] = raises(TrackerError("502"), times=1)
    assert bench.attempt().failures
    bench.sync()
    assert len(bench.issues("pair", open=None)) == 1
