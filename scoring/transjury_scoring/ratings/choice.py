"""Which texts to ask about: a few pairs at a time, or a deck to draw from at random.

The two systems are chosen for what a vote would teach. The item is drawn by chance: items picked
for looking decisive would rate the systems on those items, and not on the benchmark.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.free_pairs import FreePairs, ItemDraw
from transjury_scoring.ratings.model import Ratings
from transjury_scoring.ratings.plan import Plan
from transjury_scoring.ratings.pool import Votes
from transjury_scoring.ratings.weights import SAME_DOCUMENT, length_factors, length_groups

# Any part of a deck should suit the next votes, so a plan for this many is repeated.
PLANNED_VOTES = 50
# A pair with this many votes goes into no deck.
ENOUGH_VOTES = 3
# A deck ends where a random vote from it would be worth less than this share of the most that
# it is worth at any size...
LEAST_WORTH = 0.8
# ...but not before it has this many pairs.
SMALLEST_DECK = 50


class Aim(NamedTuple):
    """What the votes are for."""

    ratings: Ratings
    # The open decision, or None to refine the whole order.
    question: Decision | None
    # [item, system]: which texts may be shown.
    usable: Mask


class Choice(NamedTuple):
    """An item, and the two systems whose texts to show."""

    item: int
    a: int
    b: int


def choose(
    aim: Aim,
    pending: Votes,
    count: int,
    rng: np.random.Generator,
) -> list[Choice]:
    """Return up to `count` pairs that were never asked about, each on an item of its own.

    The `pending` pairs count as if their votes were in.
    """
    ratings, question, usable = aim
    free = FreePairs(ratings.pool, usable, ratings.model.votes.followed_by(pending))
    items = ItemDraw(ratings.pool, free, free.fresh, _odds(ratings, question), rng)
    plan = Plan(ratings, question, np.asarray(usable.any(0)))
    for a, b in zip(pending.a.tolist(), pending.b.tolist(), strict=True):
        plan.expect(a, b)

    chosen: list[Choice] = []
    while len(chosen) < count and items.left.any():
        a, b = plan.best(items.left > 0, rng)
        plan.expect(a, b)
        item = items.draw(a, b)
        items.remove_item(item)
        chosen.append(Choice(item, a, b))
    return chosen


def choose_deck(
    aim: Aim, count: int, rng: np.random.Generator, *, fresh_only: bool = False
) -> list[Choice]:
    """Return up to `count` different pairs, to be drawn from at random.

    Pairs that have a vote or two only fill up a deck that would be very small without them.
    """
    ratings = aim.ratings
    free = FreePairs(ratings.pool, aim.usable, ratings.model.votes)
    deck = _deal(aim, free, free.fresh, count, rng)
    if fresh_only:
        return deck
    smallest = min(SMALLEST_DECK, count)
    deck = deck[: max(_useful_size(ratings, deck), smallest)]
    if len(deck) < smallest:
        again = free.possible & ~free.fresh & (free.times_asked < ENOUGH_VOTES)
        deck += _deal(aim, free, again, smallest - len(deck), rng)
    return deck


def _deal(
    aim: Aim, free: FreePairs, allowed: Mask, count: int, rng: np.random.Generator
) -> list[Choice]:
    """Return up to `count` of the allowed pairs, repeating one plan while it has pairs left."""
    ratings, question, _ = aim
    items = ItemDraw(ratings.pool, free, allowed, _odds(ratings, question), rng)
    plan = Plan(ratings, question, np.asarray(aim.usable.any(0)))
    planned: list[tuple[int, int]] = []
    deck: list[Choice] = []
    while len(deck) < count and items.left.any():
        if len(planned) < PLANNED_VOTES:
            a, b = plan.best(items.left > 0, rng)
            plan.expect(a, b)
        else:
            a, b = planned.pop(0)
        if items.left[a, b]:
            item = items.draw(a, b)
            items.remove_texts(item, a, b)
            deck.append(Choice(item, a, b))
            planned.append((a, b))
    return deck


def _useful_size(ratings: Ratings, deck: list[Choice]) -> int:
    """Return the size at which the deck starts to fill up with items that matter little."""
    if len(deck) <= SMALLEST_DECK:
        return len(deck)
    share, group = length_groups(ratings.pool)
    groups = group[[choice.item for choice in deck]]
    counts = np.eye(share.size)[groups].cumsum(0)
    at_stake = ratings.differing.sum((1, 2))[:, None] * share
    due = at_stake.ravel() * (counts[-1] > 0)
    if not due.any():
        return len(deck)
    due /= due.sum()
    worth = 1 / (due**2 / np.maximum(counts, 0.5)).sum(1) / counts.sum(1)
    # The mix may be uneven from the start, when it makes up for a type that lacks votes.
    least = LEAST_WORTH * worth[SMALLEST_DECK:].max()
    return int(np.flatnonzero(worth >= least).max()) + 1


def _odds(ratings: Ratings, question: Decision | None) -> Floats:
    """Return each item's odds of being drawn: its weight, and more if its kind lacks votes."""
    pool, model = ratings.pool, ratings.model
    shares = ratings.type_shares
    if question is None:
        # The square root gives a small type enough votes for a verdict of its own.
        shares = np.sqrt(shares) / np.sqrt(shares).sum()
    totals = np.maximum(np.bincount(pool.type, pool.weight, pool.types), 1e-9)
    cast = np.bincount(pool.type[model.votes.item], model.weight, pool.types)
    lacking = (shares * cast.sum() + 10) / (cast + 10)
    odds = pool.weight * ((shares * lacking + 1e-9) / totals)[pool.type]
    odds *= length_factors(pool, model.votes.item, model.weight)

    # Passages of a document that has many votes teach less than those of another document.
    voted = pool.document[model.votes.item]
    on_document = np.bincount(voted, minlength=int(pool.document.max(initial=0)) + 1)
    return np.asarray(odds / (1 + SAME_DOCUMENT * on_document[pool.document]))
