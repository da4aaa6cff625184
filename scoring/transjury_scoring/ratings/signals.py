"""Automatic signals about a text. Votes decide what each is worth, and in which direction."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from transjury_scoring.ratings.pool import Floats

SIGNALS = ("chrf", "agreement", "faults", "length", "untranslated", "judge")
JUDGE = SIGNALS.index("judge")
# The prior size of each weight, in log-odds. Only a judge can plausibly decide most votes.
SIGNAL_SD = np.where(np.arange(len(SIGNALS)) == JUDGE, 0.5, 0.2)
_COMPARED = 1_000  # characters; comparing takes quadratic time
_WORD = re.compile(r"[^\W\d_]{3,}")


class Measured(NamedTuple):
    text: str
    authors: int
    chrf: float | None
    faults: int
    judge: float | None


def entry_signals(source: str, reference: str, outputs: Sequence[Measured]) -> Floats:
    """A row of `SIGNALS` for each distinct translation of one entry; NaN where one is unknown."""
    texts, authors, chrf, faults, judge = zip(*outputs, strict=True)
    starts = [text[:_COMPARED] for text in texts]
    agreement = cdist(starts, starts, scorer=Indel.normalized_similarity) @ authors
    # Plain substrings: unspaced scripts run a kept word into its neighbours.
    to_translate = {word for word in _WORD.findall(source) if word not in reference}
    untranslated = [sum(word in text for word in to_translate) for text in texts]
    lengths = [len(text) for text in texts]
    return np.array([chrf, agreement, faults, lengths, untranslated, judge], dtype=float).T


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
