"""Whether the votes justify shipping the leader. Safe to ask after every vote."""

import math
from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.pool import Floats, Ints, Mask
from transjury_scoring.ratings.rating import ELO, Ratings

# By Ville's inequality, the odds for a false claim ever reach 20 in at most one history in 20.
ODDS = 20.0
MARGIN = 20 / ELO  # a rival preferred 53 times in 100 is no reason to wait
TYPICAL_GAP = 0.5  # the rule is valid for any value, and quickest for gaps near this one
_DRAWS = 2_000
_MORE_VOTES = np.unique([float(f"{n:.2g}") for n in np.geomspace(10, 100_000, 61)])
_erfc = np.vectorize(math.erfc, otypes=[float])


class Decision(NamedTuple):
    leader: int
    ship: bool
    chance_best: float
    level: list[int]  # contenders not shown to be worse than the leader
    votes_needed: int | None  # None if shipping, or if no likely number of votes would settle it


def decide(ratings: Ratings, contenders: Mask, rivals: Mask) -> Decision:
    """Ship when the leader beats some rival and no contender can be better by over `MARGIN`.

    Contenders are the rivals that could be shipped. There must be one, and one other rival.
    """
    votes, among = ratings.likelihood.votes, np.flatnonzero(contenders)
    largest = ratings.together @ votes
    leader = int(max(among, key=lambda system: (largest[system], ratings.table.rating[system])))
    gaps, variances = ratings.measured.gaps()
    variances = np.where(ratings.together, variances, np.inf)
    gap, variance = gaps[leader], variances[leader]
    ship = bool(_settled(gap, variance, np.array(leader), contenders, rivals))
    level = [int(s) for s in among if s != leader and _log_odds(gap[s], variance[s]) < np.log(ODDS)]

    values, vectors = np.linalg.eigh(ratings.expected.covariance)
    noise = np.random.default_rng(0).standard_normal((_DRAWS, len(values)))
    draws = ratings.expected.mean + (noise * np.sqrt(np.maximum(values, 1e-12))) @ vectors.T
    best = among[draws[:, among].argmax(1)]
    needed = None
    if not ship:
        worth = ratings.worth_of_a_vote() / (rivals.sum() - 1)
        needed = _votes_needed(draws[:100], best[:100], variances, worth, contenders, rivals)
    return Decision(leader, ship, float((best == leader).mean()), level, needed)


def _settled(gap: Floats, variance: Floats, leader: Ints, contenders: Mask, rivals: Mask) -> Mask:
    """The last axis of `gap` and `variance` is the leader's opponent."""
    others = np.arange(len(rivals)) != leader[..., None]
    # Any of the pairs might have looked different by luck, so each has to clear a higher bar.
    bar = np.log(ODDS * math.comb(int(rivals.sum()), 2))
    beats_one = (others & rivals & (_log_odds(gap, variance) >= bar)).any(-1)
    in_doubt = others & contenders & (_log_odds(gap + MARGIN, variance) < np.log(ODDS))
    return np.asarray(beats_one & ~in_doubt.any(-1))


def _log_odds(gap: Floats, variance: Floats) -> Floats:
    """The log Bayes factor for a positive, half-normal gap against a gap of zero."""
    kept = TYPICAL_GAP**2 / (TYPICAL_GAP**2 + variance)
    z = gap * np.sqrt(kept / variance)
    positive = np.log(_erfc(-np.maximum(z, 0) / math.sqrt(2)))
    return np.asarray((np.maximum(z, 0) ** 2 + np.log1p(-kept)) / 2 + positive)


def _votes_needed(
    draws: Floats, best: Ints, variances: Floats, worth: Floats, contenders: Mask, rivals: Mask
) -> int | None:
    """The fewest further votes that would settle half of the plausible truths."""
    gap = draws[np.arange(len(best)), best, None] - draws
    for more in _MORE_VOTES:
        variance = 1 / (1 / variances[best] + more * worth[best])
        if _settled(gap, variance, best, contenders, rivals).mean() >= 0.5:
            return int(more)
    return None
