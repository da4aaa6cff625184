import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.likelihood import fit
from transjury_scoring.ratings.pool import FAILED, MISSING, NAMED, Pool, Votes
from transjury_scoring.ratings.rating import CENTRE, ELO, rate
from transjury_scoring.ratings.signals import JUDGE, SIGNALS, standardise
from transjury_scoring.ratings.tournament import play


def make_pool(texts, signals=None):
    signals = np.zeros((*texts.shape, len(SIGNALS))) if signals is None else signals
    rows = len(texts)
    return Pool.of_entries(texts, standardise(signals), np.zeros(rows, int), np.ones(rows))


def random_votes(strength, count, rng):
    a = rng.integers(len(strength), size=count)
    b = (a + rng.integers(1, len(strength), count)) % len(strength)
    won = rng.logistic(size=count) < strength[a] - strength[b]
    return Votes(np.arange(count), np.full(count, NAMED), a, b, won.astype(float))


def no_texts(systems):
    return make_pool(np.zeros((0, systems), int))


def messy(seed, systems, count):
    """Shared, missing and failed texts, and one-sided votes on them."""
    rng = np.random.default_rng(seed)
    drawn = rng.integers(systems, size=(6, systems))
    drawn[rng.random(drawn.shape) < 0.2] = rng.choice([MISSING, FAILED])
    texts = np.where(drawn < 0, drawn, (drawn[:, :, None] == drawn[:, None]).argmax(2))
    pool = make_pool(texts, rng.random((*texts.shape, len(SIGNALS))))
    row = rng.integers(len(pool.texts), size=count)
    a, b = pool.texts[row, rng.integers(systems, size=(2, count))]
    score = np.where(rng.random(count) < 0.1, 0.5, a < b)
    return pool, Votes(row, row, a, b, score).where((a != b) & (a >= 0) & (b >= 0))


@given(st.integers(0, 10**6), st.integers(2, 7), st.sampled_from([0, 3, 30, 3000]))
def test_any_votes_give_finite_centred_ratings_whatever_their_order_or_sides(seed, systems, count):
    pool, votes = messy(seed, systems, count)
    rating, low, high, _ = table = rate(pool, votes).table
    assert np.isfinite(table).all()
    assert ((low <= rating) & (rating <= high)).all()
    assert rating.mean() == pytest.approx(CENTRE)
    entry, row, a, b, score = (column[::-1] for column in votes)
    assert np.array_equal(rate(pool, Votes(entry, row, b, a, 1 - score)).table, table)


def test_the_tournaments_slopes_are_its_derivatives():
    pool, votes = messy(1, 4, 40)
    teams, together = np.eye(4, dtype=np.float32), np.ones((4, 4), bool)
    at = fit(pool, votes, teams).estimate / 2
    moved = [
        [play(pool.sample, teams, together, at + sign * step).strength for sign in (1, -1)]
        for step in np.eye(len(at)) * 0.02
    ]
    slopes = np.array([(up - down) / 0.04 for up, down in moved]).T
    assert play(pool.sample, teams, together, at).slopes == pytest.approx(slopes, abs=0.005)


@pytest.mark.parametrize("count", [20, 200])
def test_intervals_cover_the_truth_about_95_times_in_100(count):
    rng, pool, covered = np.random.default_rng(0), no_texts(6), []
    for strength in rng.normal(0, 0.5, (200, 6)):
        table = rate(pool, random_votes(strength, count, rng)).table
        truth = CENTRE + ELO * (strength - strength.mean())
        covered.append((table.low < truth) & (truth < table.high))
    assert 0.93 < np.mean(covered) < 0.975


def test_repeated_looks_at_equal_systems_rarely_say_ship():
    rng, pool, both = np.random.default_rng(0), no_texts(2), np.ones(2, bool)
    shipped = 0
    for _ in range(20):
        votes = random_votes(np.zeros(2), 1000, rng)
        looks = (rate(pool, votes.where(votes.entry < n)) for n in range(50, 1001, 50))
        shipped += any(Decision(ratings, both, both).ship for ratings in looks)
    assert shipped <= 2


@pytest.mark.parametrize("direction", [1, -1])
def test_a_judge_sharpens_ratings_whichever_way_it_points(direction):
    rng, errors = np.random.default_rng(0), []
    texts = np.tile(np.arange(6), (500, 1))
    for strength in rng.normal(0, 0.3, (15, 6)):
        quality = strength + rng.standard_normal(texts.shape)
        signals = np.zeros((*texts.shape, len(SIGNALS)))
        signals[..., JUDGE] = direction * (quality + rng.standard_normal(texts.shape))
        entry, _, a, b, _ = random_votes(strength, 120, rng)
        votes = Votes(entry, entry + 1, a, b, 1.0 * (quality[entry, a] > quality[entry, b]))
        pools = make_pool(texts), make_pool(texts, signals)
        errors.append([1 - np.corrcoef(rate(p, votes).table.rating, strength)[0, 1] for p in pools])
    without, with_judge = np.mean(errors, 0)
    assert with_judge < without / 2


def test_the_replay_finds_an_obvious_order(tmp_path):
    rows = [
        {"item": item, "system": f"s{n}", "source": f"Item {item}.", "reference": f"Ding {item}."}
        | {"translation": f"Sache {item}{'abcdefgh'[(n + item) % 8]}.", "score": n + item * n % 5}
        for item in range(60)
        for n in range(8)
    ]
    (data := tmp_path / "scores.jsonl").write_text("\n".join(map(json.dumps, rows)))
    script = Path(__file__).parents[2] / "benchmarks" / "votes.py"
    words = [data, "--tie", "0.5", "--json", "--subsets", "1", "--runs", "1", "--judge", "0.5"]
    done = subprocess.run([sys.executable, script, *words], capture_output=True, check=True)
    report = json.loads(done.stdout)
    assert {"saving_vs_arena", "top_right", "top_right_arena"} < report.keys()
    assert report["tau"]["transjury"][-1] > 0.8
