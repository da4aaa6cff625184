"""How much each person's votes count in the ratings."""

from typing import NamedTuple

import numpy as np

from transjury.analysis.evidence import Evidence
from transjury.records.base import Person


class VoterWeight(NamedTuple):
    person: Person
    votes: int
    trust: float  # From 0 to 1. It is 1 unless the person probably votes carelessly.
    worth: float  # The number of independent votes that theirs count as.
    checks_passed: int
    checks_failed: int
    hasty: int  # Answers that came too soon for the texts to have been read.


def voter_weights(evidence: Evidence) -> list[VoterWeight]:
    """Return every voter, with those who count the most first."""
    if not evidence.counted:
        return []
    model = evidence.model
    votes = np.bincount(model.votes.voter)
    worth = np.bincount(model.votes.voter, model.weight)
    weights = []
    for number, person in enumerate(evidence.voters):
        conduct = evidence.conduct[number]
        weight = VoterWeight(
            person=person,
            votes=int(votes[number]),
            trust=float(model.trust[number]),
            worth=float(worth[number]),
            checks_passed=conduct.checks_passed,
            checks_failed=conduct.checks_failed,
            hasty=conduct.hasty,
        )
        weights.append(weight)
    return sorted(weights, key=lambda weight: -weight.worth)
