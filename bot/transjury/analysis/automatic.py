"""A ranking from automatic signals alone, for the time before there are votes."""

from typing import NamedTuple

import numpy as np

from transjury.analysis.evidence import Evidence
from transjury_scoring.ratings.pool import FAILED, MISSING
from transjury_scoring.ratings.signals import SIGNALS, standardise

_DIRECTIONS = {"chrf": 1, "agreement": 1, "faults": -1, "untranslated": -1, "judge": 1}


class Automatic(NamedTuple):
    """`score` is the share of its rivals that a system's text beats on a signal, on average."""

    system: str
    score: float
    entries: int
    is_floor: bool


def automatic_ranking(evidence: Evidence) -> list[Automatic]:
    """Best first. A text meets only the other texts of its entry, and a failure loses to all."""
    if not evidence.entries:
        return []
    sample = np.flatnonzero(evidence.weights)
    signals = evidence.signals(sample.tolist())
    directions = np.array([_DIRECTIONS.get(name, 0) for name in SIGNALS])
    measured = ~np.isnan(signals).all(1) & (directions != 0)
    results = standardise(signals) @ directions / np.maximum(measured.sum(1), 1)[:, None]

    texts = evidence.texts[: len(evidence.entries)]
    run = texts != MISSING
    results[texts[sample] == FAILED] = -1
    weights = (run & (run.sum(1) > 1)[:, None])[sample] * evidence.weights[sample, None]
    scores = (1 + (weights * results).sum(0) / np.maximum(weights.sum(0), 1)) / 2
    systems = evidence.corpus.systems
    ranking = (
        Automatic(evidence.names[system], float(score), int(count), systems[system].kind == "floor")
        for system, score, count in zip(evidence.systems, scores, run.sum(0), strict=True)
        if count
    )
    return sorted(ranking, key=lambda row: (-row.score, row.system))
