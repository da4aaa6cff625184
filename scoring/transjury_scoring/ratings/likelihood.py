"""What the votes say: a logistic regression on the authors and the signals of the two texts."""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.pool import NAMED, RETIRED, Floats, Ints, Mask, Pool, Votes
from transjury_scoring.ratings.signals import SIGNAL_SD

# Between two votes on one pair; it makes three such votes worth two on separate entries.
CORRELATION = 0.25
# A prior just strong enough to keep an unbeaten system's rating finite.
STRENGTH_SD = 2.0
WIDE_SPREAD = 1.15  # 200 Elo points
# How many votes it takes to move a quantity that is learnt from them halfway from its default.
INERTIA = 10.0


class Likelihood(NamedTuple):
    """Over each competitor's strength and then each signal's weight.

    `precision` and `moment` sum up the votes alone, for use with another prior.
    """

    estimate: Floats
    covariance: Floats
    precision: Floats
    moment: Floats
    dispersion: float
    met: Mask  # [competitor, competitor]: on either side of one vote
    votes: Ints
    chosen: Floats  # pairs that were chosen by `choose`, and not imported


class _Pairs(NamedTuple):
    """Votes gathered by pair of texts, in an order that owes nothing to the votes' own."""

    votes: Votes
    size: Ints


def fit(pool: Pool, votes: Votes, teams: Floats) -> Likelihood:
    """`teams[system, competitor]` is 1 where a system plays for a competitor."""
    pairs = _gather(votes, pool.systems)
    design, involved = _design(pool, pairs.votes, teams)
    weight = _independent_votes(pairs, pool.systems)
    weight *= _balance(pool, pairs.votes.row, weight)
    competitors = teams.shape[1]
    prior = np.diag(1 / prior_variances(competitors, STRENGTH_SD))

    estimate = np.zeros(len(prior))
    for _ in range(50):
        gap = design @ estimate.astype(np.float32)
        chance = logistic(gap)
        scaled = design * np.sqrt(weight * chance * (1 - chance), dtype=np.float32)[:, None]
        curvature: Floats = (scaled.T @ scaled).astype(float)
        residual = (weight * (pairs.votes.score - chance)).astype(np.float32)
        step = np.linalg.solve(curvature + prior, residual @ design - prior @ estimate)
        estimate += step
        if np.abs(step).max() < 1e-2:  # Newton's error is the square of its last step
            break

    inverse = np.linalg.inv(curvature + prior).astype(np.float32)
    observed, expected = _scatter(pairs.votes.entry, design * residual[:, None], scaled, inverse)
    untied = 1 - (votes.score == 0.5).sum() / (len(votes.score) + INERTIA)
    # However tidy the votes look, they are worth no more than independent ones.
    least = untied * (weight.sum() + 1) / (len(votes.score) + 1)
    dispersion = float(max((INERTIA * untied + observed) / (INERTIA + expected), least))

    # The error is the votes' noise, and the prior's pull on systems a realistic way apart.
    spread = np.diag(prior_variances(competitors, WIDE_SPREAD))
    damping = np.linalg.inv(curvature / dispersion + prior)
    covariance = damping @ (curvature / dispersion + prior @ spread @ prior) @ damping

    # The likelihood is flat near a rout, so a summary that holds back to zero takes the secant.
    size = np.maximum(np.abs(gap), 1e-2)
    secant = weight * (logistic(size) - 0.5) / size / dispersion
    scaled = design * np.sqrt(secant, dtype=np.float32)[:, None]
    precision = (scaled.T @ scaled).astype(float)
    return Likelihood(
        estimate,
        covariance,
        precision,
        (precision + prior / dispersion) @ estimate,
        dispersion,
        involved.T @ involved > 0,
        (pairs.size.astype(np.float32) @ involved).round().astype(int),
        (pairs.votes.row != NAMED) @ involved,
    )


def prior_variances(competitors: int, spread: float) -> Floats:
    return np.asarray(np.r_[np.full(competitors, spread), SIGNAL_SD] ** 2)


def by_competitor(features: Floats, teams: Floats) -> Floats:
    """Merge the last axis's systems into competitors, keeping the signals after them."""
    return np.concatenate([features[..., : len(teams)] @ teams, features[..., len(teams) :]], -1)


def logistic(gap: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(gap / 2)


def _gather(votes: Votes, systems: int) -> _Pairs:
    a, b = np.minimum(votes.a, votes.b), np.maximum(votes.a, votes.b)
    rows = int(votes.row.max(initial=0)) + 1
    key = ((votes.entry * rows + votes.row) * systems + a) * systems + b
    _, first, pair, size = np.unique(key, True, True, True)
    score = np.bincount(pair, np.where(a == votes.a, votes.score, 1 - votes.score)) / size
    return _Pairs(Votes(votes.entry[first], votes.row[first], a[first], b[first], score), size)


def _design(pool: Pool, votes: Votes, teams: Floats) -> tuple[Floats, Floats]:
    """How each pair's texts differ in authors and signals, and which competitors it counts for."""
    _, row, a, b, _ = votes
    left, right = (pool.authors(row, text).astype(np.float32) @ teams for text in (a, b))
    credit = left / left.sum(1)[:, None] - right / right.sum(1)[:, None]
    involved = np.minimum(left + right, 1)
    involved[~credit.any(1)] = 0  # a model's prompts against each other
    design = np.hstack([credit, pool.signals[row, a] - pool.signals[row, b]])
    # A vote that kept no texts was on some two that differed, so it stands for the average two.
    named = row == NAMED
    design[named] = by_competitor(pool.sample.contrast, teams)[a[named], b[named]]
    return design, involved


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


def _scatter(entry: Ints, pull: Floats, scaled: Floats, inverse: Floats) -> tuple[float, float]:
    """How much whole entries scatter around the fit, and how much the model expects, in votes.

    Ties scatter less, and votes that echo each other more. `entry` is sorted.
    """
    if not len(entry):
        return 0.0, 0.0
    _, starts, pairs = np.unique(entry, return_index=True, return_counts=True)
    pull = np.add.reduceat(pull, starts)
    leverage = np.add.reduceat(np.einsum("ij,ij->i", scaled @ inverse, scaled), starts)
    if not (fitted := leverage.sum()):
        return 0.0, 0.0
    directions = np.minimum(pairs, np.maximum(fitted, 1))
    # The fit absorbs part of each entry's scatter: all of it, when there is one entry.
    expected = max(float(leverage @ (1 - leverage / directions)), 0.0)
    observed = float(np.vdot(pull @ inverse, pull))
    worth = directions.sum() / fitted
    return float(worth * observed), float(worth * expected)
