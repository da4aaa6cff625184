"""How many more votes a question will take, and whether the items can supply them."""

from typing import Literal, NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, Mask, root_of
from transjury_scoring.ratings.choice import ENOUGH_VOTES
from transjury_scoring.ratings.decision import TOLERATED_LOSS, Decision
from transjury_scoring.ratings.free_pairs import FreePairs
from transjury_scoring.ratings.model import chained
from transjury_scoring.ratings.weights import SAME_ITEM

_FUTURES = 100
_DRAWS = 100  # For each future's expected loss.
_MOST_SYSTEMS = 12  # Only the likeliest winners are followed.
_LUCKY_SHARE = 0.25
_STEPS = (
    *(10, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 600, 800),
    *(1_000, 1_500, 2_000, 3_000),
)

# A team puts several votes on each pair, so pairs that are too few for one voter may do for it.
Shortage = Literal["for_a_link", "for_a_team", "for_one_voter"]


class VotesNeeded(NamedTuple):
    """The further votes that settle half of the plausible futures, and the luckiest quarter."""

    usually: int
    with_luck: int


def votes_needed(decision: Decision) -> VotesNeeded:
    """Simulate further votes on the question, and return how many it takes."""
    at_least = max(decision.votes_short, int(decision.unlinked.sum()))
    futures = _Futures(decision)
    settled = np.zeros(_FUTURES, bool)
    cast = 0
    with_luck = _STEPS[-1]
    for step in _STEPS:
        share_before = settled.mean()
        futures.add_votes(step - cast)
        if step >= at_least:
            settled |= futures.are_settled()
        share = settled.mean()
        if share_before < _LUCKY_SHARE <= share:
            # The whole step would overstate it, and the user would be sent for more entries.
            with_luck = round(np.interp(_LUCKY_SHARE, (share_before, share), (cast, step)))
        cast = step
        if share >= 0.5:
            break
    return VotesNeeded(cast, max(with_luck, at_least))


def shortage(decision: Decision, needed: int, votable: Mask) -> Shortage | None:
    """Say what the pairs are too few for, or None if they can give the needed votes.

    `votable[item, system]` says which texts may be shown to voters.
    """
    ratings = decision.ratings
    rivals = decision.level_with(decision.choice)
    rivals[decision.rival] = True

    free = FreePairs(ratings.pool, votable, ratings.model.votes)
    can_meet = free.fresh[:, :, ratings.has_item].any(2) | ratings.linked
    if (decision.unlinked & ~chained(can_meet)[decision.choice]).any():
        return "for_a_link"
    if round(_worth_left(decision, rivals, free)) < needed:
        return "for_a_team"

    fresh = free.fresh[decision.choice, rivals].sum(0) @ ratings.pool.stands_for
    return "for_one_voter" if fresh < decision.votes_short else None


def _worth_left(decision: Decision, rivals: Mask, free: FreePairs) -> float:
    """Return the worth of all the votes that can still compare the choice with its rivals.

    Votes are useful in the mix of types that the question has. A thousand terms do not make up
    for a lack of paragraphs.
    """
    ratings = decision.ratings
    pool, model = ratings.pool, ratings.model
    at_stake = ratings.differing[:, decision.choice, rivals].sum(1)
    if not at_stake.any():
        return 0
    shares = at_stake / at_stake.sum()

    asked = np.minimum(free.times_asked[decision.choice, rivals], ENOUGH_VOTES)
    left_by_pair = _worth_on_one_pair(ENOUGH_VOTES) - _worth_on_one_pair(asked)
    left_by_item = (left_by_pair * free.possible[decision.choice, rivals]).sum(0)
    left_by_type = np.bincount(pool.type, left_by_item * pool.stands_for, pool.types)

    voted_types = pool.type[model.votes.item[decision.has_vote]]
    cast_by_type = np.bincount(voted_types, model.weight[decision.has_vote], pool.types)
    return _worth(shares, cast_by_type + left_by_type) - _worth(shares, cast_by_type)


def _worth_on_one_pair(votes: Ints | int) -> Floats:
    """Return the number of votes on separate items that so many votes on one pair are worth."""
    return np.asarray(votes / (1 + SAME_ITEM * (votes - 1)))


def _worth(shares: Floats, votes_by_type: Floats | Ints) -> float:
    """Return the number of well-mixed votes that these are worth. The prior adds a few."""
    return float(1 / (shares**2 / (votes_by_type + 5)).sum())


class _Futures:
    """Simulated beliefs about what the contenders are worth. The first axis is the future."""

    def __init__(self, decision: Decision) -> None:
        # A small chance of huge gaps widens the whole posterior, and would promise an easy answer.
        mean, covariance = decision.ratings.strengths(decision.ratings.model.parameters.typical)
        worth = np.where(decision.contenders, mean + decision.bonus, -np.inf)
        count = min(int(decision.contenders.sum()), _MOST_SYSTEMS)
        followed = np.argsort(-worth, kind="stable")[:count]
        pairs = np.ix_(followed, followed)

        self._noise = decision.ratings.vote_noise[pairs]
        self._bonus = decision.bonus[followed]
        self._required = decision.required[pairs]
        self._rng = np.random.default_rng(0)
        errors = self._rng.standard_normal((_DRAWS // 2, count))
        self._errors = (np.concatenate([errors, -errors]) / errors.std(0)).T
        self._mean = np.tile(worth[followed], (_FUTURES, 1))
        self._covariance = np.tile(covariance[pairs], (_FUTURES, 1, 1))
        self._draws = self._draw()

    def are_settled(self) -> Mask:
        """Say, for each future, whether its leader could be shipped."""
        leader = self._mean.argmax(1)
        of_leader = self._draws[np.arange(_FUTURES), leader]
        leads_of_rivals = self._draws - of_leader[:, None]
        expected_loss = leads_of_rivals.max(1).mean(1)

        leads_by_bonus = self._bonus - self._bonus[leader, None]
        chances_ahead = (leads_of_rivals < leads_by_bonus[:, :, None]).mean(2)
        is_shown = (chances_ahead >= self._required[leader]).all(1)
        return np.asarray(is_shown & (expected_loss < TOLERATED_LOSS))

    def add_votes(self, count: float) -> None:
        """Let the systems of each future meet, in proportion to their chances of winning."""
        identity = np.eye(len(self._bonus))
        is_best = self._draws == self._draws.max(1, keepdims=True)
        wins = is_best.sum(2) + 1.0
        meetings = wins[:, :, None] * wins[:, None] * (1 - identity)
        meetings *= 2 * count / meetings.sum((1, 2), keepdims=True)  # Each pair is there twice.
        of_gaps = meetings / self._noise
        precision = identity * of_gaps.sum(2, keepdims=True) - of_gaps

        covariance = np.linalg.solve(identity + self._covariance @ precision, self._covariance)
        # A belief moves by as much as its doubt shrinks.
        luck = self._rng.standard_normal((*self._mean.shape, 1))
        self._mean = self._mean + (root_of(self._covariance - covariance) @ luck)[:, :, 0]
        self._covariance = covariance
        self._draws = self._draw()

    def _draw(self) -> Floats:
        """[future, system, draw]: what the systems may really be worth."""
        # The draws come last, because numpy is slow along a short last axis.
        errors = root_of(self._covariance) @ self._errors
        return np.asarray(self._mean[:, :, None] + errors)
