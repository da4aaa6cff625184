import re

from tests.handlers.harness import ANA


def without_ratings(post):
    """The verdict and the numbers are the business of the ratings' own tests."""
    post = re.sub(r"(?m)^\*\*Not enough evidence.*\*\*$", "**VERDICT**", post)
    post = re.sub(r"(?m)^.*The question is .*$", "PROGRESS", post)
    return re.sub(r"\d+ (\|.*\|) \d+ \(-?\d+ to \d+\)", r"RANK \1 RATING (LOW to HIGH)", post)


def test_one_board_is_kept_current(bench, said):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    [board] = bench.issues("board", open=None)
    assert f"#{bench.pair()}" in board.body
    said("board", without_ratings(board.body))
    said("stats", without_ratings(bench.ask("/stats")))


def test_help(quiet, said):
    said("help", quiet.ask("/help"))


def test_a_closed_board_stays_closed_and_a_deleted_one_returns(quiet):
    quiet.sync()
    [board] = quiet.issues("board")
    quiet.github.close_issue(board.number)
    quiet.configure(budget={"per_month": 1})
    assert quiet.sync() == []
    del quiet.github.issues[board.number]
    quiet.configure(budget={"per_month": 2})
    assert quiet.sync() == ["create_issue"]


def test_a_reopened_board_is_brought_up_to_date(quiet):
    quiet.sync()
    [board] = quiet.issues("board")
    quiet.github.close_issue(board.number)
    quiet.configure(voting={"open_pairs": 1})
    quiet.sync()
    quiet.github.change(board.number, open=True)
    quiet.sync()
    assert f"#{quiet.pair()}" in quiet.issues("board")[0].body


def test_labels_are_created(quiet):
    quiet.github.labels.add("Vote")
    quiet.sync()
    assert quiet.github.labels == {"Vote", "entry", "exercise", "status"}
