"""Small pools and votes, as arrays."""

import numpy as np

from transjury_scoring.ratings.arrays import gap_variances
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.model import RatingModel, Ratings
from transjury_scoring.ratings.pool import Pool, Votes
from transjury_scoring.ratings.signals import SIGNALS, standardise


def different_texts(items, systems=2):
    return np.tile(np.arange(systems), (items, 1))


def make_pool(texts, judges=(), signals=None, **fields):
    """`judges` holds an array of scores, [item, system], for each judge."""
    items = len(texts)
    if signals is None:
        signals = np.zeros((*texts.shape, len(SIGNALS)))
    defaults = {
        "model": np.arange(texts.shape[1]),
        "types": 1,
        "type": np.zeros(items, int),
        "document": np.arange(items),
        "length": np.full(items, 100.0),
        "stands_for": np.ones(items),
        "judged": np.ones((len(judges), texts.shape[1])),
    }
    return Pool(texts, standardise(np.dstack([signals, *judges])), **defaults | fields)


def duels(results, voter=None, item=None):
    """Votes of system 0 against system 1. By default each has its own item and voter."""
    score = np.array([{"a": 1.0, "b": 0.0, "t": 0.5}[letter] for letter in results])
    own = np.arange(len(score))
    item = own if item is None else np.asarray(item)
    voter = own if voter is None else np.broadcast_to(voter, len(score))
    return Votes(item, np.zeros_like(own), np.ones_like(own), score, voter)


def meetings(*results):
    """Votes from (a, b, letters). Each has its own item and voter."""
    votes = Votes.of([])
    for a, b, letters in results:
        own = votes.size + np.arange(len(letters))
        some = duels(letters, own, own)
        votes = votes.followed_by(some._replace(a=some.a + a, b=some.b * b))
    return votes


def random_votes(strength, count, rng):
    a = rng.integers(len(strength), size=count)
    b = (a + rng.integers(1, len(strength), count)) % len(strength)
    won = rng.logistic(size=count) < strength[a] - strength[b]
    return Votes(np.arange(count), a, b, won.astype(float), np.arange(count) % 5)


def rate(pool, votes, conduct=()):
    return Ratings(RatingModel(pool, votes, conduct))


def decide(pool, votes, production=None, conduct=(), costs=None):
    everyone = np.ones(pool.systems, bool)
    costs = np.ones(pool.systems) if costs is None else np.array(costs, float)
    return Decision(rate(pool, votes, conduct), everyone, costs, production)


def gap(ratings):
    """The lead of system 0 over system 1, and its standard error."""
    mean, covariance = ratings.posterior
    return mean[0] - mean[1], np.sqrt(gap_variances(covariance)[0, 1])
