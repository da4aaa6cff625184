"""Lets systems borrow from each other, as far as the votes show that they can."""

import numpy as np

from transjury_scoring.ratings.likelihood import Likelihood
from transjury_scoring.ratings.pool import Floats

SPREADS = np.geomspace(0.05, 3.2, 7)


def shrink(votes: Likelihood, profiles: Floats) -> tuple[Floats, Floats]:
    competitors, signals = profiles.shape
    sd = np.c_[np.repeat(SPREADS[:, None], competitors, 1), np.full((len(SPREADS), signals), 0.3)]
    priors = sd[:, :, None] ** 2 * np.eye(competitors + signals)
    widened = np.eye(competitors + signals) + priors @ votes.precision
    covariances = np.linalg.solve(widened, priors)
    means = covariances @ votes.moment
    evidence = (means @ votes.moment - np.linalg.slogdet(widened).logabsdet) / 2
    belief = np.exp(evidence - evidence.max())
    belief /= belief.sum()
    mean = belief @ means
    apart = means - mean
    return mean, np.tensordot(belief, covariances, 1) + (apart.T * belief) @ apart
