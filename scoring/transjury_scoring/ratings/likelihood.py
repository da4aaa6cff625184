"""What the votes say: a logistic regression on the authors and the signals of the two texts."""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.pool import RETIRED, Floats, Ints, Mask, Pool, Votes
from transjury_scoring.ratings.signals import SIGNAL_SD

# Between two votes on one pair; it makes three such votes worth two on separate entries.
CORRELATION = 0.25
# A prior just strong enough to keep an unbeaten system's rating finite.
STRENGTH_SD = 2.0
# How many votes it takes to move a quantity that is learnt from them halfway from its default.
INERTIA = 10.0


class Likelihood(NamedTuple):
    """Over each competitor's strength and then each signal's weight, as a Gaussian."""

    precision: Floats
    moment: Floats
    estimate: Floats
    covariance: Floats
    dispersion: float
    met: Mask  # [competitor, competitor]: on either side of one vote
    votes: Ints


class _Pairs(NamedTuple):
    """Votes gathered by pair of texts, in an order that owes nothing to the votes' own."""

    votes: Votes
    size: Ints


def fit(pool: Pool, votes: Votes, teams: Floats) -> Likelihood:
    """`teams[system, competitor]` is 1 where a system plays for a competitor."""
    pairs = _gather(votes, pool.systems)
    _, row, a, b, score = pairs.votes
    competitors = teams.shape[1]
    left, right = (pool.authors(row, text).astype(np.float32) @ teams for text in (a, b))
    design = np.empty((len(row), competitors + pool.signals.shape[2]), np.float32)
    design[:, :competitors] = left / left.sum(1)[:, None] - right / right.sum(1)[:, None]
    design[:, competitors:] = pool.signals[row, a] - pool.signals[row, b]
    weight = _independent_votes(pairs, pool.systems)
    weight *= _balance(pool, row, weight)

    prior = np.diag(np.r_[np.full(competitors, STRENGTH_SD), SIGNAL_SD] ** -2)
    estimate = np.zeros(len(prior))
    for _ in range(50):
        chance = logistic(design @ estimate.astype(np.float32))
        scaled = design * np.sqrt(weight * chance * (1 - chance), dtype=np.float32)[:, None]
        precision = (scaled.T @ scaled).astype(float)
        residual = (weight * (score - chance)).astype(np.float32)
        moment = residual @ design + precision @ estimate
        estimate, last = np.linalg.solve(precision + prior, moment), estimate
        if np.abs(estimate - last).max() < 1e-2:  # Newton's error is the square of its last step
            break

    inverse = np.linalg.inv(precision + prior).astype(np.float32)
    dispersion = _dispersion(pairs.votes.entry, design * residual[:, None], scaled, inverse)
    involved = np.minimum(left + right, 1)
    involved[~design[:, :competitors].any(1)] = 0  # a model's prompts against each other
    return Likelihood(
        precision / dispersion,
        moment / dispersion,
        estimate,
        np.linalg.inv(precision / dispersion + prior),
        dispersion,
        involved.T @ involved > 0,
        (pairs.size.astype(np.float32) @ involved).round().astype(int),
    )


def logistic(gap: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(gap / 2)


def _gather(votes: Votes, systems: int) -> _Pairs:
    a, b = np.minimum(votes.a, votes.b), np.maximum(votes.a, votes.b)
    rows = int(votes.row.max(initial=0)) + 1
    key = ((votes.entry * rows + votes.row) * systems + a) * systems + b
    _, first, pair, size = np.unique(key, True, True, True)
    score = np.bincount(pair, np.where(a == votes.a, votes.score, 1 - votes.score)) / size
    return _Pairs(Votes(votes.entry[first], votes.row[first], a[first], b[first], score), size)


def _independent_votes(pairs: _Pairs, systems: int) -> Floats:
    """A text's own luck is in every vote on it, so each further one says less about its authors."""
    entry, _, a, b, _ = pairs.votes
    _, text = np.unique(np.r_[entry * systems + a, entry * systems + b], return_inverse=True)
    on_text = np.bincount(text, np.tile(pairs.size, 2))[text].reshape(2, -1).mean(0)
    overlap = pairs.size - 1 + (on_text - pairs.size) / 2
    return np.asarray(pairs.size / (1 + CORRELATION * overlap))


def _balance(pool: Pool, row: Ints, weight: Floats) -> Floats:
    """Weights that give each stratum its share of the benchmark, whatever its share of votes."""
    factor = np.ones(len(row))
    current = pool.stratum[row] != RETIRED
    contested = pool.sample.contested
    if current.any() and contested.any():
        stratum, weight = pool.stratum[row[current]], weight[current]
        cast = np.bincount(stratum, weight, len(contested))
        due = np.pad(contested / contested.sum(), (0, len(cast) - len(contested))) * cast.sum()
        ratio = ((due + INERTIA) / (cast + INERTIA))[stratum]
        # Unequal weights cost precision; this scale charges for it.
        factor[current] = ratio * (weight @ ratio) / (weight @ ratio**2)
    return factor


def _dispersion(entry: Ints, pull: Floats, scaled: Floats, inverse: Floats) -> float:
    """How much whole entries scatter around the fit, against what the model expects.

    Ties bring it below 1, and votes that echo each other above. `entry` is sorted.
    """
    if not len(entry):
        return 1.0
    _, starts, pairs = np.unique(entry, return_index=True, return_counts=True)
    pull = np.add.reduceat(pull, starts)
    leverage = np.add.reduceat(np.einsum("ij,ij->i", scaled @ inverse, scaled), starts)
    if not (fitted := leverage.sum()):
        return 1.0
    directions = np.minimum(pairs, np.maximum(fitted, 1))
    # The fit absorbs part of each entry's scatter: all of it, when there is one entry.
    expected = max(float(leverage @ (1 - leverage / directions)), 0.0)
    observed = float(np.vdot(pull @ inverse, pull))
    worth = directions.sum() / fitted
    return float((INERTIA + worth * observed) / (INERTIA + worth * expected))
