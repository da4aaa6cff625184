"""Whether the intervals can be trusted, on simulated voters, and how long the statistics take.

    python benchmarks/verdicts.py [--histories N]

Every history uses the product's own pairing, and one pair in five gets a second voter.
"""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import click
import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, logistic
from transjury_scoring.ratings.choice import Aim, choose
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.model import RatingModel, Ratings
from transjury_scoring.ratings.pool import Pool, Votes
from transjury_scoring.ratings.signals import SIGNALS, standardise
from transjury_scoring.ratings.table import CENTRE, ELO, rating_table

CHECKED_AT = (20, 200, 2_000)
TEXT_LUCK = 0.8  # With the voters' noise, two votes on one pair correlate at about 0.25.
TIE = 0.5
SHARED = 0.2  # The chance that a system writes an item's obvious translation.
VOTERS = 20


class World(NamedTuple):
    pool: Pool
    quality: Floats  # [item, system]


def make_world(strength: Floats, items: int, rng: np.random.Generator) -> World:
    """Signals see a little of each text's quality, and have their own liking for each system."""
    shape = (items, len(strength))
    obvious = rng.random(shape) < SHARED
    texts = np.where(obvious, obvious.argmax(1)[:, None], np.arange(len(strength)))
    own = np.where(obvious, 0, strength) + TEXT_LUCK * rng.standard_normal(shape)
    signals = 0.2 * own[..., None] + rng.standard_normal((*shape, len(SIGNALS)))
    signals += 0.3 * rng.standard_normal((len(strength), len(SIGNALS)))
    pool = Pool(
        texts=texts,
        signals=standardise(np.take_along_axis(signals, texts[..., None], 1)),
        judged=np.zeros((0, len(strength))),
        model=np.arange(len(strength)),
        types=1,
        type=np.zeros(items, int),
        document=np.arange(items),
        length=np.ones(items),
        stands_for=np.ones(items),
    )
    return World(pool, np.take_along_axis(own, texts, 1))


def true_ratings(strength: Floats, rng: np.random.Generator) -> Floats:
    """Return the ratings whose gaps best fit the results of all votes on very many items."""
    quality = make_world(strength, 20_000, rng).quality
    gap = quality[:, :, None] - quality[:, None]
    share = (logistic(gap - TIE) + logistic(gap + TIE)).mean(0) / 2
    return CENTRE + ELO * np.log(share / (1 - share)).mean(1)


def vote(world: World, item: Ints, a: Ints, b: Ints, rng: np.random.Generator) -> Votes:
    felt = world.quality[item, a] - world.quality[item, b] + rng.logistic(size=len(item))
    score = 0.5 + np.sign(felt) / 2 * (np.abs(felt) > TIE)
    return Votes(item, a, b, score, rng.integers(VOTERS, size=len(item)))


def rate_and_choose(pool: Pool, votes: Votes, count: int, rng: np.random.Generator) -> Ints:
    ratings = Ratings(RatingModel(pool, votes))
    everyone = np.ones(pool.systems, bool)
    decision = Decision(ratings, everyone, np.ones(pool.systems))
    aim = Aim(ratings, None if decision.ending else decision, pool.texts >= 0)
    return np.array(choose(aim, Votes.of([]), count, rng))


def history(world: World, rng: np.random.Generator) -> Iterator[Ratings]:
    """Yield the ratings at each of `CHECKED_AT`."""
    votes = Votes.of([])
    while votes.size < CHECKED_AT[-1]:
        batch = 20 if votes.size < 200 else 200
        pairs = rate_and_choose(world.pool, votes, round(batch / 1.2), rng)
        votes = votes.followed_by(vote(world, *np.resize(pairs, (batch, 3)).T, rng))
        if votes.size in CHECKED_AT:
            yield Ratings(RatingModel(world.pool, votes))


def coverage(spread: float, histories: int, rng: np.random.Generator) -> str:
    covered: dict[int, list[bool]] = {votes: [] for votes in CHECKED_AT}
    for _ in range(histories):
        strength = rng.normal(0, spread, 8)
        truth = true_ratings(strength, rng)
        for ratings in history(make_world(strength, 1_000, rng), rng):
            linked, votes = ratings.linked, ratings.votes_by_system
            table = rating_table(ratings.posterior, linked, votes)
            centred = CENTRE + truth - linked @ truth / linked.sum(1)
            inside = (table.low <= centred) & (centred <= table.high)
            covered[ratings.model.votes.size] += inside[votes > 0].tolist()
    return ", ".join(f"{np.mean(hits):.1%} at {votes:,} votes" for votes, hits in covered.items())


def random_votes(world: World, count: int, rng: np.random.Generator) -> Votes:
    items, systems = world.quality.shape
    item = rng.integers(items, size=2 * count)
    a, b = world.pool.texts[item, rng.integers(systems, size=(2, 2 * count))]
    return vote(world, item, a, b, rng).where(np.flatnonzero(a != b)[:count])


def seconds_of(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(3):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def speed(systems: int, items: int, votes: int, rng: np.random.Generator) -> str:
    world = make_world(rng.normal(0, 0.5, systems), items, rng)
    cast = random_votes(world, votes, rng)
    seconds = seconds_of(lambda: rate_and_choose(replace(world.pool), cast, 20, rng))
    return f"{systems} systems, {items} items, {votes:,} votes: {seconds:.3f} s of CPU"


@click.command(help=__doc__)
@click.option("--histories", default=100, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(histories: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    for size in ((20, 20, 200), (200, 20, 200), (50, 600, 100_000)):
        click.echo(f"Rating and choosing 20 pairs, {speed(*size, rng)}")
    for spread in (0.25, 0.75):
        click.echo(f"8 systems, spread {spread}: coverage {coverage(spread, histories, rng)}")


if __name__ == "__main__":
    main()
