"""How much each vote counts. A fresh vote by a careful voter counts as 1."""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Ints
from transjury_scoring.ratings.pool import VOTE_VARIANCE, Pool, Votes

# The correlation of two votes on the same two systems that share an item, a document or a voter.
# The first makes three votes on one pair worth two on separate items.
SAME_ITEM = 0.25
SAME_DOCUMENT = 0.03
SAME_VOTER = 0.0005
# The last two are raised if the votes show more. This many pairs of votes move them halfway.
PAIRS_TO_LEARN = 100
# Beside other voters, one person never has more say than this many people with one vote each.
MOST_SAY = 25
# The share of votes that are ties, until the votes show their own.
USUAL_TIES = 0.35
# This many votes move the share of ties, or the mix of lengths, halfway from what is expected.
VOTES_TO_LEARN = 10
# Items are short, middling or long, by these multiples of their type's mean length.
LENGTH_CLASSES = (0.5, 2.0)


def fair_weights(pool: Pool, votes: Votes, trust: Floats) -> Floats:
    """Return weights that level off each person's say and give each length its due.

    `trust` holds the trust in each vote's voter.
    """
    relative = say(votes) * length_factors(pool, votes.item, trust)[votes.item]
    weight: Floats = np.zeros(votes.size)
    for item_type in range(pool.types):
        of_type = pool.type[votes.item] == item_type
        weight[of_type] = effective_weights(relative[of_type], trust[of_type])
    return weight


def say(votes: Votes) -> Floats:
    """Return each vote's say beside the others. It falls as its voter casts more."""
    cast = np.bincount(votes.voter)[votes.voter]
    return np.asarray(1 / (1 + cast / MOST_SAY))


def effective_weights(relative: Floats, trust: Floats) -> Floats:
    """Scale relative weights to sum to Kish's effective sample size.

    Equal weights all become 1, so five equally busy voters lose nothing by their levelling off.
    """
    scale = float(trust @ relative) / max(float(trust @ relative**2), 1e-12)
    return np.asarray(trust * relative * scale)


class LengthGroups(NamedTuple):
    """The short, middling and long items of each type."""

    share: Floats  # [type, length class]: the group's share of its type's text.
    of_item: Ints  # Each item's place in `share.ravel()`.


def length_groups(pool: Pool) -> LengthGroups:
    classes = len(LENGTH_CLASSES) + 1
    totals = np.bincount(pool.type, pool.weight, pool.types)
    counts = np.bincount(pool.type, pool.stands_for, pool.types)
    mean_length = np.maximum(totals, 1) / np.maximum(counts, 1e-9)
    relative_length = np.nan_to_num(pool.length / mean_length[pool.type], nan=1)
    group = pool.type * classes + np.digitize(relative_length, LENGTH_CLASSES)
    weights = np.bincount(group, pool.weight, pool.types * classes).reshape(-1, classes)
    return LengthGroups(weights / np.maximum(totals, 1e-9)[:, None], group)


def length_factors(pool: Pool, voted: Ints, weight: Floats) -> Floats:
    """Return, for each item, the votes due to items of its type and length over those cast."""
    share, group = length_groups(pool)
    cast = np.bincount(group[voted], weight, share.size).reshape(share.shape)
    due = share * cast.sum(1, keepdims=True)
    factors = (due + VOTES_TO_LEARN) / (cast + VOTES_TO_LEARN)
    return np.asarray(factors.ravel()[group])


def untied_shares(pool: Pool, votes: Votes, weight: Floats) -> Floats:
    """Return, as [type, system, system], the share of votes that are not ties.

    Ties make the votes scatter less. Two similar systems may tie often and tell nothing about
    the others, so each pair has its own share, which starts at that of the average pair.
    """
    cast = _totals_by_pair(pool, votes, weight)
    untied = _totals_by_pair(pool, votes, weight * (votes.score != 0.5))
    with_start = cast + VOTES_TO_LEARN
    # The average includes one more pair, with the usual ties. Each real pair is there twice.
    pairs = 1 + (cast / with_start).sum((1, 2), keepdims=True) / 2
    total = 1 - USUAL_TIES + (untied / with_start).sum((1, 2), keepdims=True) / 2
    return np.asarray((untied + VOTES_TO_LEARN * total / pairs) / with_start)


def _totals_by_pair(pool: Pool, votes: Votes, values: Floats) -> Floats:
    totals = np.zeros((pool.types, pool.systems, pool.systems))
    np.add.at(totals, (pool.type[votes.item], votes.a, votes.b), values)
    return np.asarray(totals + totals.swapaxes(1, 2))


class Overlaps:
    """Counts each vote for less as more votes on its systems share its item, document or voter."""

    def __init__(self, pool: Pool, votes: Votes, weight: Floats) -> None:
        self._weight = weight
        self._items = _Groups(votes.item, votes, pool.systems)
        self._documents = _Groups(pool.document[votes.item], votes, pool.systems)
        self._voters = _Groups(votes.voter, votes, pool.systems)

    def discounted(self, residual: Floats | None = None) -> Floats:
        """Return the lowered weights. Residuals of a fit show how alike such votes really are."""
        weight = self._weight
        same_document, same_voter = SAME_DOCUMENT, SAME_VOTER
        if residual is not None:
            on_items = self._items.products(residual, weight)
            on_documents = self._documents.products(residual, weight)
            same_document = _learn(SAME_DOCUMENT, on_documents - on_items)
            same_voter = _learn(SAME_VOTER, self._voters.products(residual, weight))

        in_item = self._items.others(weight)
        in_document = self._documents.others(weight) - in_item
        overlap = SAME_ITEM * in_item + same_document * in_document
        overlap += same_voter * self._voters.others(weight)
        return np.asarray(weight / (1 + overlap))


class _Groups:
    """Gathers the sides of the votes by group and system."""

    def __init__(self, group: Ints, votes: Votes, systems: int) -> None:
        keys = np.concatenate([group * systems + votes.a, group * systems + votes.b])
        self._cell = np.unique(keys, return_inverse=True)[1]

    def others(self, weight: Floats) -> Floats:
        """Return the weight of each vote's companions. One that shares one system counts half."""
        totals = np.bincount(self._cell, np.tile(weight, 2))
        return np.asarray(totals[self._cell].reshape(2, -1).mean(0) - weight)

    def products(self, residual: Floats, weight: Floats) -> Floats:
        """Return the sum of the residuals' products over pairs of companions, and their number."""
        pull = weight * residual / np.sqrt(VOTE_VARIANCE)
        totals = np.bincount(self._cell, np.concatenate([pull, -pull]))
        products = totals @ totals / 2 - pull @ pull
        return np.array([products, weight @ self.others(weight)]) / 2


def _learn(least: float, seen: Floats) -> float:
    """Return the correlation that the residuals show, but never less than `least`."""
    products, pairs = seen
    # Luck alone gives a sum with a standard deviation of about the root of the number of pairs.
    beyond_luck = products - np.sqrt(max(pairs, 0))
    return float(np.clip(beyond_luck / (pairs + PAIRS_TO_LEARN), least, 1))
