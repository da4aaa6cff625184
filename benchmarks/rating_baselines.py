"""The rating methods of other tools, as endless streams of ratings: one after each batch."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask

BATCH = 16


def online_elo(results: Floats, differ: Mask, rng: np.random.Generator) -> Iterator[Floats]:
    """qebench: random pairs, and Elo with K = 32. `results[entry, a, b]` is a's score."""
    elo = np.zeros(differ.shape[1])
    for count, (entry, a, b) in enumerate(_random_pairs(differ, rng), 1):
        change = 32 * (results[entry, a, b] - 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400)))
        elo[a] += change
        elo[b] -= change
        if count % BATCH == 0:
            yield elo.copy()


def random_bt(results: Floats, differ: Mask, rng: np.random.Generator) -> Iterator[Floats]:
    """qebench's pairs, rated by Bradley-Terry."""
    wins, strength = np.zeros(differ.shape[1:]), np.zeros(differ.shape[1])
    for count, (entry, a, b) in enumerate(_random_pairs(differ, rng), 1):
        _record(wins, a, b, results[entry, a, b])
        if count % BATCH == 0:
            yield (strength := _bradley_terry(wins, strength))


def arena(results: Floats, differ: Mask, rng: np.random.Generator) -> Iterator[Floats]:
    """Chatbot Arena (Chiang et al., 2024): a pair's chance is how much its interval would shrink.

    It is never made to spend a vote on identical texts, nor on the same two texts twice.
    """
    wins, strength = np.zeros(differ.shape[1:]), np.zeros(differ.shape[1])
    first, second = np.nonzero(np.triu(differ.any(0)))
    decks = [
        cycle(rng.permutation(np.flatnonzero(differ[:, a, b])))
        for a, b in zip(first, second, strict=True)
    ]
    while True:
        won, games = wins[first, second], (wins + wins.T)[first, second]
        variance = (won + 1) * (games - won + 1) / (games + 2) ** 2
        narrowing = np.sqrt(variance / np.maximum(games, 0.01)) - np.sqrt(variance / (games + 1))
        for pair in rng.choice(len(decks), BATCH, p=narrowing / narrowing.sum()):
            a, b = first[pair], second[pair]
            _record(wins, a, b, results[next(decks[pair]), a, b])
        yield (strength := _bradley_terry(wins, strength))


def _random_pairs(differ: Mask, rng: np.random.Generator) -> Iterator[tuple[int, int, int]]:
    while True:
        entries = rng.permutation(np.flatnonzero(differ.any((1, 2))))
        lots = (rng.random(differ.shape) * differ).reshape(len(differ), -1).argmax(1)
        yield from zip(entries, *np.divmod(lots[entries], differ.shape[1]), strict=True)


def _record(wins: Floats, a: int, b: int, score: float) -> None:
    wins[a, b] += score
    wins[b, a] += 1 - score


def _bradley_terry(wins: Floats, start: Floats) -> Floats:
    """With a weak prior, without which one unbeaten system would have no rating."""
    games, strength, ridge = wins + wins.T, start, 0.25
    while True:
        chance = 1 / (1 + np.exp(strength - strength[:, None]))
        weight = games * chance * (1 - chance)
        slope = (wins - games * chance).sum(1) - ridge * strength
        step = np.linalg.solve(np.diag(weight.sum(1) + ridge) - weight, slope)
        strength = strength + step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-3:
            return strength
