"""From votes to one posterior of the systems' strengths."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, Mask, logistic
from transjury_scoring.ratings.design import describe
from transjury_scoring.ratings.pool import Pool, Votes
from transjury_scoring.ratings.posterior import Mixture, Normal, fit
from transjury_scoring.ratings.priors import priors, wide_prior
from transjury_scoring.ratings.strengths import strengths
from transjury_scoring.ratings.voters import Conduct, trust_in_voters
from transjury_scoring.ratings.weights import Overlaps, fair_weights, untied_shares

# The likelihood is summed up near the best fit under a prior with this spread, in log-odds.
WIDE_SPREAD = 0.8


class RatingModel:
    """The votes, fitted. `conduct` lists what else is known about each voter, by number."""

    def __init__(self, pool: Pool, votes: Votes, conduct: Sequence[Conduct] = ()) -> None:
        self.pool = pool
        self.votes = votes
        rows, self.sides = describe(pool, votes)
        start = wide_prior(pool, WIDE_SPREAD)

        # From 0 to 1, for each voter.
        self.trust = trust_in_voters(rows, votes, conduct, start.covariance.diagonal())
        fair = fair_weights(pool, votes, self.trust[votes.voter])
        self.untied = untied_shares(pool, votes, fair)
        untied = self.untied[pool.type[votes.item], votes.a, votes.b]

        # A first fit shows how alike the votes of one voter, or on one document, are.
        overlaps = Overlaps(pool, votes, fair)
        estimate, _ = fit(rows, votes.score, overlaps.discounted() / untied, start)
        residual = votes.score - logistic(rows @ estimate.astype(np.float32))
        # How many independent votes each vote is worth.
        self.weight = overlaps.discounted(residual)
        _, likelihood = fit(rows, votes.score, self.weight / untied, start)
        self.parameters = Mixture(likelihood, priors(pool))


class Ratings:
    """A model's view of some types, or of all. Tables, decisions and pairs all come from it."""

    def __init__(self, model: RatingModel, types: Sequence[int] | None = None) -> None:
        self.model = model
        self.pool = model.pool
        included = np.ones(self.pool.types, bool)
        if types is not None:
            included = np.isin(np.arange(self.pool.types), types)
        shares = self.pool.type_shares * included
        if not shares.any():
            shares = included.astype(float)
        self.type_shares = shares / shares.sum()
        # Which items, and which of the model's votes, belong to these types.
        self.has_item: Mask = included[self.pool.type]
        self.has_vote: Mask = self.has_item[model.votes.item]

    @cached_property
    def posterior(self) -> Normal:
        """The systems' strengths, in log-odds."""
        return self.strengths(self.model.parameters.whole)

    def strengths(self, parameters: Normal) -> Normal:
        """Return the strengths on these types that follow from a belief about the parameters."""
        return strengths(self.pool, parameters, self.type_shares)

    @cached_property
    def sides(self) -> Floats:
        """[vote, system]: 1 for the authors of text `a`, and -1 for the authors of text `b`."""
        return self.model.sides[self.has_vote]

    @cached_property
    def votes_by_system(self) -> Ints:
        return np.asarray(np.abs(self.sides).sum(0), int)

    @cached_property
    def linked(self) -> Mask:
        return linked_by(self.sides)

    @cached_property
    def differing(self) -> Floats:
        """[type, system, system]: the share of the benchmark that votes on the two can decide."""
        by_type = np.array([sample.differing for sample in self.pool.samples])
        return np.asarray(by_type * self.type_shares[:, None, None])

    @cached_property
    def answered(self) -> Floats:
        """The share of the benchmark that each system did not fail on."""
        failed = np.array([sample.share @ (1 - sample.answered) for sample in self.pool.samples])
        return np.asarray(1 - self.type_shares @ failed)

    @cached_property
    def vote_noise(self) -> Floats:
        """[system, system]: the variance with which one vote measures the gap between the two."""
        untied = np.tensordot(self.type_shares, self.model.untied, 1)
        # Where most texts are the same, a vote only has to measure the rest.
        return np.asarray(4 * untied * np.maximum(self.differing.sum(0), 0.05) ** 2)


def linked_by(sides: Floats) -> Mask:
    """Return, for each two systems, whether a chain of these votes links them."""
    involved = np.abs(sides)
    return chained(involved.T @ involved > 0)


def chained(meets: Mask) -> Mask:
    """Return, for each two systems, whether a chain of systems that meet links them."""
    linked = meets | np.eye(len(meets), dtype=bool)
    while True:
        steps = linked.astype(np.float32)
        wider = steps @ steps > 0
        if (wider == linked).all():
            return np.asarray(linked)
        linked = wider
