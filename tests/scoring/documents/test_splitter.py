import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury_scoring.documents.sentences import split_sentences


@pytest.mark.parametrize(
    ("by_clause", "pieces"),
    [
        (False, ["Note: prices rise; wages lag.", "Why?"]),
        (True, ["Note:", "prices rise;", "wages lag.", "Why?"]),
        (False, ["It fell (by a lot. Really) in 1930."]),
        (True, ["It fell (by a lot.", "Really) in 1930."]),
        (True, ["Prof. Smith left at 10:30, e.g. by train."]),
        (False, ["物价上涨。", "1956 年工资下降。"]),
        (True, ["注意：", "物价上涨；", "工资不变。"]),
    ],
)
def test_sentences_and_clauses(by_clause, pieces):
    assert split_sentences(" ".join(pieces), by_clause=by_clause) == pieces


def test_a_bracket_that_is_never_closed_does_not_hold_a_whole_document():
    assert len(split_sentences("( " + "Prices rise. " * 500)) > 400


@given(st.text("aB.。:$`()[]*\\ \n?", max_size=60), st.booleans())
def test_nothing_but_spaces_is_lost(text, by_clause):
    pieces = split_sentences(text, by_clause=by_clause)
    assert "".join("".join(pieces).split()) == "".join(text.split())
