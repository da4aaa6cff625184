"""A ranking from automatic signals alone, for the time before there are votes."""

from typing import NamedTuple

import numpy as np

from transjury.analysis.evidence import Evidence
from transjury_scoring.ratings.arrays import FAILED, MISSING
from transjury_scoring.ratings.signals import SIGNALS

_DIRECTIONS = {"chrf": 1, "agreement": 1, "faults": -1, "untranslated": -1}


class Automatic(NamedTuple):
    """`score` is the share of its rivals that a system's text beats on a signal, on average."""

    system: str
    score: float
    entries: int
    is_floor: bool


def automatic_ranking(evidence: Evidence) -> list[Automatic]:
    """Best first. A text meets only the other texts of its entry, and a failure loses to all."""
    if not evidence.table.items:
        return []
    pool = evidence.pool
    directions = [_DIRECTIONS.get(name, 0) for name in SIGNALS] + [1] * len(pool.judged)
    results = pool.signals @ directions / np.count_nonzero(directions)
    results[pool.texts == FAILED] = -1
    run = pool.texts != MISSING
    weights = (run & (run.sum(1) > 1)[:, None]) * pool.stands_for[:, None]
    scores = (1 + (weights * results).sum(0) / np.maximum(weights.sum(0), 1)) / 2

    ranking = []
    for system, score, count in zip(evidence.systems, scores, pool.stands_for @ run, strict=True):
        if count:
            is_floor = evidence.corpus.systems[system].kind == "floor"
            ranking.append(Automatic(evidence.names[system], float(score), round(count), is_floor))
    return sorted(ranking, key=lambda row: (-row.score, row.system))
