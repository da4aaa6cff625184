import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ratings.worlds import decide, different_texts, duels, gap, make_pool, random_votes, rate
from transjury_scoring.ratings.arrays import FAILED, MISSING
from transjury_scoring.ratings.choice import Aim, choose, choose_deck
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.forecast import shortage, votes_needed
from transjury_scoring.ratings.pool import Votes
from transjury_scoring.ratings.signals import SIGNALS
from transjury_scoring.ratings.table import CENTRE, ELO, rating_table


def table_of(ratings):
    return rating_table(ratings.posterior, ratings.linked, ratings.votes_by_system)


def messy(seed, systems, count):
    """Shared, missing and failed texts of two types, and one-sided votes on them."""
    rng = np.random.default_rng(seed)
    drawn = rng.integers(systems, size=(6, systems))
    drawn[rng.random(drawn.shape) < 0.2] = rng.choice([MISSING, FAILED])
    texts = np.where(drawn < 0, drawn, (drawn[:, :, None] == drawn[:, None]).argmax(2))
    signals = rng.random((*texts.shape, len(SIGNALS)))
    fields = {"types": 2, "type": rng.integers(2, size=6), "length": rng.uniform(1, 999, 6)}
    pool = make_pool(texts, [rng.random(texts.shape)], signals, **fields)
    item = rng.integers(len(texts), size=count)
    a, b = texts[item, rng.integers(systems, size=(2, count))]
    score = np.where(rng.random(count) < 0.1, 0.5, a < b)
    votes = Votes(item, a, b, score, rng.integers(3, size=count))
    return pool, votes.where((a != b) & (a >= 0) & (b >= 0))


MESSY = st.integers(0, 10**6), st.integers(2, 7), st.sampled_from([0, 3, 30, 3000])


@given(*MESSY)
def test_any_votes_give_finite_centred_ratings_whatever_their_order_or_sides(seed, systems, count):
    pool, votes = messy(seed, systems, count)
    rating, low, high, _ = table = table_of(rate(pool, votes))
    assert np.isfinite(table).all()
    assert ((low <= rating) & (rating <= high)).all()
    assert rating.mean() == pytest.approx(CENTRE)
    item, a, b, score, voter = (column[::-1] for column in votes)
    turned = table_of(rate(pool, Votes(item, b, a, 1 - score, voter)))
    assert np.array(turned[:3]) == pytest.approx(np.array(table[:3]), abs=0.1)


@given(*MESSY)
def test_any_votes_give_a_forecast_and_pairs_of_two_real_texts(seed, systems, count):
    pool, votes = messy(seed, systems, count)
    decision = decide(pool, votes, production=0)
    assert 0 <= decision.chance <= 1
    assert shortage(
        decision, 1_000 + votes_needed(decision).usually, decision.ratings.pool.texts >= 0
    )
    aim = Aim(decision.ratings, decision, np.ones(pool.texts.shape, bool))
    rng = np.random.default_rng(seed)
    for chosen in (choose(aim, Votes.of([]), 9, rng), choose_deck(aim, 99, rng)):
        pairs = [(item, *sorted(pool.texts[item, [a, b]])) for item, a, b in chosen]
        assert len(set(pairs)) == len(pairs)
        assert all(0 <= a < b for _, a, b in pairs)


@pytest.mark.parametrize("count", [20, 200])
def test_intervals_cover_the_truth_about_95_times_in_100(count):
    rng, pool, covered = np.random.default_rng(0), make_pool(different_texts(count, 6)), []
    for strength in rng.normal(0, 0.35, (200, 6)):
        table = table_of(rate(pool, random_votes(strength, count, rng)))
        truth = CENTRE + ELO * (strength - strength.mean())
        covered.append((table.low < truth) & (truth < table.high))
    assert 0.91 < np.mean(covered) < 0.98


def test_repeated_looks_rarely_switch_to_an_equal_challenger():
    rng, pool, switched = np.random.default_rng(0), make_pool(different_texts(600)), 0
    for _ in range(60):
        votes = random_votes(np.zeros(2), 600, rng)
        looks = (decide(pool, votes.where(votes.item < n), 0) for n in range(20, 601, 20))
        switched += next((look.choice for look in looks if look.ending), 0)
    assert switched <= 6


def test_ties_narrow_the_gap_more_than_split_votes_do():
    pool = make_pool(different_texts(200))
    assert gap(rate(pool, duels("t" * 200)))[1] < gap(rate(pool, duels("ab" * 100)))[1] / 2


