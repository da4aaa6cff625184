import sys

from transjury.analysis import progress
from transjury.cli.progress import show_count


def test_a_terminal_gets_one_bar_that_ends_full(capsys, monkeypatch):
    times = iter([0])
    monkeypatch.setattr(progress, "monotonic", lambda: next(times, 3))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(progress.with_progress("abc", "Texts", show_count)) == ["a", "b", "c"]
    third = "\rTexts [" + "#" * 10 + "-" * 20 + "] 1 of 3"
    assert capsys.readouterr().err == third + "\rTexts [" + "#" * 30 + "] 3 of 3\n"


def test_a_short_job_shows_nothing(capsys):
    assert list(progress.with_progress("abc", "Texts", show_count)) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""
