"""Ratings, verdicts and all else that the votes say, each worked out when first asked for."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from transjury.analysis.contest import Candidate, Contest, candidates_of
from transjury.analysis.corpus import Corpus
from transjury.analysis.decisions import keep_decision
from transjury.analysis.differences import Differences, question_differences
from transjury.analysis.evidence import Evidence
from transjury.analysis.question import Question, stored_decision
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.verdict import Verdict, scope_sentence, too_few_systems, verdict
from transjury.analysis.vote_quality import VoteQuality, vote_quality
from transjury.analysis.voter_weights import VoterWeight, voter_weights
from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury_scoring.ratings.arrays import Floats, gap_variances, logistic
from transjury_scoring.ratings.model import RatingModel, Ratings, linked_by
from transjury_scoring.ratings.posterior import Normal
from transjury_scoring.ratings.table import rating_table

HISTORY_POINTS = 12
# Past this many entries, the differences between systems come from a sample.
MOST_ENTRIES_COMPARED = 2_000


@dataclass(frozen=True)
class Rated:
    """A row of a table of ratings. `system` is a name to show.

    Votes link the systems of one `group`, and group 1 has the most votes. Ranks can be shared,
    and mean nothing across groups.
    """

    system: str
    rating: float
    low: float
    high: float
    votes: int
    rank: int
    group: int
    is_floor: bool


class Tally(NamedTuple):
    wins: int
    ties: int
    losses: int


class Snapshot(NamedTuple):
    at: datetime
    votes: int
    by_system: list[Rated]


class Scope:
    """The standings on one entry type, or on all. Tables go group by group, best first."""

    def __init__(self, evidence: Evidence, entry_type: EntryType | None = None) -> None:
        self.evidence = evidence
        self._entry_type = entry_type

    @property
    def votes(self) -> int:
        """How many votes compare two systems."""
        return int(self.ratings.has_vote.sum()) if self.evidence.counted else 0

    @cached_property
    def by_system(self) -> list[Rated]:
        """Only systems with votes are rated."""
        if not self.votes:
            return []
        return _rows(self.ratings.posterior, self.ratings.sides, self.candidates)

    @cached_property
    def by_model(self) -> list[Rated]:
        """A model's rating is the mean of those of its systems that have votes."""
        if not self.votes:
            return []
        evidence = self.evidence
        columns: dict[str, list[int]] = {}
        for column in np.flatnonzero(self.ratings.votes_by_system).tolist():
            columns.setdefault(evidence.models[column], []).append(column)

        members = np.zeros((len(evidence.systems), len(columns)), np.float32)
        models = []
        for number, (model, own) in enumerate(columns.items()):
            members[own, number] = 1
            models.append(Candidate(model, self.candidates[own[0]].is_floor, None))
        means = members / members.sum(0)
        mean, covariance = self.ratings.posterior
        posterior = Normal(mean @ means, means.T @ covariance @ means)

        # A vote between two prompts of one model is no vote on that model.
        sides = self.ratings.sides
        sides = np.sign((sides > 0) @ members) - np.sign((sides < 0) @ members)
        return _rows(posterior, sides, models)

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdict_now

    @cached_property
    def verdict_now(self) -> Verdict:
        """What the votes say today, whatever was decided earlier."""
        return verdict(self.contest) if self.evidence.systems else too_few_systems()

    @cached_property
    def contest(self) -> Contest:
        return Contest(self.evidence, self._entry_type)

    @cached_property
    def ratings(self) -> Ratings:
        if self._entry_type is None:
            return Ratings(self.evidence.model)
        types = []
        for number, stratum in enumerate(self.evidence.strata):
            if stratum.entry_type == self._entry_type:
                types.append(number)
        return Ratings(self.evidence.model, types)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates_of(self.evidence, self.evidence.costs, self._entry_type)

    @property
    def cost_covers(self) -> str:
        """The entries that the candidates' costs are for, as in "all 40 paragraphs"."""
        return self.evidence.costs.covers(self._entry_type)

    def between(self, first: str, second: str) -> tuple[float, float]:
        """Return the chance that the first named system is better, and its share of their games."""
        names = [candidate.name for candidate in self.candidates]
        a, b = names.index(first), names.index(second)
        mean, covariance = self.ratings.posterior
        error = np.sqrt(gap_variances(covariance)[a, b] + 1e-6)
        gap = mean[a] - mean[b]
        return NormalDist().cdf(gap / error), float(logistic(gap))


