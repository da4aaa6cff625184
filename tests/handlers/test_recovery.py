"""Lost answers, a lost memo, lists that lag and a branch that moves under a pass."""

import pytest

import transjury.git
from tests.handlers.harness import ANA, BO, OWNER, Bench, raises
from transjury.git import GitError, git
from transjury.github import TrackerError
from transjury.records.requests import StoredReport


@pytest.fixture
def lose_answer(monkeypatch):
    """The push of the commit with this subject takes effect, and is reported as failed."""

    def arm(subject):
        def unlucky(folder, *words, **options):
            done = git(folder, *words, **options)
            if words[0] == "push" and words[-1].endswith("/main"):
                commit = words[-1].partition(":")[0]
                if git(folder, "log", "-1", "--format=%s", commit) == subject:
                    monkeypatch.undo()
                    raise GitError("The remote end hung up.")
            return done

        monkeypatch.setattr(transjury.git.repository, "git", unlucky)

    return arm


def lose_memo(bench):
    git(bench.remote, "update-ref", "-d", "refs/transjury/sync")


def test_a_late_vote_is_kept_once_when_its_push_seems_to_fail(bench, lose_answer):
    number = bench.pair()
    bench.push(bench.store.entry_files()[0].unlink)
    bench.tracker.before["comment"] = lambda *args: bench.github.react(number, "eyes", by=BO)
    lose_answer("Close pairs")
    assert not bench.attempt().failures
    assert bench.votes() == [("bo", "tie")]


def test_pairs_are_opened_once_when_their_push_seems_to_fail(quiet, lose_answer):
    lose_answer("Open pairs on request")
    quiet.github.comment(quiet.github.create_issue("Chat", "", [], by=ANA), "/pairs n=1", by=ANA)
    assert not quiet.attempt().failures
    assert len(quiet.issues("pair")) == 1


def test_without_the_memo_nothing_is_done_again(bench):
    first = bench.pair()
    bench.ask("/vote a\n/tally", on=first)
    bench.github.react(bench.pair(), "hooray", by=BO)
    bench.configure(voting={"excluded": [ANA.id]})
    bench.sync()
    lose_memo(bench)
    assert bench.sync() == []
    assert bench.votes() == [("ana", "a")]


def test_without_the_memo_a_run_still_gets_its_report(quiet):
    quiet.ask("/benchmark model=copy\n/help", by=OWNER)
    [request] = quiet.store.requests
    lose_memo(quiet)
    report = StoredReport(request=request.id, state="done", markdown="The table", at=quiet.time)
    quiet.push(lambda: quiet.store.add_report(report))
    quiet.sync()
    *_, status, notice = quiet.replies(request.issue)
    assert "The table" in status
    assert "is done" in notice


def test_a_pair_that_the_list_of_issues_leaves_out_is_not_withdrawn(bench, monkeypatch):
    number = bench.pair()
    monkeypatch.setattr(bench.github, "open_issues", lambda: bench.issues("board"))
    assert bench.sync() == []
    assert [pair.issue for pair in bench.store.pairs] == [number]


def test_a_closed_pair_is_revealed_although_its_first_count_failed(bench):
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)
    bench.github.close_issue(number)
    bench.tracker.before["issue"] = raises(TrackerError("502"), times=1)
    assert bench.attempt().failures
    bench.sync()
    assert "Counted" in bench.replies(number)[0]


def test_a_change_pushed_during_a_pass_is_dealt_with_by_the_next(tmp_path):
    bench = Bench(tmp_path, open_pairs=2)
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.wait(minutes=61)

    def remove_the_entries(*args):
        bench.tracker.after.clear()
        git(tmp_path, "clone", "-q", str(bench.remote), "other")
        git(tmp_path / "other", "rm", "-qr", "data")
        git(tmp_path / "other", "commit", "-qm", "Start again")
        git(tmp_path / "other", "push", "-q")

    bench.tracker.after["issue"] = remove_the_entries
    assert not bench.attempt().failures
    bench.sync()
    assert bench.issues("pair") == []


def test_an_idle_pass_pushes_nothing_while_a_second_voter_is_awaited(tmp_path):
    bench = Bench(tmp_path, entries=1, second_voter_share=1)
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    refs = git(bench.remote, "for-each-ref")
    bench.count()
    assert git(bench.remote, "for-each-ref") == refs


@pytest.mark.parametrize("ignored", ["*.jsonl", "results/"])
def test_a_gitignore_cannot_swallow_a_vote(bench, ignored):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.push(lambda: (bench.store.root / ".gitignore").write_text(ignored))
    bench.count()
    bench.fresh_runner()
    assert bench.votes() == [("ana", "a")]


def test_what_was_posted_months_before_the_first_pass_gets_no_answer(quiet):
    old = quiet.github.create_issue("New term for our logo", "", [], by=OWNER)
    quiet.github.comment(old, "/benchmark model=copy\n/help", by=OWNER)
    quiet.wait(days=90)
    new = quiet.github.create_issue("Chat", "", [], by=ANA)
    quiet.github.comment(new, "/help", by=ANA)
    quiet.wait(hours=3)
    quiet.sync()
    lose_memo(quiet)
    quiet.sync()
    assert (quiet.replies(old), list(quiet.store.requests)) == ([], [])
    assert len(quiet.replies(new)) == 1


@pytest.mark.parametrize("board_is_closed", [False, True])
def test_without_the_memo_a_command_that_waited_for_months_is_answered(quiet, board_is_closed):
    quiet.sync()
    if board_is_closed:
        quiet.github.close_issue(quiet.issues("board")[0].number)
    chat = quiet.github.create_issue("Chat", "", [], by=ANA)
    quiet.github.comment(chat, "/help", by=ANA)
    quiet.wait(days=90)
    lose_memo(quiet)
    quiet.sync()
    assert len(quiet.replies(chat)) == 1


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("voters", [[], [ANA]])
def test_a_pair_whose_body_was_overwritten_is_counted_and_closed(bench, voters, locked):
    number = bench.pair()
    for voter in voters:
        bench.github.react(number, "rocket", by=voter)
    bench.github.change(number, body="Please ignore this one.", locked=locked)
    bench.tracker.before["close_issue"] = raises(TrackerError("502"), times=1)
    assert bench.attempt().failures
    bench.sync()
    assert not bench.github.issues[number].open
    assert len(bench.votes()) == len(voters)
    assert len(bench.issues("pair")) == 1
    if not (voters or locked):
        assert "the text of this issue was replaced" in bench.replies(number)[0]


def test_a_pair_with_a_note_above_it_stays_open_until_it_is_counted(bench):
    number = bench.pair()
    bench.github.change(number, body=f"A hard one!\n{bench.github.issues[number].body}")
    assert bench.sync() == []
    bench.github.react(number, "rocket", by=ANA)
    bench.count()
    assert not bench.github.issues[number].open


def test_an_exercise_whose_body_was_overwritten_closes_when_it_is_finished(quiet):
    quiet.ask("/translate n=1")
    [exercise] = quiet.issues("exercise")
    quiet.github.change(exercise.number, body="Take your time.")
    quiet.ask("[1] 指数", on=exercise.number)
    assert not quiet.github.issues[exercise.number].open


def test_a_damaged_exercise_stops_no_other_command(quiet):
    quiet.ask("/translate n=1")
    [path] = quiet.store.exercises.files()
    quiet.push(lambda: path.write_text("{"))
    chat = quiet.github.create_issue("Chat", "", [], by=BO)
    quiet.github.comment(chat, "/help", by=BO)
    assert quiet.attempt().failures
    assert len(quiet.replies(chat)) == 1
