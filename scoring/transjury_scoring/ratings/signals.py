"""Automatic signals about a text. Votes decide what each is worth, and in which direction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from transjury_scoring.ratings.pool import Floats

SIGNALS = ("chrf", "agreement", "faults", "judge", "length")


class Measured(NamedTuple):
    text: str
    chrf: float | None
    faults: int
    judge: float | None


def entry_signals(outputs: Sequence[Measured]) -> Floats:
    """A row of `SIGNALS` for each system's output of one entry; NaN where one is unknown."""
    texts, chrf, faults, judge = zip(*outputs, strict=True)
    alike = cdist(texts, texts, scorer=Indel.normalized_similarity)
    agreement = (alike.sum(1) - 1) / max(len(texts) - 1, 1)
    return np.array([chrf, agreement, faults, judge, list(map(len, texts))], dtype=float).T


def standardise(signals: Floats) -> Floats:
    """Each text's mean result, from -1 to 1, against the other texts of its own entry.

    So units and outliers do not matter, an easy entry flatters nobody, and unknown is average.
    """
    result = np.zeros(signals.shape, np.float32)
    for rival in range(signals.shape[1]):
        result += signals > signals[:, rival, None]
        result -= signals < signals[:, rival, None]
    rivals = (~np.isnan(signals)).sum(1, keepdims=True) - 1
    return np.asarray(result / np.maximum(rivals, 1), np.float32)
