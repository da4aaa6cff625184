"""Where each vote went, so that the page can explain why its counts of votes differ."""

from collections import Counter
from typing import Literal, get_args

import numpy as np

from transjury.analysis.standings import Standings
from transjury.records.judgments import Judgment

# "question" and "ratings" both enter the ratings. The others enter none.
Use = Literal["question", "ratings", "one_text", "reference", "no_pair"]


class VoteCounts:
    """Every vote that counts, oldest first, with its use."""

    def __init__(self, standings: Standings) -> None:
        evidence = standings.evidence
        rated: dict[int, Use] = {}
        for vote, is_on_question in zip(evidence.counted, _on_question(standings), strict=True):
            rated[id(vote)] = "question" if is_on_question else "ratings"

        self.votes: list[tuple[Judgment, Use]] = []
        logins = {}
        for vote in evidence.corpus.judgments:
            self.votes.append((vote, rated.get(id(vote)) or _why_unrated(vote)))
            logins[vote.voter.key] = vote.voter.login
        self.logins = list(logins.values())

        counts = Counter(use for _, use in self.votes)
        self.by_use = {use: counts[use] for use in get_args(Use) if counts[use]}


def _on_question(standings: Standings) -> list[bool]:
    """Say of each vote in the ratings whether it bears on the question."""
    count = len(standings.evidence.counted)
    decision = standings.contest.decision if count else None
    on_question = decision.has_vote if decision else np.zeros(count, bool)
    return list(on_question.tolist())


def _why_unrated(vote: Judgment) -> Use:
    if vote.via == "consensus":
        return "one_text"
    if vote.a.is_reference or vote.b.is_reference:
        return "reference"
    return "no_pair"
