"""Which two texts to ask about next.

The systems are chosen for what a vote would teach. The entry is not: picking entries that look
informative would rate the systems on those entries instead of on the benchmark.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.pool import RETIRED, Ints, Mask, Votes
from transjury_scoring.ratings.rating import Ratings, gap_variances

# Neighbouring entries come from one lecture and share its difficulties, so a vote crowds them too.
_REACH = 15
_CROWDING = 3 * np.exp(-np.abs(np.arange(-_REACH, _REACH + 1)) / 5)
_CROWDING[_REACH] *= 2


class Question(NamedTuple):
    row: int
    a: int
    b: int


def choose(
    ratings: Ratings,
    asked: Votes,
    pending: Votes,
    usable: Mask,
    count: int,
    rng: np.random.Generator,
) -> list[Question]:
    """Up to `count` pairs of systems with different texts, each on its own row.

    `usable[row, system]` says which texts may be shown. No pair of texts in `asked` is repeated,
    and `pending` pairs count as if their votes were in.
    """
    pool = ratings.pool
    entries = _Entries(ratings, asked, usable, rng)
    plan = _Plan(ratings, rng)
    for row, a, b in zip(pending.row, pending.a, pending.b, strict=True):
        plan.expect(int(a), int(b), pool.texts[row])
    questions: list[Question] = []
    while len(questions) < count and (pair := plan.best()):
        if (row := entries.take(*pair)) is None:
            plan.drop(*pair)
        else:
            plan.expect(*pair, pool.texts[row])
            questions.append(Question(row, *pair))
    return questions


class _Plan:
    """Greedily picks the pair of systems whose vote most narrows the gaps still in doubt."""

    def __init__(self, ratings: Ratings, rng: np.random.Generator) -> None:
        self.rng = rng
        belief = ratings.to_plan_with()
        self.covariance = belief.covariance
        self.noise = (1 / ratings.worth_of_a_vote()).mean()
        self.open = np.triu(np.ones(self.covariance.shape, bool), 1)
        self.unseen = ratings.likelihood.votes == 0
        gap, variance = belief.gaps()
        unsure = np.exp(-(gap**2) / (3 * variance))
        # The order near the top counts up to double, as it decides what is shipped.
        near_top = unsure[belief.mean.argmax()]
        doubt = unsure / np.sqrt(variance) * (1 + np.outer(near_top, near_top))
        np.fill_diagonal(doubt, 0)
        self.loss = np.diag(doubt.sum(1)) - doubt

    def best(self) -> tuple[int, int] | None:
        if not self.open.any():
            return None
        gain = gap_variances(self.covariance @ self.loss @ self.covariance)
        gain /= gap_variances(self.covariance) + self.noise
        gain *= self.rng.uniform(0.9, 1, gain.shape)
        new = self.open & (self.unseen[:, None] | self.unseen)
        a, b = divmod(int(np.where(new if new.any() else self.open, gain, -1).argmax()), len(gain))
        return a, b

    def expect(self, a: int, b: int, texts: Ints) -> None:
        self.unseen &= (texts != texts[a]) & (texts != texts[b])
        shift = self.covariance[a] - self.covariance[b]
        self.covariance -= np.outer(shift, shift / (shift[a] - shift[b] + self.noise))

    def drop(self, a: int, b: int) -> None:
        self.open[a, b] = False


class _Entries:
    """Draws the row for a pair of systems, spread over strata and over texts."""

    def __init__(self, ratings: Ratings, asked: Votes, usable: Mask, rng: np.random.Generator):
        pool = ratings.pool
        self.rng, self.asked, self.texts = rng, asked, pool.texts
        self.usable = usable & (pool.texts >= 0) & (pool.stratum != RETIRED)[:, None]
        self.stratum = pool.stratum
        rows = np.tile(asked.row, 2)
        self.voted = np.zeros(pool.texts.shape)
        np.add.at(self.voted, rows, pool.authors(rows, np.r_[asked.a, asked.b]))

    def take(self, a: int, b: int) -> int | None:
        left, right, asked = self.texts[:, a], self.texts[:, b], self.asked
        free = self.usable[:, a] & self.usable[:, b] & (left != right)
        x, y = left[asked.row], right[asked.row]
        free[asked.row[(asked.a == x) & (asked.b == y) | (asked.a == y) & (asked.b == x)]] = False
        rows = np.flatnonzero(free)
        if not len(rows):
            return None
        # The square root gives small strata enough votes for a verdict of their own.
        share = np.sqrt(np.bincount(self.stratum[rows])).cumsum()
        rows = rows[
            self.stratum[rows] == share.searchsorted(self.rng.random() * share[-1], "right")
        ]
        crowding = np.convolve(self.voted[:, a] + self.voted[:, b], _CROWDING)[rows + _REACH]
        row = int(rows[(crowding + self.rng.random(len(rows))).argmin()])
        self.usable[row] = False
        self.voted[row, [a, b]] += 1
        return row
