"""Lets systems borrow from each other, as far as the votes show that they can.

A system that scores like the winners on the automatic signals is probably near them. How far
systems are apart, and how much of that the signals explain, is unknown: every combination below
is tried, and weighed by how well it predicts the votes. No signal has a preferred direction.
"""

from itertools import product

import numpy as np

from transjury_scoring.ratings.likelihood import Likelihood
from transjury_scoring.ratings.pool import Floats, Sample
from transjury_scoring.ratings.signals import JUDGE, SIGNAL_SD

# The standard deviation of strengths: from 17 to 556 Elo points, the last two only with a dud.
SPREADS = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
PLAUSIBLE = (1, 1, 1, 1, 0.3, 0.1)
# The share of their variance that lies along the systems' average signals.
EXPLAINED = (0.0, 0.6, 0.9)
# A judge's noise averages out over entries, so a system's mean score may say this much more
# than one text's score does. A judge that predicts no votes therefore moves no system.
AMPLIFIED = (0.0, 2.0, 5.0)


def shrink(votes: Likelihood, sample: Sample, teams: Floats) -> tuple[Floats, Floats]:
    """The posterior mean and covariance of the likelihood's parameters."""
    priors = _priors(*_profiles(sample, teams))
    widened = np.eye(len(votes.moment)) + priors @ votes.precision
    covariances = np.linalg.solve(widened, priors)
    means = covariances @ votes.moment
    evidence = (means @ votes.moment - np.linalg.slogdet(widened).logabsdet) / 2
    belief = np.exp(evidence - evidence.max()) * np.repeat(PLAUSIBLE, len(priors) // len(SPREADS))
    belief /= belief.sum()
    mean = belief @ means
    apart = means - mean
    return mean, np.tensordot(belief, covariances, 1) + (apart.T * belief) @ apart


def _profiles(sample: Sample, teams: Floats) -> tuple[Floats, Floats]:
    """Each competitor's mean signals, less what is luck of the entries, and their spread."""
    entries, totals, squares = (teams.T @ part for part in sample.moments)
    entries = np.maximum(entries, 1e-9)
    means = totals / entries
    between = (totals * means).sum(0) / entries.sum() + 1e-12
    luck = (squares / entries - means**2 + 1 / entries) / entries
    return means * between / (between + luck), np.sqrt(between)


def _priors(profiles: Floats, spread_of_profiles: Floats) -> Floats:
    competitors, signals = profiles.shape
    surface = np.delete(profiles / spread_of_profiles, JUDGE, axis=1)
    alike = surface @ surface.T
    alike /= max(alike.diagonal().mean(), 1)
    amplified = AMPLIFIED if profiles[:, JUDGE].any() else (0.0,)
    spread, explained, gain = np.array(list(product(SPREADS, EXPLAINED, amplified))).T[..., None]

    priors = np.zeros((len(spread), competitors + signals, competitors + signals))
    priors[:, :competitors, :competitors] = spread[..., None] ** 2 * (
        np.eye(competitors) + explained[..., None] * (alike - np.eye(competitors))
    )
    # Each column is how strengths and weights move with one signal's weight.
    loadings = np.zeros((len(spread), competitors + signals, signals))
    loadings[:, competitors:] = np.diag(SIGNAL_SD)
    loadings[:, :competitors, JUDGE] = gain * profiles[:, JUDGE] * SIGNAL_SD[JUDGE]
    return np.asarray(priors + loadings @ loadings.swapaxes(1, 2))
