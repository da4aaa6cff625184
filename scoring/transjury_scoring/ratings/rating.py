"""From votes to ratings."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.likelihood import Likelihood, fit, prior_variances
from transjury_scoring.ratings.pool import Floats, Ints, Mask, Pool, Votes
from transjury_scoring.ratings.shrinkage import shrink
from transjury_scoring.ratings.tournament import Outcome, play

ELO = 400 / np.log(10)  # points for one unit of log-odds
CENTRE = 1500.0
Z95 = 1.96
# Standard errors by which borrowing may move a rating from what its own votes measure.
LEASH = 1.0
USUAL_SPREAD = 0.4
WELL_KNOWN = 25  # votes
# Pairs are chosen where the order is in doubt, so a rating that luck has carried away from the
# pack gets few votes to bring it back. In simulation that adds this share to its error.
STEERING = 0.08


class Gaussian(NamedTuple):
    mean: Floats
    covariance: Floats

    def gaps(self) -> tuple[Floats, Floats]:
        """Each competitor's lead over each other one, and its variance."""
        return self.mean[:, None] - self.mean, np.maximum(gap_variances(self.covariance), 1e-9)


class Table(NamedTuple):
    """On the Elo scale. Each group has a mean rating of `CENTRE`."""

    rating: Floats
    low: Floats
    high: Floats
    rank: Ints


@dataclass(frozen=True)
class Ratings:
    """Two readings of the same votes, in log-odds.

    `measured` assumes next to nothing about the systems, so intervals and decisions rest on it.
    `expected` borrows between them, which orders them better while votes are few.
    """

    pool: Pool
    teams: Floats
    likelihood: Likelihood

    @cached_property
    def together(self) -> Mask:
        """Whether a chain of votes links two competitors."""
        linked = self.likelihood.met | np.eye(self.teams.shape[1], dtype=bool)
        while ((wider := linked @ linked) != linked).any():
            linked = wider
        return linked

    @cached_property
    def measured(self) -> Gaussian:
        outcome = self._play(self.likelihood.estimate)
        mean, covariance = _carried(outcome, self.likelihood.covariance)
        return Gaussian(mean, covariance + outcome.luck)

    @cached_property
    def expected(self) -> Gaussian:
        return _carried(*self._borrowing)

    def to_plan_with(self) -> Gaussian:
        """As `expected`, but only as sure as votes make it, so they go on testing the signals."""
        prior = prior_variances(self.teams.shape[1], USUAL_SPREAD)
        covariance = np.linalg.inv(self.likelihood.precision + np.diag(1 / prior))
        return _carried(self._borrowing[0], covariance)

    @cached_property
    def table(self) -> Table:
        plain = self._centring(np.ones(len(self.together)))
        # Against the well-known part of the field, so a newcomer widens only its own interval.
        field = self._centring(np.clip(self.likelihood.votes, 1.0, WELL_KNOWN))
        error = np.sqrt(np.maximum((field @ self.measured.covariance @ field.T).diagonal(), 0))
        measured = field @ self.measured.mean
        rating = measured + np.clip(
            field @ self.expected.mean - measured, -LEASH * error, LEASH * error
        )
        origin = CENTRE + ELO * (plain @ rating - rating)
        steered = np.minimum(self.likelihood.chosen / (2 * WELL_KNOWN), 1)
        margin = Z95 * error * (1 + STEERING * steered)
        gap, variance = self.measured.gaps()
        beaten = self.together & (gap < -Z95 * np.sqrt(variance))
        return Table(
            origin + ELO * rating,
            origin + ELO * (measured - margin),
            origin + ELO * (measured + margin),
            _ranks(rating, beaten, self.together),
        )

    def worth_of_a_vote(self) -> Floats:
        """The precision that one vote on two systems' texts adds to the gap between them."""
        # Where most outputs are the same, a vote only has to settle the rest.
        differing = np.maximum(self.pool.sample.differing, 0.05)
        any_texts = self.pool.sample.differing > 0
        return np.asarray(
            0.25 / self.likelihood.dispersion / np.where(any_texts, differing, 1) ** 2
        )

    @cached_property
    def _borrowing(self) -> tuple[Outcome, Floats]:
        parameters, covariance = shrink(self.likelihood, self.pool.sample, self.teams)
        return self._play(parameters), covariance

    def _play(self, parameters: Floats) -> Outcome:
        return play(self.pool.sample, self.teams, self.together, parameters)

    def _centring(self, weight: Floats) -> Floats:
        shares = self.together * weight
        return np.asarray(np.eye(len(weight)) - shares / shares.sum(1, keepdims=True))


def rate(pool: Pool, votes: Votes, plays_for: Ints | None = None) -> Ratings:
    """Rate each system, or else the competitors (models, say) that the systems play for."""
    if plays_for is None:
        plays_for = np.arange(pool.systems)
    teams = np.eye(plays_for.max() + 1, dtype=np.float32)[plays_for]
    return Ratings(pool, teams, fit(pool, votes, teams))


def gap_variances(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    return np.asarray(own[:, None] + own - 2 * covariance)


def _carried(outcome: Outcome, covariance: Floats) -> Gaussian:
    return Gaussian(outcome.strength, outcome.slopes @ covariance @ outcome.slopes.T)


def _ranks(rating: Floats, beaten: Mask, together: Mask) -> Ints:
    """One more than the number that are clearly better, and never better than a higher rating's."""
    rank = 1 + beaten.sum(1)
    return np.asarray(np.where(together & (rating >= rating[:, None]), rank, 1).max(1))
