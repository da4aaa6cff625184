"""The array types and small formulas that the other modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

MISSING = -1  # The system was never run on the item.
FAILED = -2  # The system gave no translation. It loses without a vote.


def logistic(gap: Floats) -> Floats:
    """Turn log-odds into a chance."""
    return 0.5 + 0.5 * np.tanh(gap / 2)


def gap_variances(covariance: Floats) -> Floats:
    """Return the variance of the difference between each two systems."""
    own = covariance.diagonal()
    return np.asarray(np.maximum(own[:, None] + own - 2 * covariance, 0))


def root_of(covariance: Floats) -> Floats:
    """Return the matrix that turns independent noise into noise with this covariance."""
    # The small extra variance tells apart systems with the same texts.
    return np.asarray(np.linalg.cholesky(covariance + 1e-6 * np.eye(covariance.shape[-1])))
