import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.suites.cases import errors
from transjury_scoring.error_list import error_score, read_errors
from transjury_scoring.judge_replies import UnusableReplyError


@pytest.mark.parametrize(
    ("severities", "score"),
    [
        ((), 0),
        (("minor",), -1),
        (("Minor", "MAJOR", "minor"), -7),
        (("critical",), -25),
        (("critical", "major"), -25),
        (("minor",) * 40, -25),
    ],
)
def test_errors_cost_1_5_and_25_points_up_to_25(severities, score):
    assert error_score(read_errors(errors(*severities))) == score
    assert error_score(read_errors(f"```json\n{errors(*severities)}\n```\n")) == score


def test_an_error_that_is_listed_twice_counts_once():
    error = {"span": "不", "reason": "Added.", "severity": "major"}
    assert error_score(read_errors(json.dumps({"errors": [error, error]}))) == -5


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "[]",
        "{}",
        '{"errors": null}',
        '{"errors": ["bad"]}',
        '{"errors": [{"span": "x", "severity": "huge"}]}',
        '{"errors": [{"severity": "minor"}]}',
        'The text says {"errors": []}',
    ],
)
def test_a_reply_that_lists_nothing_readable_is_no_perfect_score(reply):
    with pytest.raises(UnusableReplyError):
        read_errors(reply)


@given(st.lists(st.sampled_from(["minor", "major", "critical"])), st.text(st.characters()))
def test_any_list_gives_a_score_in_range_and_spans_that_can_be_stored(severities, span):
    listed = [{"span": f"{n}\ud800{span}", "severity": each} for n, each in enumerate(severities)]
    read = read_errors(json.dumps({"errors": listed}))
    points = sum({"minor": 1, "major": 5, "critical": 25}[each] for each in severities)
    assert error_score(read) == -min(points, 25)
    assert all(error.span.encode() for error in read)
