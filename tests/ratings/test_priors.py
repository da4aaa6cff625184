"""What is believed before the votes, and how strengths follow from the parameters."""

import numpy as np
import pytest

from tests.ratings.worlds import different_texts, duels, gap, make_pool, meetings, rate
from transjury_scoring.ratings.arrays import FAILED, gap_variances
from transjury_scoring.ratings.signals import SIGNALS

NO_VOTES = duels("")


def test_prompts_of_one_model_rise_together():
    pool = make_pool(different_texts(100, 4), model=np.array([0, 1, 0, 1]))
    mean, _ = rate(pool, duels("aaab" * 25)).posterior
    assert mean[2] - mean[3] > 0.2


def with_higher_chrf(items):
    signals = np.zeros((items, 2, len(SIGNALS)))
    signals[:, 0, SIGNALS.index("chrf")] = 1
    return make_pool(different_texts(items), signals=signals)


def test_higher_chrf_is_a_first_opinion_and_less_so_on_few_items():
    on_many = gap(rate(with_higher_chrf(300), NO_VOTES))[0]
    on_few = gap(rate(with_higher_chrf(3), NO_VOTES))[0]
    assert on_many > 0.1
    assert on_few < on_many / 2


def test_a_judge_leaves_more_doubt_about_a_system_that_it_has_not_scored():
    scores = np.tile([[1.0, 0.0, np.nan], [0.0, 1.0, np.nan]], (100, 1))
    scores[0, 0] = -1
    pool = make_pool(different_texts(200, 3), [scores], judged=np.array([[1.0, 1.0, 0.0]]))
    variances = gap_variances(rate(pool, NO_VOTES).posterior.covariance)
    assert variances[0, 2] > 1.5 * variances[0, 1]


def test_failures_in_a_few_documents_leave_more_doubt_than_scattered_ones():
    texts = different_texts(200)
    texts[:40, 1] = FAILED
    votes = duels("t" * 100, item=np.arange(100, 200))
    # The votes are on documents of their own in both cases.
    alone = np.arange(200)
    together = np.where(alone < 40, 0, alone)
    errors = [gap(rate(make_pool(texts, document=one), votes))[1] for one in (alone, together)]
    assert errors[1] > 2 * errors[0]


def test_duds_do_not_change_what_failures_cost_a_good_system():
    texts = different_texts(1_000, 5)
    texts[900:, 0] = FAILED
    race = (0, 1, "aaabb" * 60)
    alone = rate(make_pool(texts[:, :2]), meetings(race))
    with_duds = rate(make_pool(texts), meetings(race, *[(1, dud, "a" * 60) for dud in (2, 3, 4)]))
    assert gap(with_duds)[0] == pytest.approx(gap(alone)[0], abs=0.08)
