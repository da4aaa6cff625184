"""How far each voter is trusted.

A voter is either careful or clicks at random. Three things tell the two apart: the answers to
check pairs, the speed of the answers, and agreement with the other voters.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, logistic
from transjury_scoring.ratings.pool import VOTE_VARIANCE, Votes
from transjury_scoring.ratings.weights import effective_weights, say

CAREFUL = 0.9  # The share of voters who are careful.
# The chance of each event for a careful voter, and for a careless one.
PASSES_CHECK = (0.95, 0.4)
IS_HASTY = (0.1, 0.7)
# A quick reader is quick on every pair, so speed says no more than this many separate answers.
# Five passed checks, which come with about 55 votes, then make up for it.
MOST_TIMED = 3
# Careful people follow the others' preferences more or less strongly, with this deviation.
TASTE_SD = 0.3
# Each voter is compared with the voters outside their own fold.
FOLDS = 8
MOST_ROUNDS = 4
LEAST_TRUST = 0.01


class Conduct(NamedTuple):
    """What is known about a voter besides their votes."""

    checks_passed: int = 0
    checks_failed: int = 0
    timed: int = 0  # Answers whose time is known.
    hasty: int = 0  # Those among them that came too soon for the texts to have been read.


def trust_in_voters(
    rows: Floats, votes: Votes, conduct: Sequence[Conduct], prior_variances: Floats
) -> Floats:
    """Return a number from 0 to 1 for each voter. It is 1 unless they are probably careless."""
    voters = max(len(conduct), int(votes.voter.max(initial=-1)) + 1)
    log_odds = np.full(voters, np.log(CAREFUL / (1 - CAREFUL)))
    for voter, known in enumerate(conduct):
        log_odds[voter] += _evidence_of_conduct(known)
    trust = _trust(log_odds)
    if voters == 1:
        return trust
    # Careless voters hide each other. Each round compares everyone with those still trusted.
    for _ in range(MOST_ROUNDS):
        previous = trust
        trust = _trust(log_odds + _evidence_of_agreement(rows, votes, previous, prior_variances))
        if np.abs(trust - previous).max(initial=0) < 0.05:
            break
    return trust


def _trust(log_odds: Floats) -> Floats:
    # A slight doubt must cost nothing. Otherwise dissent is muted and the verdict is too sure.
    return np.clip(2 * logistic(log_odds), LEAST_TRUST, 1)


def _evidence_of_conduct(conduct: Conduct) -> float:
    """Return the log of how much likelier this conduct is for a careful voter."""
    checks = _evidence(PASSES_CHECK, conduct.checks_passed, conduct.checks_failed)
    speed = _evidence(IS_HASTY, conduct.hasty, conduct.timed - conduct.hasty)
    speed *= MOST_TIMED / max(conduct.timed, MOST_TIMED)
    # Being slow does not show care, so speed can only count against a voter.
    return checks + min(speed, 0)


def _evidence(chances: tuple[float, float], happened: int, did_not: int) -> float:
    careful, careless = chances
    if_so = np.log(careful / careless)
    if_not = np.log((1 - careful) / (1 - careless))
    return float(happened * if_so + did_not * if_not)


def _evidence_of_agreement(
    rows: Floats, votes: Votes, trust: Floats, prior_variances: Floats
) -> Floats:
    """Return, for each voter, the log of how much likelier their votes are if they are careful.

    A linear fit to the other voters predicts each vote. The slope of a voter's votes on these
    predictions is near 1 if they are careful, and near 0 if they click at random.
    """
    lead = votes.score - 0.5
    cast = np.bincount(votes.voter, minlength=len(trust))
    fold = _folds(cast)[votes.voter]
    # As in the ratings, a busy voter's say levels off.
    weight = effective_weights(say(votes), trust[votes.voter]) / VOTE_VARIANCE
    members = [fold == number for number in sorted(set(fold.tolist()))]
    precisions = [_weighted_square(rows[mine], weight[mine]) for mine in members]
    # A share of wins changes a quarter as fast as its log-odds.
    all_precision = sum(precisions) + np.diag(16 / prior_variances)
    pull = (weight * lead).astype(np.float32)
    all_moment = pull @ rows

    evidence = np.zeros(len(trust))
    for mine, precision in zip(members, precisions, strict=True):
        covariance = np.linalg.inv(all_precision - precision)
        estimate = covariance @ (all_moment - pull[mine] @ rows[mine])
        voters, slopes = _compare(rows[mine], lead[mine], votes.voter[mine], estimate, covariance)
        evidence[voters] = slopes
    return evidence


def _folds(cast: Ints) -> Ints:
    """Deal the voters into folds, so that the busiest ones are in different folds."""
    place = np.argsort(np.argsort(-cast, kind="stable"))
    return place % FOLDS


def _weighted_square(rows: Floats, weight: Floats) -> Floats:
    scaled = rows * np.sqrt(weight, dtype=np.float32)[:, None]
    return np.asarray(scaled.T @ scaled, float)


def _compare(
    rows: Floats, lead: Floats, voter: Ints, estimate: Floats, covariance: Floats
) -> tuple[Ints, Floats]:
    """Return these votes' voters, and the evidence that each one follows the others' estimate."""
    order = np.argsort(voter, kind="stable")
    rows, lead = rows[order], lead[order]
    voters, starts = np.unique(voter[order], return_index=True)

    predicted = rows @ estimate.astype(np.float32)
    size = np.add.reduceat(predicted**2, starts) + 1e-9
    slope = np.add.reduceat(predicted * lead, starts) / size
    direction = np.add.reduceat(rows * predicted[:, None], starts) / size[:, None]

    noise = VOTE_VARIANCE / size
    others_error = ((direction @ covariance) * direction).sum(1)
    if_careful = _log_density(slope - 1, noise + others_error + TASTE_SD**2)
    if_careless = _log_density(slope, noise)
    return voters, if_careful - if_careless


def _log_density(distance: Floats, variance: Floats) -> Floats:
    return np.asarray(-(distance**2 / variance + np.log(variance)) / 2)
