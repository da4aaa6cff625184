"""Turns the posterior of the parameters into each system's strength on the whole benchmark.

Every text meets a good text of its own item. A system's strength is the log-odds of its share of
wins. Identical texts get the same result and a failure loses, so neither needs a vote.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.arrays import Floats, logistic
from transjury_scoring.ratings.pool import Pool
from transjury_scoring.ratings.posterior import Normal
from transjury_scoring.ratings.sample import Sample

LEAST_SHARE = 0.002  # It keeps the strength of a system that never wins finite.


class _Wins(NamedTuple):
    """Each system's share of wins on one type."""

    share: Floats
    by_strength: Floats  # [system, system]: the derivative of its share by each strength.
    by_signal: Floats  # [system, signal]: the derivative by each signal's weight.
    luck: Floats  # The covariance that comes from having these items and not others like them.


def strengths(pool: Pool, parameters: Normal, type_shares: Floats) -> Normal:
    """Return the systems' strengths, in log-odds, when the types count by these shares."""
    systems = pool.systems
    first_signal = pool.types * systems
    signal_weights = parameters.mean[first_signal:]

    share = np.zeros(systems)
    slopes = np.zeros((systems, len(parameters.mean)))
    luck = np.zeros((systems, systems))
    for item_type in np.flatnonzero(type_shares):
        own = slice(item_type * systems, (item_type + 1) * systems)
        wins = _play(pool.samples[item_type], parameters.mean[own], signal_weights)
        part = type_shares[item_type]
        share += part * wins.share
        slopes[:, own] = part * wins.by_strength
        slopes[:, first_signal:] += part * wins.by_signal
        luck += part**2 * wins.luck

    share = np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE)
    stretch = 1 / (share * (1 - share))
    covariance = (slopes @ parameters.covariance @ slopes.T + luck) * np.outer(stretch, stretch)
    # Only differences have a meaning, so the level of the whole field is taken out.
    centre = np.eye(systems) - 1 / systems
    return Normal(np.log(share / (1 - share)), centre @ covariance @ centre)


def _play(sample: Sample, strength: Floats, signal_weights: Floats) -> _Wins:
    """Play each system's texts of one type. A missing text is the system's average text."""
    usual = sample.usual_credit @ strength + sample.usual_signals @ signal_weights
    if not len(sample.texts):
        return _play_without_items(sample, usual)

    own = (sample.credit @ strength.astype(np.float32)).T + sample.signals @ signal_weights
    quality = np.where(sample.written, own, usual)
    # The opponent is mostly made of the strong systems' texts, so a dud changes no close race.
    part = np.exp(usual - usual.max()) * (sample.answered + 1e-9)
    opponent = (part * quality).sum(1, keepdims=True) / part.sum(1, keepdims=True)
    chance = logistic(quality - opponent)
    won = chance * sample.answered
    share = sample.share @ won

    slope = sample.share[:, None] * won * (1 - chance)
    of_written = (slope * sample.written).astype(np.float32)
    of_missing = (slope * ~sample.written).sum(0)[:, None]
    by_strength = (of_written.T[:, None] @ sample.credit)[:, 0] + of_missing * sample.usual_credit
    by_signal = np.einsum("is,isk->sk", of_written, sample.signals)
    by_signal = by_signal + of_missing * sample.usual_signals

    by_document = np.zeros((sample.document.max() + 1, len(share)))
    np.add.at(by_document, sample.document, sample.share[:, None] * (won - share))
    return _Wins(share, by_strength, by_signal, by_document.T @ by_document)


def _play_without_items(sample: Sample, quality: Floats) -> _Wins:
    """Play a type that has only imported votes, and no texts."""
    chance = logistic(quality - np.average(quality, weights=np.exp(quality - quality.max())))
    by_strength = np.diag(chance * (1 - chance))
    return _Wins(chance, by_strength, sample.usual_signals, np.zeros(by_strength.shape))
