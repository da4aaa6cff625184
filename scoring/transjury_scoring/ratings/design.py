"""Describes each vote by what differs between its two texts: their authors and their signals.

The model's parameters are each system's strength on the first type, then on the second, and so
on, and then a weight for each signal. A text's quality is its authors' mean strength plus its
weighted signals.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints
from transjury_scoring.ratings.pool import Pool, Votes

# Two systems are taken to differ on at least this share of the items, if someone voted on them.
LEAST_DIFFERING = 0.1


class Design(NamedTuple):
    """A row for each vote."""

    # [vote, parameter]. Times the parameters, it gives the log-odds that text `a` wins.
    rows: Floats
    # [vote, system]: 1 for the authors of text `a`, and -1 for the authors of text `b`.
    sides: Floats


def describe(pool: Pool, votes: Votes) -> Design:
    """Return the regression's rows for these votes."""
    left = pool.authors(votes.item, votes.a).astype(np.float32)
    right = pool.authors(votes.item, votes.b).astype(np.float32)
    credit = left / left.sum(1, keepdims=True) - right / right.sum(1, keepdims=True)
    signals = pool.signals[votes.item, votes.a] - pool.signals[votes.item, votes.b]
    has_no_texts = pool.texts[votes.item, votes.a] < 0

    strengths = pool.types * pool.systems
    rows = np.zeros((votes.size, strengths + signals.shape[1]), np.float32)
    for item_type, sample in enumerate(pool.samples):
        of_type = pool.type[votes.item] == item_type
        # An imported vote kept no texts. It stands for the average two texts that differ.
        imported: Ints = np.flatnonzero(of_type & has_no_texts)
        a, b = votes.a[imported], votes.b[imported]
        differing = np.maximum(sample.differing[a, b], LEAST_DIFFERING)[:, None]
        credit[imported] = (sample.usual_credit[a] - sample.usual_credit[b]) / differing
        signals[imported] = (sample.usual_signals[a] - sample.usual_signals[b]) / differing

        first = item_type * pool.systems
        rows[of_type, first : first + pool.systems] = credit[of_type]
    rows[:, strengths:] = signals
    return Design(rows, left - right)