def test_ties_between_two_systems_do_not_make_a_few_votes_on_a_third_sure():
    pool = make_pool(different_texts(304, 3))
    few = duels("aaab")
    ties = duels("t" * 300, voter=4 + np.arange(300), item=4 + np.arange(300))
    ties_with_third = ties._replace(b=ties.b + 1)
    error_alone = gap(rate(pool, few))[1]
    assert gap(rate(pool, few.followed_by(ties_with_third)))[1] > 0.6 * error_alone
    assert decide(pool, few.followed_by(ties_with_third), production=1).ending is None


def test_votes_on_one_item_count_for_less():
    pool = make_pool(different_texts(60))
    apart = rate(pool, duels("ab" * 30))
    together = rate(pool, duels("ab" * 30, item=np.arange(60) // 3))
    assert apart.model.weight.sum() == pytest.approx(60, rel=0.01)
    assert together.model.weight.sum() == pytest.approx(40, rel=0.01)


def test_documents_that_disagree_are_few_observations_and_not_many():
    results = "a" * 80 + "b" * 20
    assert decide(make_pool(different_texts(100)), duels(results)).ending == "better"
    five_documents = make_pool(different_texts(100), document=np.arange(100) // 20)
    assert decide(five_documents, duels(results)).ending is None
    # The same votes, spread evenly over the documents, do settle it.
    assert decide(five_documents, duels("aaaab" * 20)).ending == "better"


def test_passages_of_one_document_count_for_less_before_any_disagreement_shows():
    one_document = make_pool(different_texts(100), document=np.zeros(100, int))
    assert rate(one_document, duels("ab" * 50)).model.weight.sum() < 30


def test_a_failure_among_few_items_leaves_more_doubt_than_many_among_many():
    errors = []
    for items in (10, 1_000):
        texts = different_texts(items)
        texts[: items // 5, 1] = FAILED
        votes = duels("t" * 8, item=np.arange(items - 8, items))
        errors.append(gap(rate(make_pool(texts), votes))[1])
    assert errors[0] > 1.2 * errors[1]


def test_long_items_count_for_more_however_the_votes_were_spread():
    length = np.repeat([20.0, 2_000.0], [200, 100])
    pool = make_pool(different_texts(300), length=length)
    assert gap(rate(pool, duels("a" * 200 + "b" * 100)))[0] < -0.3


def test_an_item_counts_by_its_length():
    pool = make_pool(different_texts(3), length=np.array([10.0, 40.0, 950.0]))
    assert pool.samples[0].share == pytest.approx([0.01, 0.04, 0.95])


def test_many_rivals_take_more_votes_than_one():
    """Each rival alone is unlikely to be better, but one of many may well be."""
    rival = np.repeat(np.arange(1, 12), 60)
    each = np.arange(len(rival))
    votes = Votes(each, np.zeros_like(rival), rival, np.tile([1.0] * 32 + [0.0] * 28, 11), each)
    ratings = rate(make_pool(different_texts(len(rival), 12)), votes)
    against_one = Decision(ratings, np.arange(12) < 2, np.ones(12))
    against_all = Decision(ratings, np.arange(12) < 12, np.ones(12))
    assert against_one.expected_loss < against_all.expected_loss / 3
    assert against_all.ending is None


def judge_preferring(system, items, scale=1.0):
    """It prefers that system's text on three items in four."""
    scores = np.zeros((items, 2))
    scores[:, system] = np.where(np.arange(items) % 4, scale, -scale)
    return scores


def test_a_judge_saves_votes_but_settles_nothing_alone():
    texts = different_texts(400)
    with_judge = make_pool(texts, [judge_preferring(0, 400)])
    votes = duels("aabtaabtab" * 3)
    assert decide(make_pool(texts), votes).ending is None
    assert decide(with_judge, votes).ending == "as_good"
    assert decide(with_judge, votes, production=1).ending is None
    assert decide(with_judge, duels("")).ending is None


def test_votes_overturn_a_judge():
    pool = make_pool(different_texts(400), [judge_preferring(0, 400)])
    decision = decide(pool, duels("bbbab" * 12))
    assert (decision.choice, decision.ending) == (1, "better")


def test_judges_have_any_scale_and_the_one_that_votes_bear_out_is_heard():
    texts, votes = different_texts(400), duels("aabtaabtab" * 3)
    gaps = []
    for scale in (0.01, 100):
        judges = [judge_preferring(0, 400, scale), judge_preferring(1, 400)]
        gaps.append(gap(rate(make_pool(texts, judges), votes))[0])
    assert gaps[0] == gaps[1] > gap(rate(make_pool(texts), votes))[0]


def test_a_system_that_only_a_judge_has_seen_keeps_the_question_open():
    scores = np.tile([3.0, 2.0, 1.0], (400, 1))
    decision = decide(make_pool(different_texts(400, 3), [scores]), duels("aaat" * 10))
    assert decision.expected_loss < 0.02
    assert decision.ending is None
    assert decision.unlinked.tolist() == [False, False, True]
