"""Plays every pair of systems on every entry with the fitted odds, and rates the result.

This is where identical texts become ties and failures become losses, without a vote.
"""

from typing import NamedTuple

import numpy as np

from transjury_scoring.ratings.likelihood import by_competitor, logistic
from transjury_scoring.ratings.pool import Floats, Mask, Sample

FAILURE = -20.0  # the strength of a refusal: it loses to any text
# Competitors with no entry in common play their average texts, with this share of the entries.
TOKEN_GAME = 1e-7


class Outcome(NamedTuple):
    strength: Floats
    slopes: Floats  # of each strength in each parameter, to carry the uncertainty through
    luck: Floats  # the covariance that comes of having these entries and not others like them


def play(sample: Sample, teams: Floats, together: Mask, parameters: Floats) -> Outcome:
    """Bradley-Terry strengths, with mean 0. Only competitors that are `together` play."""
    systems, competitors = teams.shape
    worth = np.r_[teams @ parameters[:competitors], parameters[competitors:]]
    quality = sample.features @ worth.astype(np.float32)
    quality[sample.failed] = FAILURE
    chance = logistic(quality[:, None] - quality)
    playing = teams @ (together & ~np.eye(competitors, dtype=bool)) @ teams.T
    games = sample.meetings * playing[..., None]
    won = games * chance
    swing, features = won * (1 - chance), sample.features
    by_system = (swing.sum(1)[:, None] @ features)[:, 0].astype(float)
    by_system -= swing.reshape(systems, -1) @ features.reshape(-1, features.shape[2])

    average = teams.T @ sample.average.astype(float) / teams.sum(0)[:, None]
    token = logistic((average @ worth)[:, None] - average @ worth)
    wins = teams.T @ won.sum(2).astype(float) @ teams + TOKEN_GAME * token
    pull = teams.T @ by_system + _laplacian(TOKEN_GAME * token * (1 - token)) @ average
    strength, curvature = bradley_terry(wins)
    usual = logistic((teams @ strength)[:, None] - teams @ strength).astype(np.float32)
    surprise = teams.T @ (won.sum(1) - (usual[:, None] @ games)[:, 0])
    inverse = np.linalg.inv(curvature)
    # Centred again, as rounding in a group's total would swamp its token games.
    surprise = surprise - together @ surprise.astype(float) / together.sum(1, keepdims=True)
    sway = inverse @ surprise
    return Outcome(strength, inverse @ by_competitor(pull, teams), sway @ sway.T)


def bradley_terry(wins: Floats) -> tuple[Floats, Floats]:
    """Strengths and their curvature, from a table in which everyone won and lost something."""
    games, strength = wins + wins.T, np.zeros(len(wins))
    for _ in range(100):
        chance = logistic(strength[:, None] - strength)
        # The constant pins the mean, which wins and losses leave free.
        curvature = _laplacian(games * chance * (1 - chance)) + games.mean()
        step = np.linalg.solve(curvature, (wins - games * chance).sum(1))
        strength += step
        if np.abs(step).max() < 1e-4:
            break
    return strength, curvature


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(1)) - weights)
