"""What is believed about the systems before any vote.

Nobody knows how far apart the systems are, or whether the opinion of a judge or of the signals is
right. So there is a prior for each combination, and the votes decide how much each is believed.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats
from transjury_scoring.ratings.pool import Pool
from transjury_scoring.ratings.signals import SIGNALS

# The standard deviation of the systems' strengths, in log-odds, and the chance of each.
SPREADS = {0.2: 0.65, 0.4: 0.25, 0.8: 0.07, 1.6: 0.03}
# The correlation between a system's strengths on two types.
ACROSS_TYPES = 0.5
# The standard deviation of the weight that a signal or a judge's score has on one text.
SIGNAL_SD = 0.2

# The odds that no opinion is right, that the signals' is, and that some judge's is.
NO_OPINION = 1.0
SIGNALS_ARE_RIGHT = 1.0
JUDGE_IS_RIGHT = 4.0
# If an opinion is right, a system's strength is about this many times its mean result.
SIGNAL_SLOPES = {"chrf": 0.5, "faults": -0.5, "length": 0.5, "untranslated": -0.5}
JUDGE_SLOPE = 1.5
# That slope is known to within this share of itself.
SLOPE_ERROR = 0.4
# Around a right opinion, the strengths keep this share of their spread.
LEFT_BY_SIGNALS = 0.8
LEFT_BY_JUDGE = 0.4


class Prior(NamedTuple):
    """A normal belief about the parameters."""

    mean: Floats
    covariance: Floats
    chance: float
    spread: float

    @property
    def has_opinion(self) -> bool:
        return bool(self.mean.any())


class _Opinion(NamedTuple):
    """What some automatic score says of each strength, and the share of the spread it leaves."""

    strengths: Floats
    left: Floats
    chance: float


def priors(pool: Pool) -> list[Prior]:
    """Return a prior for each spread and each opinion."""
    of_types = ACROSS_TYPES + (1 - ACROSS_TYPES) * np.eye(pool.types)
    # The prompts of one model rise and fall together, besides differing as any systems do.
    same_model = pool.model[:, None] == pool.model
    of_systems = np.eye(pool.systems) + same_model * (same_model.sum(1) > 1)
    shape = np.kron(of_types, of_systems)
    found = []
    for opinion in _opinions(pool):
        left = shape * np.outer(opinion.left, opinion.left)
        of_slope = SLOPE_ERROR**2 * np.outer(opinion.strengths, opinion.strengths)
        for spread, chance in SPREADS.items():
            covariance = spread**2 * left + of_slope
            of_strengths = Prior(opinion.strengths, covariance, chance * opinion.chance, spread)
            found.append(_with_signals(pool, of_strengths))
    return found


def wide_prior(pool: Pool, spread: float) -> Prior:
    """Return a prior that takes all strengths to be independent."""
    strengths = pool.types * pool.systems
    of_strengths = Prior(np.zeros(strengths), spread**2 * np.eye(strengths), 1.0, spread)
    return _with_signals(pool, of_strengths)


def _opinions(pool: Pool) -> list[_Opinion]:
    """Return no opinion, the opinion of the signals, and that of each judge."""
    results = np.concatenate([sample.usual_signals for sample in pool.samples])
    # Counting a tie with itself makes a system's result mean the same in a field of any size.
    results *= (pool.systems - 1) / pool.systems
    ones = np.ones(len(results))
    opinions = [_Opinion(np.zeros(len(results)), ones, NO_OPINION)]

    slopes = [SIGNAL_SLOPES.get(name, 0.0) for name in SIGNALS]
    by_signals = results[:, : len(SIGNALS)] @ slopes
    if by_signals.any():
        opinions.append(_Opinion(by_signals, LEFT_BY_SIGNALS * ones, SIGNALS_ARE_RIGHT))

    for judge, judged in enumerate(pool.judged):
        by_judge = JUDGE_SLOPE * results[:, len(SIGNALS) + judge]
        # A judge says nothing about a system that it has not scored.
        left = np.tile(1 - (1 - LEFT_BY_JUDGE) * judged, pool.types)
        if by_judge.any():
            opinions.append(_Opinion(by_judge, left, JUDGE_IS_RIGHT / len(pool.judged)))
    return opinions


def _with_signals(pool: Pool, prior: Prior) -> Prior:
    """Extend a belief about the strengths with the signals' weights, which start at zero."""
    strengths = len(prior.mean)
    signals = pool.signals.shape[2]
    covariance = SIGNAL_SD**2 * np.eye(strengths + signals)
    covariance[:strengths, :strengths] = prior.covariance
    mean = np.concatenate([prior.mean, np.zeros(signals)])
    return prior._replace(mean=mean, covariance=covariance)
