"""Automatic signals about a text. The votes decide what each is worth, and in which direction."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from transjury_scoring.ratings.arrays import Floats

SIGNALS = ("chrf", "agreement", "faults", "length", "untranslated")
# Comparing two texts takes quadratic time, so only this many characters of each are compared.
_MOST_COMPARED = 1_000
_WORD = re.compile(r"[^\W\d_]{3,}")


class ScoredText(NamedTuple):
    text: str
    authors: int  # How many systems wrote it.
    chrf: float | None
    faults: int


def item_signals(source: str, reference: str, texts: Sequence[ScoredText]) -> Floats:
    """Return a row of `SIGNALS` for each distinct translation of one item. NaN is unknown."""
    starts = [each.text[:_MOST_COMPARED] for each in texts]
    similarity = cdist(starts, starts, scorer=Indel.normalized_similarity)
    agreements = similarity @ [each.authors for each in texts]

    # Words are sought as plain substrings, because scripts without spaces run them together.
    to_translate = {word for word in _WORD.findall(source) if word not in reference}
    rows = []
    for each, agreement in zip(texts, agreements, strict=True):
        untranslated = sum(word in each.text for word in to_translate)
        rows.append((each.chrf, agreement, each.faults, len(each.text), untranslated))
    return np.array(rows, dtype=float)


def standardise(signals: Floats) -> Floats:
    """Return each text's mean result, from -1 to 1, against the other texts of its own item.

    So units and outliers do not matter, an easy item flatters nobody, and unknown is average.
    The axes are item, system and signal.
    """
    result = np.zeros(signals.shape, np.float32)
    for rival in range(signals.shape[1]):
        result += signals > signals[:, rival, None]
        result -= signals < signals[:, rival, None]
    rivals = (~np.isnan(signals)).sum(1, keepdims=True) - 1
    return np.asarray(result / np.maximum(rivals, 1), np.float32)
