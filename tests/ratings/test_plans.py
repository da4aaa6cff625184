"""Where the next votes go, and how many are forecast."""

from collections import Counter

import numpy as np
import pytest

from tests.ratings.worlds import decide, different_texts, duels, make_pool, meetings
from transjury_scoring.ratings.choice import Aim, choose, choose_deck
from transjury_scoring.ratings.forecast import votes_needed
from transjury_scoring.ratings.pool import Votes


def next_pairs(decision, count, rng):
    aim = Aim(decision.ratings, decision, decision.ratings.pool.texts >= 0)
    return choose(aim, Votes.of([]), count, rng)


def asked_about(decision):
    pairs = next_pairs(decision, 20, np.random.default_rng(0))
    return Counter(tuple(sorted(pair[1:])) for pair in pairs)


def test_votes_go_to_the_systems_that_could_win():
    votes = meetings((0, 1, "ab" * 15), (2, 3, "ab" * 15), (0, 2, "aaab" * 8), (1, 3, "aaab" * 8))
    decision = decide(make_pool(different_texts(500, 4)), votes)
    assert asked_about(decision)[0, 1] >= 15


def test_votes_go_to_what_keeps_the_question_open():
    """Two challengers are level, but only the judge says that they beat production."""
    scores = np.tile([[2.0, 1.0, 0.0], [1.0, 2.0, 0.0]], (400, 1))
    votes = meetings((0, 1, "t" * 300), (0, 2, "aaab"))
    decision = decide(make_pool(different_texts(800, 3), [scores]), votes, production=2)
    assert decision.ending is None
    assert asked_about(decision)[0, 1] <= 5
    assert np.argwhere(decision.stakes).tolist() == [[decision.choice, 2], [2, decision.choice]]


def test_a_system_with_no_vote_comes_first_though_the_judge_thinks_little_of_it():
    scores = np.tile([[2.0, 1.0, 0.0, 0.0], [1.0, 2.0, 0.0, 0.0]], (200, 1))
    votes = meetings((0, 1, "ab"), (0, 2, "aaaab" * 10), (1, 2, "aaaab" * 10))
    decision = decide(make_pool(different_texts(400, 4), [scores]), votes)
    assert 3 in next_pairs(decision, 1, np.random.default_rng(0))[0][1:]


def test_open_pairs_count_as_if_their_votes_were_in():
    decision = decide(make_pool(different_texts(500, 4)), Votes.of([]))
    aim = Aim(decision.ratings, decision, decision.ratings.pool.texts >= 0)
    pending = meetings((0, 1, "t" * 100), (1, 2, "t" * 100))
    assert all(3 in pair[1:] for pair in choose(aim, pending, 6, np.random.default_rng(0)))


def test_a_document_with_many_votes_is_drawn_less_often():
    pool = make_pool(different_texts(1_100), document=np.repeat([0, 1], [600, 500]))
    pairs = next_pairs(decide(pool, duels("ab" * 50)), 300, np.random.default_rng(0))
    assert sum(pair.item < 600 for pair in pairs) < 100


def test_a_text_with_a_vote_is_drawn_less_often():
    decision = decide(make_pool(different_texts(1_000, 3)), duels("ab" * 250))
    pairs = next_pairs(decision, 100, np.random.default_rng(0))
    assert sum(pair.item < 500 for pair in pairs) < 35


def test_systems_that_mostly_write_the_same_are_forecast_to_need_few_votes():
    texts = different_texts(2_000)
    texts[700:] = 0
    decision = decide(make_pool(texts), Votes.of([]))
    assert votes_needed(decision).usually <= 30


def votes_taken(pool, strength, rng):
    votes = Votes.of([])
    decision = decide(pool, votes)
    while not decision.ending:
        item, a, b = np.array(next_pairs(decision, 20, rng)).T
        felt = strength[a] - strength[b] + rng.logistic(size=len(item))
        score = 0.5 + np.sign(felt) / 2 * (np.abs(felt) > 0.7)
        votes = votes.followed_by(Votes(item, a, b, score, rng.integers(5, size=len(item))))
        decision = decide(pool, votes)
    return votes.size


@pytest.mark.parametrize("systems", [2, 4])
def test_the_forecast_before_any_vote_is_near_the_median_for_close_systems(systems):
    rng, pool = np.random.default_rng(0), make_pool(different_texts(600, systems))
    taken = [votes_taken(pool, rng.normal(0, 0.2, systems), rng) for _ in range(31)]
    needed = votes_needed(decide(pool, Votes.of([])))
    assert 0.6 < needed.usually / np.median(taken) < 1.7
    assert 20 <= needed.with_luck < needed.usually


def test_a_deck_does_not_fill_up_with_short_items_that_hardly_count():
    length = np.repeat([600.0, 20.0], [100, 400])
    decision = decide(make_pool(different_texts(500), length=length), Votes.of([]))
    aim = Aim(decision.ratings, decision, decision.ratings.pool.texts >= 0)
    is_long = [pair.item < 100 for pair in choose_deck(aim, 1_000, np.random.default_rng(0))]
    assert sum(is_long) > 90
    assert np.mean(is_long) > 0.6


def test_a_deck_that_makes_up_for_a_type_with_no_votes_is_not_cut():
    pool = make_pool(different_texts(4_000), types=2, type=np.repeat([0, 1], 2_000))
    decision = decide(pool, duels("ab" * 20))
    aim = Aim(decision.ratings, decision, pool.texts >= 0)
    assert len(choose_deck(aim, 1_000, np.random.default_rng(0))) == 1_000
