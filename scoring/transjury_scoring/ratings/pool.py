"""What the ratings are computed from: who wrote which text, and the votes on those texts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

MISSING = -1  # the system was never run on the entry
FAILED = -2  # it refused, or was cut off
NAMED = 0  # the row for votes that name two systems and kept no texts
RETIRED = -1  # the stratum of rows that are no longer entries but have votes


@dataclass(frozen=True)
class Pool:
    """A row for each entry and a column for each system, after the row `NAMED`.

    `texts` holds the first system that wrote the same text, so a column number also names a text.
    `weight` is how many entries a row stands for; a large benchmark is represented by a sample.
    """

    texts: Ints
    signals: Floats
    stratum: Ints
    weight: Floats

    @classmethod
    def of_entries(cls, texts: Ints, signals: Floats, stratum: Ints, weight: Floats) -> Self:
        """Entry `i` becomes row `i + 1`."""
        return cls(
            np.vstack([np.arange(texts.shape[1], dtype=texts.dtype), texts]),
            np.concatenate([np.zeros((1, *signals.shape[1:]), signals.dtype), signals]),
            np.r_[RETIRED, stratum],
            np.r_[0.0, weight],
        )

    @property
    def systems(self) -> int:
        return int(self.texts.shape[1])

    def within(self, stratum: int) -> Self:
        return replace(self, weight=self.weight * (self.stratum == stratum))

    def authors(self, row: Ints, text: Ints) -> Mask:
        """For each text, which systems wrote it."""
        return np.asarray(self.texts[row] == text[:, None].astype(self.texts.dtype))

    @cached_property
    def sample(self) -> "Sample":
        rows = np.flatnonzero(self.weight)
        return Sample(self.texts[rows], self.signals[rows], self.stratum[rows], self.weight[rows])


class Sample:
    """The rows that stand for the whole benchmark, ready to be played against each other."""

    def __init__(self, texts: Ints, signals: Floats, stratum: Ints, weight: Floats) -> None:
        texts, signals = np.ascontiguousarray(texts.T), signals.swapaxes(0, 1)
        written, run, same = texts >= 0, texts != MISSING, texts[:, None] == texts
        share = (weight / weight.sum()).astype(np.float32)
        credit = (same / same.sum(1, keepdims=True, dtype=np.float32)).swapaxes(1, 2)
        differing = share * (~same & written[:, None] & written)
        counted = written * share * len(share)

        self.failed = texts == FAILED
        # [system, row]: its text's authors, as equal shares, and then its signals
        self.features = np.ascontiguousarray(np.dstack([credit, signals]) * written[..., None])
        # [system, system, row]: the row's share of all entries, if both were run on it
        self.meetings = share * (run[:, None] & run)
        # [system, system]: the share of entries on which their texts differ
        self.differing = differing.sum(2)
        # [system]: the features of its average text, or only its name if it has none
        covered = counted.sum(1)[:, None]
        totals = (counted[:, None] @ self.features)[:, 0]
        names = np.eye(*totals.shape, dtype=np.float32)
        self.average = np.divide(totals, covered, out=names, where=covered > 0)
        # [system, system]: how their texts' features differ on average, when the texts do
        apart, often = differing @ self.features, self.differing[..., None]
        self.contrast = self.average[:, None] - self.average
        np.divide(apart - apart.swapaxes(0, 1), often, out=self.contrast, where=often > 0)
        # [stratum]: in proportion to the pairs of different texts it holds
        self.contested = np.bincount(stratum, differing.sum((0, 1))).astype(float)
        # [system, signal]: the count, sum and sum of squares over its texts
        squares = np.einsum("sr,srk->sk", counted, signals**2)
        self.moments = covered, totals[:, len(texts) :], squares


class Votes(NamedTuple):
    """`a` and `b` are texts of `row`. `score` is 1 if `a` won, 0 if `b` did, else a half.

    `entry` only tells which votes share an entry, which the row `NAMED` would hide.
    """

    entry: Ints
    row: Ints
    a: Ints
    b: Ints
    score: Floats

    @classmethod
    def of(cls, votes: list[tuple[int, int, int, int, float]]) -> Self:
        table = np.array(votes, dtype=float).reshape(-1, 5).T
        entry, row, a, b = table[:4].astype(np.int64)
        return cls(entry, row, a, b, table[4])

    def where(self, keep: Mask) -> "Votes":
        return Votes(self.entry[keep], self.row[keep], self.a[keep], self.b[keep], self.score[keep])
