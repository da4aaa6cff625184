"""Ratings, intervals and ranks on the Elo scale, read from the posterior."""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, Mask, gap_variances
from transjury_scoring.ratings.posterior import Normal

ELO = 400 / np.log(10)  # The points in one unit of log-odds.
CENTRE = 1500.0
Z95 = 1.96
Z95_ONE_SIDED = 1.645
WELL_KNOWN = 25  # A system with this many votes is part of the field that intervals refer to.


class RatingTable(NamedTuple):
    """A place in each array for each system. Each linked group has a mean rating of `CENTRE`."""

    rating: Floats
    low: Floats
    high: Floats
    rank: Ints


def rating_table(posterior: Normal, linked: Mask, votes: Ints) -> RatingTable:
    """Return each system's rating, its 95% interval and its rank within its group."""
    rating = CENTRE + ELO * _centring(linked, np.ones(len(votes))) @ posterior.mean

    # The interval is measured against the well-voted systems, so a newcomer widens only its own.
    against_field = _centring(linked, np.clip(votes, 1.0, WELL_KNOWN))
    variance = ((against_field @ posterior.covariance) * against_field).sum(1)
    margin = ELO * Z95 * np.sqrt(np.maximum(variance, 0))

    # A rank is one more than the number of systems that are 95% likely to be better. A verdict
    # says "better" at that same chance, so its words agree with the ranks.
    rank = 1 + (linked & clearly_behind(posterior, Z95_ONE_SIDED)).sum(1)
    # It is never better than the rank of a system with a higher rating.
    at_least_as_high = linked & (rating >= rating[:, None])
    rank = np.where(at_least_as_high, rank, 1).max(1)
    return RatingTable(rating, rating - margin, rating + margin, rank)


def clearly_behind(posterior: Normal, errors: float = Z95) -> Mask:
    """[system, other]: whether the other's lead is more than this many standard errors."""
    lead_of_other = posterior.mean - posterior.mean[:, None]
    error = np.sqrt(gap_variances(posterior.covariance))
    return np.asarray(lead_of_other > errors * error + 1e-4)


def _centring(linked: Mask, weight: Floats) -> Floats:
    """Return the matrix that subtracts each group's weighted mean."""
    shares = linked * weight
    return np.asarray(np.eye(len(weight)) - shares / shares.sum(1, keepdims=True))
