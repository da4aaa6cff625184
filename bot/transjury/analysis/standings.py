"""Ratings, verdicts and all else that the votes say, each worked out when first asked for."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from transjury.analysis.automatic import Automatic, automatic_ranking
from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.verdict import Candidate, Verdict, too_few_systems, verdict
from transjury.analysis.vote_quality import VoteQuality, vote_quality
from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury_scoring.ratings.pool import Pool, Votes
from transjury_scoring.ratings.rating import Ratings, rate

HISTORY_POINTS = 12


@dataclass(frozen=True)
class Rated:
    """`system` is a name to show. Ranks can be shared, and mean nothing across groups.

    Votes link the systems of one `group`; group 1 has the most.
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
        self._evidence = evidence
        self._types = (entry_type,) if entry_type else ENTRY_TYPES
        self._entry_type = entry_type
        known = [evidence.corpus.systems.get(system) for system in evidence.systems]
        self._names = [evidence.names[system] for system in evidence.systems]
        self._models = [s.model if s else name for s, name in zip(known, self._names, strict=True)]
        self._floors = [system is not None and system.kind == "floor" for system in known]

    @property
    def votes(self) -> int:
        """How many votes compare two systems."""
        return len(self._votes.score)

    @cached_property
    def by_system(self) -> list[Rated]:
        """Only systems with votes are rated."""
        return _table(self._ratings, self._names, self._floors) if self.votes else []

    @cached_property
    def by_model(self) -> list[Rated]:
        if not self.votes:
            return []
        models, first, plays_for = np.unique(self._models, return_index=True, return_inverse=True)
        ratings = rate(self._pool, self._votes, plays_for)
        return _table(ratings, models.tolist(), [self._floors[system] for system in first])

    @cached_property
    def verdict(self) -> Verdict:
        if not self._names:
            return too_few_systems()
        return verdict(self._ratings, self.candidates, self.cost_covers)

    @cached_property
    def _ratings(self) -> Ratings:
        return rate(self._pool, self._votes)

    @cached_property
    def _pool(self) -> Pool:
        pool = self._evidence.pool
        return pool.within(ENTRY_TYPES.index(self._entry_type)) if self._entry_type else pool

    @cached_property
    def _votes(self) -> Votes:
        if not self._entry_type:
            return self._evidence.votes
        entries = self._evidence.corpus.entries
        mine = {entry.id for entry in entries.values() if entry.type == self._entry_type}
        keep = np.array([vote.entry in mine for vote in self._evidence.counted], bool)
        return self._evidence.votes.where(keep)

    @cached_property
    def candidates(self) -> list[Candidate]:
        evidence = self._evidence
        entries_run: Counter[str] = Counter()
        for entry in evidence.entries:
            if entry.type in self._types:
                outputs = evidence.corpus.outputs[entry.id]
                entries_run.update(output.system for output in outputs if output.repeat == 0)
        candidates = []
        for system, name, floor in zip(evidence.systems, self._names, self._floors, strict=True):
            cost = evidence.costs.of(system, self._entry_type)
            candidates.append(Candidate(name, floor, entries_run[system], cost.dollars))
        return candidates

    @property
    def cost_covers(self) -> str:
        """The entries that the candidates' costs are for, as in "all 40 paragraphs"."""
        return self._evidence.costs.covers(self._entry_type)


class Standings(Scope):
    @cached_property
    def by_type(self) -> dict[EntryType, Scope]:
        """For each type that has outputs or votes."""
        present = {entry.type for entry in self._evidence.entries}
        scopes = {kind: Scope(self._evidence, kind) for kind in ENTRY_TYPES}
        return {kind: scope for kind, scope in scopes.items() if kind in present or scope.votes}

    @cached_property
    def automatic(self) -> list[Automatic]:
        """A ranking that no vote went into. Show it apart from the ratings."""
        return automatic_ranking(self._evidence)

    @cached_property
    def quality(self) -> VoteQuality:
        return vote_quality(self._evidence)

    @cached_property
    def head_to_head(self) -> dict[tuple[str, str], Tally]:
        """The first system's results against the second, in both orders, for those that met."""
        if not self.votes:
            return {}
        _, row, a, b, score = self._votes
        left, right = (self._pool.authors(row, text).astype(np.float32) for text in (a, b))
        won, tied, lost = (left[score == s].T @ right[score == s] for s in (1, 0.5, 0))
        wins, ties = (won + lost.T).astype(int), (tied + tied.T).astype(int)
        return {
            (self._names[x], self._names[y]): Tally(*map(int, (wins[x, y], ties[x, y], wins[y, x])))
            for x, y in np.argwhere(wins + ties + wins.T)
        }

    @cached_property
    def history(self) -> list[Snapshot]:
        """The ratings after evenly spaced numbers of votes, with today's outputs."""
        counts = np.unique(np.ceil(np.linspace(0, self.votes, HISTORY_POINTS + 1)).astype(int))[1:]
        snapshots = []
        for count in counts.tolist():
            ratings = rate(self._pool, self._votes.where(np.arange(self.votes) < count))
            at = self._evidence.counted[count - 1].at
            snapshots.append(Snapshot(at, count, _table(ratings, self._names, self._floors)))
        return snapshots


def standings(corpus: Corpus, cards: Scorecards | None = None) -> Standings:
    return Standings(Evidence(corpus, cards))


def _table(ratings: Ratings, names: list[str], floors: list[bool]) -> list[Rated]:
    rating, low, high, rank = (column.tolist() for column in ratings.table)
    votes = ratings.likelihood.votes.tolist()
    sizes, first = (ratings.together @ votes).tolist(), ratings.together.argmax(1).tolist()
    rated = [index for index, count in enumerate(votes) if count]
    groups = sorted({first[index] for index in rated}, key=lambda group: (-sizes[group], group))
    rows = (
        Rated(
            names[i],
            rating[i],
            low[i],
            high[i],
            votes[i],
            rank[i],
            groups.index(first[i]) + 1,
            floors[i],
        )
        for i in rated
    )
    return sorted(rows, key=lambda row: (row.group, -row.rating, row.system))
