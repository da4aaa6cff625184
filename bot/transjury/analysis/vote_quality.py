"""What the votes say besides who won, and how far they can be trusted."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from transjury.analysis.evidence import SCORE, Evidence
from transjury.analysis.mean import Mean
from transjury.analysis.vote_rows import version_of
from transjury.records.base import digest
from transjury.records.judging import TextKey
from transjury.records.judgments import Judgment
from transjury_scoring.ratings.table import Z95


class SystemMarks(NamedTuple):
    """One system's marks out of 5, its share of "neither", and its score against the reference."""

    system: str
    accuracy: Mean
    fluency: Mean
    neither: Mean
    against_reference: Mean


class _MarksOfOneVote(NamedTuple):
    accuracy: float | None
    fluency: float | None
    neither: bool | None
    against_reference: float | None


@dataclass(frozen=True)
class VoteQuality:
    by_system: list[SystemMarks]
    accuracy: Mean
    fluency: Mean
    neither: Mean  # the share of votes that accepted neither text
    agreement: Mean  # the chance that two voters on one pair agree
    side_a: Mean  # side A's share of the decisive votes
    judge_agreement: Mean  # the share of decisive votes that the judge model agrees with

    @property
    def side_bias(self) -> bool:
        """Whether one side wins more often than luck would explain."""
        if self.side_a.value is None:
            return False
        standard_error = 0.5 / math.sqrt(self.side_a.count)
        return abs(self.side_a.value - 0.5) > Z95 * standard_error


def vote_quality(evidence: Evidence) -> VoteQuality:
    """Summarise the voters' marks, and how well voters agree with each other and the judge."""
    judgments = evidence.corpus.judgments
    # A "consensus" judgment marks one text that both sides shared. It compares nothing.
    comparisons = [vote for vote in judgments if vote.via != "consensus"]
    decisive = [vote for vote in comparisons if vote.winner in ("a", "b")]
    sides = [vote.a for vote in judgments] + [vote.b for vote in comparisons]
    outputs = [side for side in sides if not side.is_reference]
    return VoteQuality(
        by_system=_marks_by_system(evidence),
        accuracy=Mean.of(side.accuracy for side in outputs),
        fluency=Mean.of(side.fluency for side in outputs),
        neither=Mean.of(vote.winner == "neither" for vote in comparisons),
        agreement=_agreement(comparisons),
        side_a=Mean.of(vote.winner == "a" for vote in decisive if _had_drawn_sides(vote)),
        judge_agreement=Mean.of(_judge_agrees(evidence, vote) for vote in decisive),
    )


def _marks_by_system(evidence: Evidence) -> list[SystemMarks]:
    by_column: dict[int, list[_MarksOfOneVote]] = defaultdict(list)
    for vote in evidence.corpus.judgments:
        for column, marks in _marks_in(evidence, vote).items():
            by_column[column].append(marks)

    by_system = []
    for column, given in sorted(by_column.items()):
        means = SystemMarks(
            system=evidence.names[evidence.systems[column]],
            accuracy=Mean.of(marks.accuracy for marks in given),
            fluency=Mean.of(marks.fluency for marks in given),
            neither=Mean.of(marks.neither for marks in given),
            against_reference=Mean.of(marks.against_reference for marks in given),
        )
        by_system.append(means)
    return by_system


def _marks_in(evidence: Evidence, vote: Judgment) -> dict[int, _MarksOfOneVote]:
    """Return what a vote says of each system that wrote one of its texts."""
    neither = None if vote.via == "consensus" else vote.winner == "neither"
    score_of_a = SCORE[vote.winner]
    by_column = {}
    for side, other, score in ((vote.a, vote.b, score_of_a), (vote.b, vote.a, 1 - score_of_a)):
        against_reference = score if other.is_reference else None
        marks = _MarksOfOneVote(side.accuracy, side.fluency, neither, against_reference)
        for column in evidence.authors(vote, side):
            by_column[column] = marks
    return by_column


def _agreement(votes: list[Judgment]) -> Mean:
    """Return the chance that two voters agree, averaged over the pairs with several voters."""
    answers: dict[str, list[str | None]] = defaultdict(list)
    for vote in votes:
        answers[vote.texts_key].append(_choice(vote))

    chances = []
    for given in answers.values():
        if len(given) > 1:
            agreeing = sum(math.comb(count, 2) for count in Counter(given).values())
            chances.append(agreeing / math.comb(len(given), 2))
    return Mean.of(chances)


def _choice(vote: Judgment) -> str | None:
    """Return the text that a voter chose, or None if they chose neither.

    The letter would not do, because one voter's A may be another's B.
    """
    if vote.winner not in ("a", "b"):
        return None
    side = vote.a if vote.winner == "a" else vote.b
    return side.text or side.system or vote.winner


def _had_drawn_sides(vote: Judgment) -> bool:
    """Say whether chance put the texts on their sides. In a table of votes, its maker did."""
    is_from_a_table = vote.via == "import" and vote.a.text is not None
    return not is_from_a_table


def _judge_agrees(evidence: Evidence, vote: Judgment) -> bool | None:
    """Say whether the judge scored the voter's choice higher. None means it made no choice."""
    if vote.a.text is None or vote.b.text is None:
        return None
    key_a = TextKey(*version_of(vote), digest(vote.a.text))
    key_b = TextKey(*version_of(vote), digest(vote.b.text))
    # The judge with the most scores that has scored both texts is the one that is asked.
    for judge in evidence.table.judges:
        if key_a in judge.scores and key_b in judge.scores:
            lead = (judge.scores[key_a].score or 0) - (judge.scores[key_b].score or 0)
            return (lead > 0) == (vote.winner == "a") if lead else None
    return None
