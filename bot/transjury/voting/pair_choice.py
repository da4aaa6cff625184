"""Chooses the next pairs to put before voters."""

import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury_scoring.ratings.choice import choose
from transjury_scoring.ratings.rating import rate
from transjury_scoring.text import composed

MAX_SHOWN = 12_000  # characters; an issue must hold two translations and their source


class Proposal(NamedTuple):
    entry: Entry
    a: str
    b: str


def choose_pairs(
    corpus: Corpus,
    count: int,
    rng: random.Random,
    *,
    entry_filter: EntryFilter = ALL_ENTRIES,
    cards: Scorecards | None = None,
) -> list[Proposal]:
    """Up to `count` pairs of different texts not yet judged, on entries with no open pair."""
    if count <= 0:
        return []
    busy = {pair.entry for pair in corpus.open_pairs}
    wanted = {
        entry.id: entry
        for entry in entry_filter.select(corpus.entries.values())
        if entry.id in corpus.outputs and entry.id not in busy
    }
    judged: dict[str, set[frozenset[str | None]]] = defaultdict(set)
    for vote in corpus.judgments:
        if (entry := wanted.get(vote.entry)) and vote.source_digest == entry.source_digest:
            judged[entry.id].add(_unordered(vote.a.text, vote.b.text))

    proposals = []
    if any(_has_unjudged_pair(_showable(corpus, entry), judged[entry]) for entry in wanted):
        proposals = _between_systems(Evidence(corpus, cards), wanted, count, rng)
    elif _is_lone(corpus):
        alone = [
            Proposal(entry, text, entry.reference)
            for entry in wanted.values()
            for text in _showable(corpus, entry.id) - {composed(entry.reference)}
            if _unordered(text, entry.reference) not in judged[entry.id]
            if len(entry.reference) <= MAX_SHOWN
        ]
        proposals = rng.sample(alone, min(count, len(alone)))
    return [Proposal(entry, *rng.sample((a, b), 2)) for entry, a, b in proposals]


def _between_systems(
    evidence: Evidence, wanted: dict[str, Entry], count: int, rng: random.Random
) -> list[Proposal]:
    corpus, pool = evidence.corpus, evidence.pool
    usable = np.zeros(pool.texts.shape, bool)
    for row, entry in enumerate(evidence.entries, 1):
        if entry.id in wanted:
            for system, text in corpus.translations(entry.id).items():
                usable[row, evidence.column[system]] = _can_be_shown(text)
    ratings = rate(pool, evidence.votes)
    generator = np.random.default_rng(rng.getrandbits(64))
    proposals = []
    for row, a, b in choose(ratings, evidence.votes, evidence.pending(), usable, count, generator):
        entry = evidence.entries[row - 1]
        texts = corpus.translations(entry.id)
        proposals.append(Proposal(entry, texts[evidence.systems[a]], texts[evidence.systems[b]]))
    return proposals


def _can_be_shown(text: str) -> bool:
    return len(text) <= MAX_SHOWN


def _showable(corpus: Corpus, entry: str) -> set[str]:
    return {composed(text) for text in corpus.translations(entry).values() if _can_be_shown(text)}


def _unordered(*texts: str | None) -> frozenset[str | None]:
    return frozenset(text and composed(text) for text in texts)


def _has_unjudged_pair(texts: set[str], judged: set[frozenset[str | None]]) -> bool:
    return (
        sum(pair <= texts for pair in judged if len(pair) == 2) < len(texts) * (len(texts) - 1) / 2
    )


def _is_lone(corpus: Corpus) -> bool:
    """Whether no entry has two systems' translations, so only the reference is left to meet."""
    return all(len(corpus.translations(entry)) < 2 for entry in corpus.outputs)
