"""When a question settles, and on which system."""

import numpy as np
import pytest

from tests.ratings.worlds import decide, different_texts, duels, gap, make_pool, meetings, rate
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.forecast import shortage, votes_needed
from transjury_scoring.ratings.pool import Votes
from transjury_scoring.ratings.voters import Conduct

TWO = make_pool(different_texts(1_000))
THREE = make_pool(different_texts(1_000, 3))
SLIGHT_LEAD = ("a" + "t" * 39) * 25


def test_nothing_settles_on_19_votes():
    assert decide(TWO, duels("a" * 19)).ending is None
    assert decide(TWO, duels("a" * 20)).ending == "better"


def test_careless_votes_do_not_make_up_the_20():
    votes = duels("a" * 40, np.repeat([0, 1], [19, 21]))
    decision = decide(TWO, votes, conduct=[Conduct(), Conduct(checks_failed=12)])
    assert (decision.votes_short, decision.ending) == (1, None)


def terms_and_paragraphs():
    item_type = np.repeat([0, 1], 200)
    length = np.repeat([20.0, 600.0], 200)
    return make_pool(different_texts(400), types=2, type=item_type, length=length)


def test_votes_on_terms_do_not_make_up_the_20():
    assert decide(terms_and_paragraphs(), duels("a" * 100)).votes_short == 18


def test_terms_say_something_about_paragraphs_but_do_not_decide_for_them():
    lead, error = gap(rate(terms_and_paragraphs(), duels("aaaab" * 40)))
    assert 0.2 < lead < 1.5 * error


def test_a_challenger_that_is_surely_but_slightly_better_needs_a_saving():
    assert decide(TWO, duels(SLIGHT_LEAD), production=1).ending == "keep"
    assert decide(TWO, duels(SLIGHT_LEAD), production=1, costs=[0.95, 1]).ending == "keep"
    assert decide(TWO, duels(SLIGHT_LEAD), production=1, costs=[0.8, 1]).ending == "better"


@pytest.mark.parametrize("production", [None, 0])
def test_a_large_saving_makes_up_for_a_slight_lead(production):
    decision = decide(TWO, duels(SLIGHT_LEAD), production, costs=[1, 0.01])
    assert (decision.choice, decision.ending) == (1, "cheaper")


def test_a_saving_is_given_up_only_for_a_likely_lead():
    votes = duels("a" * 35 + "b" * 30 + "t" * 235)
    decision = decide(TWO, votes, production=0, costs=[1, 0.8])
    assert (decision.choice, decision.ending) == (0, None)
    assert decision.expected_loss < 0.024
    assert votes_needed(decision).usually >= 60


def test_a_vote_for_the_cheaper_system_does_not_reopen_the_question():
    for last in "ab":
        decision = decide(TWO, duels("abtt" * 40 + last), costs=[0.1, 1])
        assert (decision.choice, decision.ending) == (0, "cheaper")


def test_of_two_equal_challengers_the_far_more_expensive_one_is_not_shipped():
    votes = meetings((0, 2, "aaab" * 20), (1, 2, "aaab" * 20), (0, 1, "abtt" * 100 + "a"))
    decision = decide(THREE, votes, production=2, costs=[400, 8, 4])
    assert (decision.strongest, decision.choice, decision.ending) == (0, 1, "better")


def test_a_cheap_dud_does_not_raise_the_margin_of_another_challenger():
    votes = meetings((0, 2, "aaab" * 20), (1, 2, "bbba" * 20))
    dud_cheap, dud_not = (decide(THREE, votes, 2, costs=[400, cost, 4]) for cost in (4, 400))
    assert dud_cheap.bonus[0] == dud_not.bonus[0]


def test_a_judge_does_not_make_a_system_better():
    scores = np.tile([1.0, 0.0], (400, 1))
    pool = make_pool(different_texts(400), [scores])
    decision = decide(pool, duels("aabtaabtab" * 5))
    assert decision.chance_best[0] > 0.95
    assert decision.ending == "as_good"


def judged_newcomer(score):
    """Systems 0 and 1 are level in a judge's eyes, and system 2 gets this score."""
    scores = np.tile([[1.0, 0.0, score], [0.0, 1.0, score]], (200, 1))
    return make_pool(different_texts(400, 3), [scores])


def test_votes_on_others_and_a_judge_do_not_put_a_newcomer_in_production():
    votes = meetings((0, 1, "abtt" * 25), (0, 2, "bb"))
    decision = decide(judged_newcomer(2.0), votes, production=0, costs=[1, 1, 0.1])
    assert decision.choice == 2
    assert decision.expected_loss < 0.024
    assert (decision.votes_short, decision.ending) == (12, None)


@pytest.mark.parametrize("production", [0, 2])
def test_votes_on_an_earlier_question_do_not_make_up_the_20(production):
    ratings = rate(judged_newcomer(-1.0), meetings((0, 1, "abtt" * 25), (0, 2, "a")))
    decision = Decision(ratings, np.array([True, False, True]), np.ones(3), production)
    assert (decision.has_vote.sum(), decision.votes_short, decision.ending) == (1, 19, None)


def test_systems_with_no_item_in_common_lack_items_from_the_start():
    texts = different_texts(600, 4)
    texts[:300, 2:] = texts[300:, :2] = -1
    decision = decide(make_pool(texts), Votes.of([]))
    assert shortage(decision, 20, texts >= 0) == "for_a_link"


@pytest.mark.parametrize(("items", "lacks"), [(9, "for_a_team"), (19, "for_one_voter"), (20, None)])
def test_one_voter_needs_20_pairs(items, lacks):
    texts = different_texts(items)
    assert shortage(decide(make_pool(texts), Votes.of([])), 20, texts >= 0) == lacks


@pytest.mark.parametrize(("voters", "left"), [(1, 30), (2, 12), (3, 0)])
def test_a_pair_can_give_more_until_it_has_three_votes(voters, left):
    texts = different_texts(30)
    votes = duels("ab" * 15 * voters, item=np.tile(np.arange(30), voters))
    decision = decide(make_pool(texts), votes)
    assert shortage(decision, left, texts >= 0) is None
    assert shortage(decision, left + 1, texts >= 0) == "for_a_team"
