"""Whether the votes justify shipping the leader. Safe to ask after every vote."""

import math
from bisect import bisect_left
from functools import cached_property

import numpy as np

from transjury_scoring.ratings.pool import Floats, Ints, Mask
from transjury_scoring.ratings.rating import ELO, Ratings

# By Ville's inequality, the odds for a false claim ever reach 20 in at most one history in 20.
ODDS = 20.0
MARGIN = 20 / ELO  # a rival preferred 53 times in 100 is no reason to wait
# Valid for any values; quickest for gaps near these, a close race and a rout.
TYPICAL_GAPS = np.array([0.35, 2.5])
_DRAWS = 2_000
_FORECASTS = 200
_MORE_VOTES = [round(n * 10**power) for power in range(1, 5) for n in (1, 1.5, 2, 3, 4, 5, 7)]
_erfc = np.vectorize(math.erfc, otypes=[float])


class Decision:
    """Ship when the leader beats some rival and no contender can be better by over `MARGIN`.

    Contenders are the rivals that could be shipped. There must be one, and one other rival.
    """

    def __init__(self, ratings: Ratings, contenders: Mask, rivals: Mask) -> None:
        self._ratings, self._contenders, self._rivals = ratings, contenders, rivals
        among = np.flatnonzero(contenders).tolist()
        in_group, rating = ratings.together @ ratings.likelihood.votes, ratings.table.rating
        self.leader: int = max(among, key=lambda system: (in_group[system], rating[system]))
        gaps, variances = ratings.measured.gaps()
        self._variances = np.where(ratings.together, variances, np.inf)
        gap, variance = gaps[self.leader], self._variances[self.leader]
        self.ship = bool(self._settled(gap, variance, np.array(self.leader)))
        beaten = _log_odds(gap, variance) >= np.log(ODDS)
        # The contenders that have not been shown to be worse than the leader.
        self.level: list[int] = [s for s in among if s != self.leader and not beaten[s]]

    @cached_property
    def chance_best(self) -> float:
        return float((self._plausible[1] == self.leader).mean())

    @cached_property
    def votes_needed(self) -> int | None:
        """The fewest further votes that would settle half of the plausible truths, if any would."""
        if self.ship:
            return None
        draws, best = self._plausible[0][:_FORECASTS], self._plausible[1][:_FORECASTS]
        gap = draws[np.arange(len(best)), best, None] - draws
        worth = self._ratings.worth_of_a_vote()[best] / (self._rivals.sum() - 1)

        def settles(more: int) -> bool:
            variance = 1 / (1 / self._variances[best] + more * worth)
            return bool(self._settled(gap, variance, best).mean() >= 0.5)

        first = bisect_left(_MORE_VOTES, True, key=settles)
        return _MORE_VOTES[first] if first < len(_MORE_VOTES) else None

    @cached_property
    def _plausible(self) -> tuple[Floats, Ints]:
        """Draws of the true strengths, and the best contender in each."""
        mean, covariance = self._ratings.expected
        values, vectors = np.linalg.eigh(covariance)
        noise = np.random.default_rng(0).standard_normal((_DRAWS, len(values)))
        # The floor makes systems with the same outputs share their chance.
        draws = mean + (noise * np.sqrt(np.maximum(values, 1e-6))) @ vectors.T
        return draws, np.where(self._contenders, draws, -np.inf).argmax(1)

    def _settled(self, gap: Floats, variance: Floats, leader: Ints) -> Mask:
        """The last axis of `gap` and `variance` is the leader's opponent."""
        others = np.arange(len(self._rivals)) != leader[..., None]
        # Any of the pairs might have looked different by luck, so each has to clear a higher bar.
        bar = np.log(ODDS * math.comb(int(self._rivals.sum()), 2))
        beaten = others & self._rivals & (_log_odds(gap, variance) >= bar)
        in_doubt = others & self._contenders & (_log_odds(gap + MARGIN, variance) < np.log(ODDS))
        return np.asarray(beaten.any(-1) & ~in_doubt.any(-1))


def _log_odds(gap: Floats, variance: Floats) -> Floats:
    """The log Bayes factor for a positive, half-normal gap against a gap of zero."""
    gap, variance = np.maximum(gap, 0)[..., None], variance[..., None]
    kept = TYPICAL_GAPS**2 / (TYPICAL_GAPS**2 + variance)
    z = gap * np.sqrt(kept / variance)
    odds = (z**2 + np.log1p(-kept)) / 2 + np.log(_erfc(-z / math.sqrt(2)))
    return np.asarray(np.logaddexp.reduce(odds, -1) - math.log(len(TYPICAL_GAPS)))
