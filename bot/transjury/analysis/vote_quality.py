"""What the votes say besides who won, and how far they can be trusted."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from transjury.analysis.evidence import SCORE, Evidence, version_of
from transjury.records.judgments import Judgment
from transjury_scoring.ratings.rating import Z95


class Mean(NamedTuple):
    """`value` is None when there was nothing to average."""

    total: float = 0.0
    n: int = 0

    @property
    def value(self) -> float | None:
        return self.total / self.n if self.n else None


class Marks(NamedTuple):
    """One system's marks out of 5, its share of "neither", and its score against the reference."""

    system: str
    accuracy: Mean
    fluency: Mean
    neither: Mean
    against_reference: Mean


@dataclass(frozen=True)
class VoteQuality:
    """`agreement` is between two voters on one pair; `side_a` is A's share of decisive votes."""

    by_system: list[Marks]
    accuracy: Mean
    fluency: Mean
    neither: Mean
    agreement: Mean
    side_a: Mean
    judge_agreement: Mean

    @property
    def side_bias(self) -> bool:
        """Whether one side wins more often than luck would explain."""
        return abs(2 * self.side_a.total - self.side_a.n) > Z95 * math.sqrt(self.side_a.n)


def vote_quality(evidence: Evidence) -> VoteQuality:
    judgments = evidence.corpus.judgments
    compared = [vote for vote in judgments if vote.via != "consensus"]
    decisive = [vote for vote in compared if vote.winner in ("a", "b")]
    marked = [vote.a for vote in judgments] + [vote.b for vote in compared]
    marked = [side for side in marked if not side.is_reference]
    return VoteQuality(
        by_system=_marks(evidence),
        accuracy=_mean([side.accuracy for side in marked]),
        fluency=_mean([side.fluency for side in marked]),
        neither=_mean([vote.winner == "neither" for vote in compared]),
        agreement=_agreement(compared),
        side_a=_mean([vote.winner == "a" for vote in decisive]),
        judge_agreement=_mean([_judge_agrees(evidence, vote) for vote in decisive]),
    )


def _marks(evidence: Evidence) -> list[Marks]:
    seen: dict[int, list[tuple[float | None, ...]]] = defaultdict(list)
    for vote in evidence.corpus.judgments:
        neither = None if vote.via == "consensus" else vote.winner == "neither"
        score = SCORE[vote.winner]
        marks = {
            system: (side.accuracy, side.fluency, neither, result if other.is_reference else None)
            for side, other, result in ((vote.a, vote.b, score), (vote.b, vote.a, 1 - score))
            for system in evidence.authors(vote, side)
        }
        for system, mark in marks.items():
            seen[system].append(mark)
    return [
        Marks(evidence.names[evidence.systems[system]], *map(_mean, zip(*marks, strict=True)))
        for system, marks in sorted(seen.items())
    ]


def _agreement(votes: list[Judgment]) -> Mean:
    """Each pair with several voters counts once, by the chance that two of them agree."""
    winners: dict[str, list[str]] = defaultdict(list)
    for vote in votes:
        winners[vote.pair].append("tie" if vote.winner == "neither" else vote.winner)
    return _mean(
        [
            sum(math.comb(same, 2) for same in Counter(cast).values()) / math.comb(len(cast), 2)
            for cast in winners.values()
            if len(cast) > 1
        ]
    )


def _judge_agrees(evidence: Evidence, vote: Judgment) -> bool | None:
    if vote.a.text is None or vote.b.text is None:
        return None
    a, b = (evidence.judge_score(version_of(vote), text) for text in (vote.a.text, vote.b.text))
    return None if a is None or b is None or a == b else (a > b) == (vote.winner == "a")


def _mean(values: Iterable[float | None]) -> Mean:
    known = [value for value in values if value is not None]
    return Mean(float(sum(known)), len(known))
