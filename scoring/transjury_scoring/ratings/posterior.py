"""Fits the logistic regression, and combines it with the priors into one posterior."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask, logistic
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


class Mixture:
    """The posterior under each prior. Each is believed by how well it predicts the votes."""

    def __init__(self, likelihood: Likelihood, priors: list[Prior]) -> None:
        precision, moment = likelihood
        means = np.array([prior.mean for prior in priors])
        covariances = np.array([prior.covariance for prior in priors])

        widened = np.eye(len(moment)) + covariances @ precision
        self._covariances = np.linalg.solve(widened, covariances)
        surprises = moment - means @ precision
        shifts = np.einsum("pij,pj->pi", self._covariances, surprises)
        self._means = means + shifts

        log_fit = (means * (moment + surprises) + shifts * surprises).sum(1) / 2
        log_fit -= np.linalg.slogdet(widened).logabsdet / 2
        self._log_belief = log_fit + np.log([prior.chance for prior in priors])
        self._has_opinion = np.array([prior.has_opinion for prior in priors])
        self._spread = np.array([prior.spread for prior in priors])

    @cached_property
    def whole(self) -> Normal:
        return self._combine(np.ones(len(self._means), bool))

    @cached_property
    def without_opinions(self) -> Normal:
        """The posterior of someone who starts with no opinion on which system is better."""
        return self._combine(~self._has_opinion)

    @cached_property
    def typical(self) -> Normal:
        """The posterior if the systems are as far apart as is likeliest."""
        return self._combine(self._spread == self._spread[self._log_belief.argmax()])

    def _combine(self, chosen: Mask) -> Normal:
        """Return the mean and covariance of the mixture of the chosen posteriors."""
        log_belief = np.where(chosen, self._log_belief, -np.inf)
        belief = np.exp(log_belief - log_belief.max())
        belief /= belief.sum()
        mean = belief @ self._means
        apart = self._means - mean
        within = np.tensordot(belief, self._covariances, 1)
        return Normal(mean, within + (apart.T * belief) @ apart)
