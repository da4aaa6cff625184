import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury_scoring.judge_replies import UnusableReplyError
from transjury_scoring.rubric import Dimension, read_marks

RUBRIC = {"a": Dimension(0.6, ""), "b": Dimension(0.25, ""), "c": Dimension(0.15, "")}


def reply(a=1, b=1, c=1, **others):
    return json.dumps({"scores": {"a": a, "b": b, "c": c}} | others)


@given(st.lists(st.integers(1, 100), min_size=1, max_size=8), st.integers(0, 100))
def test_equal_scores_reach_exactly_that_threshold(weights, score):
    rubric = {str(n): Dimension(weight / 100, "") for n, weight in enumerate(weights)}
    marks = read_marks(json.dumps({"scores": dict.fromkeys(rubric, score / 100)}), rubric)
    assert marks.reach(score / 100)
    assert not marks.reach(score / 100 + 1e-9)


def test_the_overall_score_is_ours():
    marks = read_marks(reply(0, 1, 1, overallScore=1, isRegression=True), RUBRIC)
    assert (marks.overall, marks.regression) == (Fraction(2, 5), True)


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{reply(0.5, 0.5, 0.5)}\n```\n",
        f'{{"evaluations": [{reply(1, 1, 1)}, {reply(0, 0, 0)}]}}',
    ],
)
def test_the_shapes_that_older_prompts_dictate_are_read(text):
    assert read_marks(text, RUBRIC).overall == 0.5


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        *((reply(a=bad), "from 0 to 1") for bad in (3, -0.1, True, "1", None, float("nan"))),
        ('{"scores": {"a": 1}}', "no score for b"),
        ('{"overallScore": 1}', "no scores"),
        ('{"evaluations": []}', "no scores"),
        ("[1]", "no scores"),
        ('{"scores": {"a": 0, "a": 1, "b": 1, "c": 1}}', "twice"),
        (f"The translation says {reply()}, which is wrong.", "not JSON"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
    ],
)
def test_an_unusable_reply_is_no_score(text, problem):
    with pytest.raises(UnusableReplyError, match=problem):
        read_marks(text, RUBRIC)
