import numpy as np
import pytest

from tests.ratings.worlds import decide, different_texts, duels, gap, make_pool, rate
from transjury_scoring.ratings.voters import Conduct

POOL = make_pool(different_texts(1_000))


def random_clicks(count):
    return "".join(np.random.default_rng(0).choice(["a", "b"], count))


@pytest.mark.parametrize("results", ["a" * 100, "aaaab" * 20])
def test_one_person_does_not_outvote_twenty(results):
    voter = np.concatenate([np.zeros(100, int), np.arange(1, 21)])
    decision = decide(POOL, duels(results + "b" * 20, voter))
    assert decision.chance_best[0] < 0.6


def test_one_persons_say_levels_off():
    voter = np.concatenate([np.zeros(500, int), np.arange(1, 51)])
    weight = rate(POOL, duels("aaab" * 125 + "aaaba" * 10, voter)).model.weight
    assert weight[:500].sum() < weight[500:].sum()


def test_voters_who_differ_only_by_luck_lose_little():
    totals = []
    for seed in range(20):
        results = np.random.default_rng(seed).choice(["a", "b"], 200)
        totals.append(rate(POOL, duels(results, np.arange(200) % 5)).model.weight.sum())
    assert np.mean(totals) > 178


def test_even_a_lone_voters_weight_levels_off():
    assert 500 < rate(POOL, duels("ab" * 500, voter=0)).model.weight.sum() < 700


def test_people_who_disagree_are_few_opinions_and_not_many():
    results = "aaab" * 50 + "bbba" * 25
    assert decide(POOL, duels(results)).ending == "better"
    assert decide(POOL, duels(results, np.arange(300) // 100)).ending is None


@pytest.mark.parametrize("clickers", [1, 2, 3])
def test_300_random_clicks_are_noticed_and_do_not_undo_a_verdict(clickers):
    honest = "aaaab" * 12
    voter = np.concatenate([np.arange(60) % 3, 3 + np.arange(300) % clickers])
    decision = decide(POOL, duels(honest + random_clicks(300), voter), production=1)
    assert decision.ending == "better"
    trust = decision.ratings.model.trust
    assert trust[:3].tolist() == [1, 1, 1]
    assert trust[3:].max() < 0.5


def test_careful_voters_on_equal_systems_keep_their_trust():
    votes = duels(random_clicks(500), np.arange(500) % 5)
    assert rate(POOL, votes).model.trust.tolist() == [1] * 5


@pytest.mark.parametrize(
    ("conduct", "is_trusted"),
    [
        (Conduct(checks_passed=3, checks_failed=1), True),
        (Conduct(checks_passed=1, checks_failed=3), False),
        (Conduct(timed=40, hasty=8), True),
        (Conduct(timed=40, hasty=40), False),
        (Conduct(checks_passed=12, timed=140, hasty=140), True),
        (Conduct(checks_passed=5, timed=55, hasty=55), True),
        (Conduct(checks_failed=3, timed=40), False),
    ],
)
def test_failed_checks_and_haste_make_votes_count_for_little(conduct, is_trusted):
    decision = decide(POOL, duels("aaab" * 10, voter=0), conduct=[conduct])
    assert (decision.ending is not None) == is_trusted
    assert (gap(decision.ratings)[0] > 0.4) == is_trusted
