"""How many more votes a question will take, and whether the items can supply them."""

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, Mask, gap_variances
from transjury_scoring.ratings.decision import TOLERATED_LOSS, Decision
from transjury_scoring.ratings.free_pairs import FreePairs

_FUTURES = 100
_DRAWS = 100  # For each future's expected loss.
_MOST_SYSTEMS = 12  # Only the likeliest winners are followed.
# Real votes come in batches and are less well aimed than the simulated ones.
_WORTH_OF_A_VOTE = 0.7
_WORTH_OF_A_PAIR = 2  # Three people can vote on one pair, and that is worth two votes.
_STEPS = (10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1_000, 1_500, 2_000, 3_000)


def votes_needed(decision: Decision) -> int:
    """Return the number of further votes that settles half of the plausible futures."""
    at_least = max(decision.votes_short, int(decision.unlinked.sum()))
    futures = _Futures(decision)
    settled = np.zeros(_FUTURES, bool)
    cast = 0
    for step in _STEPS:
        futures.add_votes(_WORTH_OF_A_VOTE * (step - cast))
        cast = step
        if cast >= at_least:
            settled |= futures.are_settled()
        if settled.mean() >= 0.5:
            break
    return cast


def lacks_items(decision: Decision, needed: int, votable: Mask) -> bool:
    """Say whether the pairs that nobody has voted on are too few to give the needed votes.

    Votes are useful in the mix of types that the question has. A thousand terms do not make up
    for a lack of paragraphs. `votable[item, system]` says which texts may be shown to voters.
    """
    ratings = decision.ratings
    pool, model = ratings.pool, ratings.model
    rivals = decision.level_with(decision.choice)
    rivals[decision.rival] = True

    free = FreePairs(pool, votable, model.votes)
    fresh = _WORTH_OF_A_PAIR * free.fresh[decision.choice, rivals].sum(0) * pool.stands_for
    fresh_by_type = np.bincount(pool.type, fresh, pool.types)
    voted_types = pool.type[model.votes.item[decision.has_vote]]
    cast_by_type = np.bincount(voted_types, minlength=pool.types)

    at_stake = ratings.differing[:, decision.choice, rivals].sum(1)
    if not at_stake.any():
        return True
    shares = at_stake / at_stake.sum()
    left = _worth(shares, cast_by_type + fresh_by_type) - _worth(shares, cast_by_type)
    return round(left) < needed


def _worth(shares: Floats, votes_by_type: Floats | Ints) -> float:
    """Return the number of well-mixed votes that these are worth. The prior adds a few."""
    return float(1 / (shares**2 / (votes_by_type + 5)).sum())


class _Futures:
    """Simulated beliefs about the contenders, with an independent error for each system."""

    def __init__(self, decision: Decision) -> None:
        posterior = decision.ratings.posterior
        worth = np.where(decision.contenders, posterior.mean + decision.bonus, -np.inf)
        count = min(int(decision.contenders.sum()), _MOST_SYSTEMS)
        followed = np.argsort(-worth, kind="stable")[:count]

        # The leader takes half of the smallest variance of its gaps, and each rival the rest.
        of_gaps = gap_variances(posterior.covariance)[followed[0], followed] + 1e-9
        variance = of_gaps - of_gaps[1:].min() / 2
        variance[0] = of_gaps[1:].min() / 2

        self._noise = decision.ratings.vote_noise[followed[0], followed[1:]].mean()
        self._bonus = decision.bonus[followed]
        self._required = decision.required[np.ix_(followed, followed)]
        self._rng = np.random.default_rng(0)
        errors = self._rng.standard_normal((_DRAWS // 2, 1, count))
        self._errors = np.concatenate([errors, -errors]) / errors.std(0)
        self._mean = np.tile(worth[followed], (_FUTURES, 1))
        self._variance = np.tile(variance, (_FUTURES, 1))

    def are_settled(self) -> Mask:
        """Say, for each future, whether its leader could be shipped."""
        leads = self._leads_of_rivals()
        leader = self._mean.argmax(1)
        expected_loss = leads.max(2).mean(0)
        chances_ahead = (leads - self._bonus + self._bonus[leader, None] < 0).mean(0)
        is_shown = (chances_ahead >= self._required[leader]).all(1)
        return np.asarray(is_shown & (expected_loss < TOLERATED_LOSS))

    def add_votes(self, count: float) -> None:
        """Let each future's leader meet its rivals, in proportion to the threat that they are."""
        threat = np.maximum(self._leads_of_rivals(), 0).mean(0) + 1e-12
        share = threat / threat.sum(1, keepdims=True)
        share[np.arange(_FUTURES), self._mean.argmax(1)] = 1
        # A gap holds two systems' errors, so each gains twice the precision that the gap does.
        variance = 1 / (1 / self._variance + 2 * count * share / self._noise)
        movement = np.sqrt(np.maximum(self._variance - variance, 0))
        self._mean = self._mean + movement * self._rng.standard_normal(movement.shape)
        self._variance = variance

    def _leads_of_rivals(self) -> Floats:
        """[draw, future, system]: how far the system is ahead of the future's leader."""
        draws = self._mean + self._errors * np.sqrt(self._variance)
        of_leader = draws[:, np.arange(_FUTURES), self._mean.argmax(1)]
        return np.asarray(draws - of_leader[:, :, None])
