"""A benchmark's outputs and votes, joined into the arrays that ratings are computed from."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from transjury.analysis.corpus import Corpus
from transjury.analysis.costs import Costs
from transjury.analysis.scorecards import Scorecards
from transjury.records.base import digest
from transjury.records.entries import ENTRY_TYPES, Entry
from transjury.records.judgments import Judgment, Side
from transjury_scoring.ratings.pool import (
    FAILED,
    MISSING,
    NAMED,
    RETIRED,
    Floats,
    Ints,
    Pool,
    Votes,
)
from transjury_scoring.ratings.signals import SIGNALS, Measured, entry_signals, standardise
from transjury_scoring.text import composed

SCORE = {"a": 1.0, "b": 0.0, "tie": 0.5, "neither": 0.5}
# Past this many outputs of one entry type, a sample stands for them (within a few Elo points).
SAMPLED_OUTPUTS = 8_000
Version = tuple[str, str]  # an entry's id, and the digest of its source at some time


class Evidence:
    """Columns are systems. Rows are entries, then the past versions of entries that have votes."""

    def __init__(self, corpus: Corpus, cards: Scorecards | None = None) -> None:
        self.corpus = corpus
        self._cards = cards or Scorecards(corpus)
        self._measured: dict[int, Floats] = {}
        self._known_authors: dict[Version, dict[str, list[int]]] = {}
        named = {side.system for vote in corpus.judgments for side in (vote.a, vote.b)}
        self.names = {system: system for system in named if system} | corpus.names
        self.systems = sorted(self.names, key=lambda system: (self.names[system], system))
        self.column = {system: column for column, system in enumerate(self.systems)}
        self.entries = [entry for entry in corpus.entries.values() if entry.id in corpus.outputs]

    @cached_property
    def costs(self) -> Costs:
        return Costs(self.corpus)

    @cached_property
    def pool(self) -> Pool:
        """With signals only if there are votes to weigh them by, as they take time to compute."""
        return self.build_pool(with_signals=bool(self._voted))

    def build_pool(self, *, with_signals: bool) -> Pool:
        rows = len(self.texts)
        stratum, weight = np.full(rows, RETIRED), np.zeros(rows)
        stratum[: len(self.entries)] = [ENTRY_TYPES.index(entry.type) for entry in self.entries]
        weight[: len(self.entries)] = self.weights
        signals = np.zeros((rows, len(self.systems), len(SIGNALS)), np.float32)
        if with_signals:
            needed = sorted({*self._voted, *np.flatnonzero(weight).tolist()})
            signals[needed] = standardise(self.signals(needed))
        return Pool.of_entries(self.texts, signals, stratum, weight)

    @cached_property
    def weights(self) -> Floats:
        """How many entries each one stands for. Voted entries are sampled apart from the rest."""
        groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for index, entry in enumerate(self.entries):
            groups[entry.type, index in self._voted].append(index)
        weights = np.zeros(len(self.entries))
        for members in groups.values():
            members.sort(key=lambda index: digest(self.entries[index].id))
            sample = members[: max(SAMPLED_OUTPUTS // len(self.systems), 200)]
            weights[sample] = len(members) / len(sample)
        return weights

    @property
    def votes(self) -> Votes:
        return self._counted[1]

    @property
    def counted(self) -> list[Judgment]:
        """The judgment behind each of `votes`: those between two systems' translations."""
        return self._counted[0]

    def pending(self) -> Votes:
        """The open pairs, as votes."""
        pairs = self.corpus.open_pairs
        found = (self._find((pair.entry, digest(pair.source)), pair.a, pair.b) for pair in pairs)
        return Votes.of([(0, *place, 0.5) for place in found if place])

    def authors(self, vote: Judgment, side: Side) -> list[int]:
        """The columns of every system that one side of a vote speaks for."""
        if side.system:
            return [self.column[side.system]]
        if side.text is None:
            return []
        return self._authors(version_of(vote)).get(composed(side.text), [])

    def signals(self, indices: list[int]) -> Floats:
        """[entry, system, signal] for these of `entries`, as measured."""
        for index in set(indices) - self._measured.keys():
            self._measured[index] = self._measure(self.entries[index])
        signals = np.array([self._measured[index] for index in indices], np.float32)
        return signals.reshape(len(indices), len(self.systems), len(SIGNALS))

    def judge_score(self, version: Version, text: str) -> float | None:
        scores = self._judge_scores.get(version)
        return scores.get(digest(text)) if scores else None

    def _measure(self, entry: Entry) -> Floats:
        version = entry.id, entry.source_digest
        measured, places = [], np.full(len(self.systems), -1)
        written = self.corpus.translations(entry.id)
        for place, (text, authors) in enumerate(self._by_text(version).items()):
            stored = written[self.systems[authors[0]]]  # scores are kept by the exact spelling
            scores, judge = self._cards.of(entry, stored), self.judge_score(version, stored)
            measured.append(Measured(text, len(authors), scores.chrf, len(scores.faults), judge))
            places[authors] = place
        signals = np.full((len(measured) + 1, len(SIGNALS)), np.nan, np.float32)
        if measured:
            signals[:-1] = entry_signals(
                composed(entry.source), composed(entry.reference), measured
            )
        return signals.take(places, 0)

    @cached_property
    def _judge_scores(self) -> dict[Version, dict[str, float]]:
        """Judges' scales differ, so each entry takes the one that scored most of its texts."""
        by_judge: dict[tuple[Version, str], dict[str, float]] = defaultdict(dict)
        for score in sorted(self.corpus.store.judge_scores, key=lambda score: score.at):
            entry = self.corpus.entries.get(score.entry)
            if entry and entry.source_digest == score.source_digest and not score.is_about(entry):
                continue  # the judge saw a reference that has been corrected since
            if score.score is not None:
                version = score.entry, score.source_digest
                by_judge[version, score.judge][score.text_digest] = score.score
        fullest_last = sorted(by_judge.items(), key=lambda item: len(item[1]))
        return {version: scores for (version, _), scores in fullest_last}

    @cached_property
    def _counted(self) -> tuple[list[Judgment], Votes]:
        judgments, votes = [], []
        entries = sorted({vote.entry for vote in self.corpus.judgments})
        number = {entry: index for index, entry in enumerate(entries)}
        for vote in self.corpus.judgments:
            a, b = vote.a.system, vote.b.system
            if a and b:
                place = (NAMED, self.column[a], self.column[b]) if a != b else None
            else:
                place = self._find(version_of(vote), vote.a.text, vote.b.text)
            if place and vote.via != "consensus":
                judgments.append(vote)
                votes.append((number[vote.entry], *place, SCORE[vote.winner]))
        return judgments, Votes.of(votes)

    @cached_property
    def _voted(self) -> set[int]:
        """Indices into `entries`."""
        return {
            row - 1 for row in np.unique(self.votes.row).tolist() if 0 < row <= len(self.entries)
        }

    def _find(self, version: Version, a: str | None, b: str | None) -> tuple[int, int, int] | None:
        """The row and columns of two different texts, if systems wrote both."""
        authors = self._authors(version)
        if a is None or b is None:
            return None
        a, b = composed(a), composed(b)
        if a != b and a in authors and b in authors:
            return self._rows[version], authors[a][0], authors[b][0]
        return None

    def _authors(self, version: Version) -> dict[str, list[int]]:
        if version not in self._known_authors:
            self._known_authors[version] = self._by_text(version)
        return self._known_authors[version]

    def _by_text(self, version: Version) -> dict[str, list[int]]:
        written = self._past.get(version)
        if written is None:
            written = self.corpus.translations(version[0]) if version in self._rows else {}
        authors: dict[str, list[int]] = {}
        for system in sorted(written, key=self.column.__getitem__):
            authors.setdefault(composed(written[system]), []).append(self.column[system])
        return authors

    @cached_property
    def texts(self) -> Ints:
        """As in `Pool`, without its first row."""
        texts = np.full((len(self._rows), len(self.systems)), MISSING, np.int16)
        for row, version in zip(texts, self._rows, strict=True):
            if version not in self._past:
                for output in self.corpus.outputs[version[0]]:
                    if output.status != "ok" and output.repeat == 0:
                        row[self.column[output.system]] = FAILED
            for authors in self._by_text(version).values():
                for column in authors:
                    row[column] = authors[0]
        return texts

    @cached_property
    def _rows(self) -> dict[Version, int]:
        current = [(entry.id, entry.source_digest) for entry in self.entries]
        return {version: row for row, version in enumerate([*current, *sorted(self._past)], 1)}

    @cached_property
    def _past(self) -> dict[Version, dict[str, str]]:
        """What systems wrote for voted sources that have since been edited or removed."""
        entries = self.corpus.entries
        voted = {version_of(v) for v in self.corpus.judgments if not (v.a.system and v.b.system)}
        past: dict[Version, dict[str, str]] = {
            (entry, source): {}
            for entry, source in voted
            if source and (entry not in entries or entries[entry].source_digest != source)
        }
        for output in self.corpus.store.outputs if past else ():
            written = past.get((output.entry, output.source_digest))
            shown = output.status == "ok" and output.repeat == 0
            if written is not None and shown and output.system in self.corpus.systems:
                written.setdefault(output.system, output.text)
        return past


def version_of(vote: Judgment) -> Version:
    return vote.entry, vote.source_digest or ""
