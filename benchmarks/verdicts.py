"""Whether ratings can be trusted, on simulated voters: coverage, false verdicts and speed.

    python benchmarks/verdicts.py [--histories N]

Every history uses the product's own pairing, and one pair in five gets a second voter.
"""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import click
import numpy as np

from transjury_scoring.ratings.choice import choose
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.pool import Floats, Ints, Pool, Votes
from transjury_scoring.ratings.rating import CENTRE, ELO, Ratings, rate
from transjury_scoring.ratings.signals import SIGNALS, standardise
from transjury_scoring.ratings.tournament import bradley_terry

BATCH = 20
CHECKED_AT = (20, 200, 2_000)
TEXT_LUCK = 0.8  # with voters' logistic noise, two votes on one pair correlate at about 0.25
TIE = 0.5
SHARED = 0.2  # the chance that a system writes an entry's obvious translation


class World(NamedTuple):
    pool: Pool
    quality: Floats


def make_world(strength: Floats, entries: int, rng: np.random.Generator) -> World:
    """Signals see a little of each text's quality, and have their own liking for each system."""
    shape = entries, len(strength)
    obvious = rng.random(shape) < SHARED
    texts = np.where(obvious, obvious.argmax(1)[:, None], np.arange(len(strength)))
    own = np.where(obvious, 0, strength) + TEXT_LUCK * rng.standard_normal(shape)
    signals = 0.2 * own[..., None] + rng.standard_normal((*shape, len(SIGNALS)))
    signals += 0.3 * rng.standard_normal((len(strength), len(SIGNALS)))
    signals = standardise(np.take_along_axis(signals, texts[..., None], 1))
    pool = Pool.of_entries(texts, signals, np.zeros(entries, int), np.ones(entries))
    return World(pool, np.vstack([strength, np.take_along_axis(own, texts, 1)]))


def true_ratings(strength: Floats, rng: np.random.Generator) -> Floats:
    """Bradley-Terry on all possible votes over very many entries."""
    quality = make_world(strength, 20_000, rng).quality
    gap = quality[:, :, None] - quality[:, None]
    wins = np.mean([(1 / (1 + np.exp(edge - gap))).mean(0) for edge in (TIE, -TIE)], 0)
    return CENTRE + ELO * bradley_terry(wins)[0]


def vote(world: World, row: Ints, a: Ints, b: Ints, rng: np.random.Generator) -> Votes:
    felt = world.quality[row, a] - world.quality[row, b] + rng.logistic(size=len(row))
    score = 0.5 + np.sign(felt) / 2 * (np.abs(felt) > TIE)
    return Votes(row, row, world.pool.texts[row, a], world.pool.texts[row, b], score)


def history(
    world: World, late_batch: int, rng: np.random.Generator
) -> Iterator[tuple[int, Ratings]]:
    """The ratings after each batch. Batches after the first 200 votes are of `late_batch`."""
    votes = nothing = Votes.of([])
    ratings, usable = rate(world.pool, votes), world.pool.texts >= 0
    cast = 0
    while cast < CHECKED_AT[-1]:
        cast += (batch := BATCH if cast < 200 else late_batch)
        pairs = choose(ratings, votes, nothing, usable, round(batch / 1.2), rng)
        new = vote(world, *np.resize(pairs, (batch, 3)).T, rng)
        votes = Votes(*map(np.concatenate, zip(votes, new, strict=True)))
        yield cast, (ratings := rate(world.pool, votes))


def decision(ratings: Ratings) -> Decision:
    everyone = np.ones(ratings.pool.systems, bool)
    return Decision(ratings, everyone, everyone)


def unequal(systems: int, spread: float, histories: int, rng: np.random.Generator) -> str:
    covered: dict[int, list[bool]] = {votes: [] for votes in CHECKED_AT}
    shipped = wrong = 0
    for _ in range(histories):
        strength = rng.normal(0, spread, systems)
        truth, settled = true_ratings(strength, rng), False
        for cast, ratings in history(make_world(strength, 1_000, rng), 100, rng):
            if cast in covered:
                table, linked = ratings.table, ratings.together
                centred = CENTRE + truth - linked @ truth / linked.sum(1)
                inside = (table.low <= centred) & (centred <= table.high)
                covered[cast] += inside[ratings.likelihood.votes > 0].tolist()
            if not settled and (settled := (found := decision(ratings)).ship):
                shipped += 1
                wrong += truth[found.leader] < truth.max() - 20
    coverage = ", ".join(f"{np.mean(hits):.1%} at {votes:,}" for votes, hits in covered.items())
    return f"coverage {coverage}; {shipped} of {histories} ship, {wrong} of them over 20 Elo short"


def equal(systems: int, histories: int, rng: np.random.Generator) -> str:
    worlds = (make_world(np.zeros(systems), 2_000, rng) for _ in range(histories))
    false = sum(any(decision(r).ship for _, r in history(world, BATCH, rng)) for world in worlds)
    return f"{false} of {histories} histories ever say ship"


def speed(systems: int, votes: int, entries: int, rng: np.random.Generator) -> str:
    world = make_world(rng.normal(0, 0.5, systems), entries, rng)
    row, a = rng.integers(1, entries + 1, 2 * votes), rng.integers(systems, size=2 * votes)
    cast = vote(world, row, a, (a + rng.integers(1, systems, 2 * votes)) % systems, rng)
    cast = cast.where((cast.a != cast.b) & ((cast.a != cast.b).cumsum() <= votes))
    seconds = []
    for _ in range(3):
        start = time.process_time()
        _ = rate(replace(world.pool), cast).table
        seconds.append(time.process_time() - start)
    return f"{min(seconds):.2f} s of CPU"


@click.command(help=__doc__)
@click.option("--histories", default=100, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(histories: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    click.echo(f"50 systems, 100,000 votes: {speed(50, 100_000, 600, rng)}")
    for spread in (0.25, 0.75):
        click.echo(f"8 systems, spread {spread}: {unequal(8, spread, histories, rng)}")
    for systems in (2, 3, 8):
        click.echo(f"{systems} equal systems: {equal(systems, histories, rng)}")


if __name__ == "__main__":
    main()
