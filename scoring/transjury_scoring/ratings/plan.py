"""Which two systems the next vote should compare."""

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask, gap_variances
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.model import Ratings

# While a question is open, this share of the doubt is about its answer, and not the whole order.
ON_THE_QUESTION = 0.75


class Plan:
    """Picks the pair whose vote most narrows the gaps that are in doubt.

    `question` is the open decision, if there is one. Only the systems in `among` matter.
    """

    def __init__(self, ratings: Ratings, question: Decision | None, among: Mask) -> None:
        mean, covariance = ratings.posterior
        self._covariance = covariance.copy()
        self._noise = ratings.vote_noise
        self._unseen = ratings.votes_by_system == 0

        doubt = _doubt(mean, covariance, np.outer(among, among))
        if question is not None:
            on_question = _doubt(mean + question.bonus, covariance, question.stakes)
            doubt = ON_THE_QUESTION * on_question + (1 - ON_THE_QUESTION) * doubt
        # For a change `x` of the strengths, `x @ loss @ x` sums the doubtful gaps' squared changes.
        self._loss = np.diag(doubt.sum(1)) - doubt
        self._gains = covariance @ self._loss @ covariance

    def best(self, possible: Mask, rng: np.random.Generator) -> tuple[int, int]:
        """Return the best of the possible pairs. A system with no vote comes first."""
        with_newcomer = possible & (self._unseen[:, None] | self._unseen)
        if with_newcomer.any():
            possible = with_newcomer
        gain = gap_variances(self._gains) / (gap_variances(self._covariance) + self._noise)
        # A little chance keeps pairs that are almost as good from never being asked.
        luck = rng.uniform(0.95, 1, len(gain))
        gain *= np.outer(luck, luck)
        a, b = divmod(int(np.where(possible, gain, -1).argmax()), len(gain))
        return a, b

    def expect(self, a: int, b: int) -> None:
        """Plan on as if a vote between the two were in."""
        self._unseen[[a, b]] = False
        shift = self._covariance[a] - self._covariance[b]
        shift /= np.sqrt(max(shift[a] - shift[b], 0) + self._noise[a, b])
        # The covariance loses `outer(shift, shift)`. This is the matching change of the gains.
        pull = self._loss @ shift
        change = self._covariance @ pull - (shift @ pull) * shift / 2
        self._gains -= np.array([change, shift]).T @ np.array([shift, change])
        self._covariance -= np.outer(shift, shift)


def _doubt(mean: Floats, covariance: Floats, stakes: Floats | Mask) -> Floats:
    """Return each pair's share of the doubt: its stake times the density of its gap at zero."""
    variance = gap_variances(covariance)
    matters = (stakes > 0) & (variance > 1e-9)
    if not matters.any():
        return np.zeros(variance.shape)
    variance = np.maximum(variance, 1e-9)
    log_density = -((mean[:, None] - mean) ** 2 / variance + np.log(variance)) / 2
    log_density = np.where(matters, log_density, -np.inf)
    doubt = stakes * np.exp(log_density - log_density.max())
    return np.asarray(doubt / doubt.sum())