class Standings(Scope):
    """The standings on all entries. The verdict answers the evidence's question."""

    @cached_property
    def verdict(self) -> Verdict:
        """The stored decision if the question has one, or else what the votes say today."""
        corpus = self.evidence.corpus
        decision = stored_decision(corpus, self.evidence.question)
        return keep_decision(corpus, decision, self.verdict_now) if decision else self.verdict_now

    @property
    def sentence_under_question(self) -> str:
        """The verdict's sentence, for a place that has just said which entries it is about."""
        # A stored decision has only its whole sentence, so the part is cut out.
        scope = scope_sentence(self.contest) if self.evidence.systems else ""
        return self.verdict.sentence.replace(f" {scope}", "") if scope else self.verdict.sentence

    @cached_property
    def by_type(self) -> dict[EntryType, Scope]:
        """A scope for each type that has outputs."""
        present = {stratum.entry_type for stratum in self.evidence.strata}
        types = [entry_type for entry_type in ENTRY_TYPES if entry_type in present]
        return {entry_type: Scope(self.evidence, entry_type) for entry_type in types}

    @cached_property
    def differences(self) -> list[Differences]:
        """How the question's systems differ. No vote goes into it, so show it apart."""
        evidence = self.evidence
        return question_differences(
            evidence.corpus, evidence.cards, evidence.question, MOST_ENTRIES_COMPARED
        )

    @cached_property
    def quality(self) -> VoteQuality:
        return vote_quality(self.evidence)

    @cached_property
    def voters(self) -> list[VoterWeight]:
        """How much each person counts. This is for the maintainer, and is never published."""
        return voter_weights(self.evidence)

    @cached_property
    def head_to_head(self) -> dict[tuple[str, str], Tally]:
        """The first system's results against the second, in both orders, for those that met."""
        return tallies(self.ratings, self.candidates) if self.votes else {}

    @cached_property
    def history(self) -> list[Snapshot]:
        """The ratings after evenly spaced numbers of votes, with today's outputs."""
        evidence = self.evidence
        counts = np.ceil(np.linspace(0, self.votes, HISTORY_POINTS + 1))
        snapshots = []
        for count in sorted(set(counts.astype(int).tolist()))[1:]:
            first_votes = evidence.votes.where(np.arange(count))
            ratings = Ratings(RatingModel(evidence.pool, first_votes, evidence.conduct))
            rows = _rows(ratings.posterior, ratings.sides, self.candidates)
            snapshots.append(Snapshot(evidence.counted[count - 1].at, count, rows))
        return snapshots


def standings(
    corpus: Corpus, cards: Scorecards | None = None, question: Question | None = None
) -> Standings:
    """Return the standings, with a verdict on the given question or else on the current one."""
    return Standings(Evidence(corpus, cards, question))


def tallies(ratings: Ratings, candidates: list[Candidate]) -> dict[tuple[str, str], Tally]:
    """Count each system's wins, ties and losses against each that it met, by their names."""
    score = ratings.model.votes.score[ratings.has_vote]
    left = (ratings.sides > 0).astype(np.float32)
    right = (ratings.sides < 0).astype(np.float32)
    wins = left[score == 1].T @ right[score == 1] + right[score == 0].T @ left[score == 0]
    ties = left[score == 0.5].T @ right[score == 0.5]
    ties = ties + ties.T

    found = {}
    for a, b in np.argwhere(wins + ties + wins.T):
        names = (candidates[a].name, candidates[b].name)
        found[names] = Tally(int(wins[a, b]), int(ties[a, b]), int(wins[b, a]))
    return found


def _rows(posterior: Normal, sides: Floats, candidates: list[Candidate]) -> list[Rated]:
    """Return a row for each candidate that has votes. `sides` says who took part in each vote."""
    votes = np.abs(sides).sum(0).astype(int)
    linked = linked_by(sides)
    table = rating_table(posterior, linked, votes)

    # A group is known by its first member.
    group_of = linked.argmax(1)
    votes_in_group = linked @ votes
    groups = sorted(set(group_of[votes > 0]), key=lambda group: (-votes_in_group[group], group))

    rows = []
    for column in np.flatnonzero(votes):
        row = Rated(
            system=candidates[column].name,
            rating=float(table.rating[column]),
            low=float(table.low[column]),
            high=float(table.high[column]),
            votes=int(votes[column]),
            rank=int(table.rank[column]),
            group=groups.index(group_of[column]) + 1,
            is_floor=candidates[column].is_floor,
        )
        rows.append(row)
    return sorted(rows, key=lambda row: (row.group, -row.rating, row.system))
