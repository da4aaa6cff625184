"""The items of each type that stand for the benchmark, with the totals that the model needs."""

from functools import cached_property

import numpy as np

from transjury_scoring.ratings.arrays import FAILED, MISSING, Floats, Ints

# A mean over few texts is mostly luck, so each mean signal includes this many average texts.
AVERAGE_TEXTS = 10


class Sample:
    """The items of one type that have weight. Nothing here depends on the votes."""

    def __init__(self, texts: Ints, signals: Floats, weight: Floats, document: Ints) -> None:
        self.texts = texts
        self.signals = signals
        self.written = texts >= 0
        self.total_weight = float(weight.sum())
        self.share = weight / max(self.total_weight, 1e-9)
        self.document = np.unique(document, return_inverse=True)[1]

    @cached_property
    def credit(self) -> Floats:
        """[system, item, author]: each author's equal part in the text that the system wrote."""
        texts = self.texts.T
        same = (texts[:, :, None] == self.texts) & self.written
        authors = np.maximum(same.sum(2, keepdims=True), 1)
        return np.asarray(np.divide(same, authors, dtype=np.float32))

    @cached_property
    def usual_credit(self) -> Floats:
        """[system, author]: the credit for a system's average text. With no text it is its own."""
        totals = self.share.astype(np.float32) @ self.credit
        totals += 1e-9 * np.eye(len(totals), dtype=np.float32)
        return np.asarray(totals / totals.sum(1, keepdims=True))

    @cached_property
    def usual_signals(self) -> Floats:
        """[system, signal]: the signals of a system's average text."""
        weight = self.share[:, None] * self.written
        totals = np.einsum("is,isk->sk", weight, self.signals)
        means = totals / np.maximum(weight.sum(0), 1e-9)[:, None]
        count = self.written.sum(0)[:, None]
        return np.asarray(means * count / (count + AVERAGE_TEXTS))

    @cached_property
    def answered(self) -> Floats:
        """[item, system]: 1 for a text, 0 for a failure, and the system's own rate if not run."""
        run = self.share @ (self.texts != MISSING)
        failed = self.share @ (self.texts == FAILED)
        rate = 1 - failed / np.maximum(run, 1e-9)
        return np.where(self.texts == MISSING, rate, self.written)

    @cached_property
    def differing(self) -> Floats:
        """[system, system]: the share of the type on which a vote between the two has a say."""
        systems = self.texts.shape[1]
        if not len(self.texts):
            return 1 - np.eye(systems)
        both_answer = (self.answered.T * self.share) @ self.answered
        same = self.share.astype(np.float32) @ (self.credit > 0)
        differing = np.maximum(both_answer - same, 0)
        np.fill_diagonal(differing, 0)
        return np.asarray(differing.round(6))
