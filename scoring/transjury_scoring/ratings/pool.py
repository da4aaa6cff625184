"""What ratings are computed from: who wrote which text, and the votes on those texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints, Mask
from transjury_scoring.ratings.sample import Sample

VOTE_VARIANCE = 0.2  # Of one vote's score, between close systems and with a few ties.


@dataclass(frozen=True, eq=False)
class Pool:
    """The texts that people can vote on, with a row for each item and a column for each system.

    An item is an entry, or one passage of a document.
    """

    # The first system that wrote the same text, or MISSING, or FAILED.
    texts: Ints
    # [item, system, signal], from `signals.standardise`. The last columns are the judges' scores.
    signals: Floats
    # [judge, system]: the share of the system's texts that the judge has scored.
    judged: Floats
    # For each system, a number that the prompts of one model share.
    model: Ints
    # How many types there are, and each item's type, numbered from 0. Systems may differ by type.
    types: int
    type: Ints
    # A number that the passages of one document share. Any other item has a number of its own.
    document: Ints
    # The characters of the item's source, or NaN if the item is gone.
    length: Floats
    # How many items this one stands for: 1, or more in a sample, or 0 if it only carries votes.
    stands_for: Floats

    @property
    def systems(self) -> int:
        return int(self.texts.shape[1])

    @cached_property
    def weight(self) -> Floats:
        """How much each item counts in a rating: the length of the text that it stands for."""
        return np.asarray(np.where(self.stands_for > 0, self.length, 0) * self.stands_for)

    @cached_property
    def samples(self) -> list[Sample]:
        """The items that have weight, type by type."""
        samples = []
        for item_type in range(self.types):
            items = np.flatnonzero((self.type == item_type) & (self.weight > 0))
            texts, signals = self.texts[items], self.signals[items]
            samples.append(Sample(texts, signals, self.weight[items], self.document[items]))
        return samples

    @cached_property
    def type_shares(self) -> Floats:
        """Each type's share of the benchmark, by length. With no weighed item they are equal."""
        totals = np.array([sample.total_weight for sample in self.samples])
        if not totals.any():
            totals += 1
        return np.asarray(totals / totals.sum())

    def authors(self, item: Ints, system: Ints) -> Mask:
        """Return, for each item and system, all the systems that wrote the same text."""
        text = self.texts[item, system][:, None]
        authors = (self.texts[item] == text) & (text >= 0)
        authors[np.arange(len(item)), system] = True
        return np.asarray(authors)


class Votes(NamedTuple):
    """One place in each array for each vote. `a` and `b` are the systems whose texts were shown.

    `score` is 1 if `a` won, 0 if `b` won, and a half for a tie. Voters are numbered from 0.
    """

    item: Ints
    a: Ints
    b: Ints
    score: Floats
    voter: Ints

    @classmethod
    def of(cls, rows: list[tuple[int, int, int, float, int]]) -> Self:
        """Build the arrays from a row for each vote."""
        item, a, b, score, voter = np.array(rows, dtype=float).reshape(-1, 5).T
        return cls(item.astype(int), a.astype(int), b.astype(int), score, voter.astype(int))

    @property
    def size(self) -> int:
        return len(self.score)

    def where(self, keep: Mask | Ints) -> "Votes":
        return Votes._make(column[keep] for column in self)

    def followed_by(self, later: "Votes") -> "Votes":
        return Votes._make(np.concatenate(both) for both in zip(self, later, strict=True))
