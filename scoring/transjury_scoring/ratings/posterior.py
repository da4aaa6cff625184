"""Fits the logistic regression, and combines it with the priors into one posterior."""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, logistic
from transjury_scoring.ratings.priors import Prior


class Normal(NamedTuple):
    mean: Floats
    covariance: Floats


class Likelihood(NamedTuple):
    """The votes' log-likelihood as a parabola: `moment @ x - x @ precision @ x / 2`."""

    precision: Floats
    moment: Floats


def fit(rows: Floats, score: Floats, weight: Floats, start: Prior) -> tuple[Floats, Likelihood]:
    """Return the best parameters under a wide prior, and the likelihood around them."""
    prior_precision = np.diag(1 / start.covariance.diagonal())
    estimate = np.zeros(rows.shape[1])
    for _ in range(30):
        chance = logistic(rows @ estimate.astype(np.float32))
        scaled = rows * np.sqrt(weight * chance * (1 - chance), dtype=np.float32)[:, None]
        precision = (scaled.T @ scaled).astype(float)
        slope = (weight * (score - chance)).astype(np.float32) @ rows
        likelihood = Likelihood(precision, precision @ estimate + slope)
        previous = estimate
        estimate = np.linalg.solve(precision + prior_precision, likelihood.moment)
        # The error of Newton's method is about the square of its last step.
        if np.abs(estimate - previous).max() < 0.03:
            break
    return estimate, likelihood


def combine(likelihood: Likelihood, priors: list[Prior]) -> Normal:
    """Return the posterior's mean and covariance. Each prior counts by how well it fits."""
    precision, moment = likelihood
    means = np.array([prior.mean for prior in priors])
    covariances = np.array([prior.covariance for prior in priors])

    widened = np.eye(len(moment)) + covariances @ precision
    covariances = np.linalg.solve(widened, covariances)
    surprises = moment - means @ precision
    shifts = np.einsum("pij,pj->pi", covariances, surprises)

    log_fit = (means * (moment + surprises) + shifts * surprises).sum(1) / 2
    log_fit -= np.linalg.slogdet(widened).logabsdet / 2
    belief = np.exp(log_fit - log_fit.max()) * [prior.chance for prior in priors]
    belief /= belief.sum()

    means += shifts
    mean = belief @ means
    apart = means - mean
    return Normal(mean, np.tensordot(belief, covariances, 1) + (apart.T * belief) @ apart)
