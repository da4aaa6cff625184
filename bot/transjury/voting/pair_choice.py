"""Choosing the next pairs to put before voters."""

import random
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury_scoring.ratings.choice import choose
from transjury_scoring.ratings.rating import rate
from transjury_scoring.text import composed

MAX_SHOWN = 12_000  # characters; an issue must hold two translations and their source

# Two texts, in no order. An imported vote has None in place of its texts.
_TwoTexts = frozenset[str | None]


class ChosenPair(NamedTuple):
    """Two translations of an entry that are worth a vote."""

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
) -> list[ChosenPair]:
    """Return up to `count` pairs of different texts that nobody has judged, with random sides.

    An entry that is already being judged gets no other pair.
    """
    if count <= 0:
        return []
    hidden = HiddenEntries(corpus)
    entries = {}
    for entry in entry_filter.select(corpus.entries.values()):
        if entry.id in corpus.outputs and entry.id not in hidden:
            entries[entry.id] = entry
    judged = _judged_texts(corpus, entries)
    if any(_has_unjudged_pair(corpus, entry_id, judged[entry_id]) for entry_id in entries):
        chosen = _between_systems(Evidence(corpus, cards), entries, count, rng)
    elif _has_no_rival_systems(corpus):
        candidates = _against_references(corpus, entries, judged)
        chosen = rng.sample(candidates, min(count, len(candidates)))
    else:
        return []
    return [_with_random_sides(pair, rng) for pair in chosen]


def _judged_texts(corpus: Corpus, entries: dict[str, Entry]) -> dict[str, set[_TwoTexts]]:
    """Return the pairs of texts that have a vote on the entry's present source, by entry id."""
    judged = defaultdict(set)
    for vote in corpus.judgments:
        entry = entries.get(vote.entry)
        if entry and vote.source_digest == entry.source_digest:
            judged[entry.id].add(_two_texts(vote.a.text, vote.b.text))
    return judged


def _has_unjudged_pair(corpus: Corpus, entry_id: str, judged: set[_TwoTexts]) -> bool:
    texts = _showable_texts(corpus, entry_id)
    return any(frozenset(two) not in judged for two in combinations(texts, 2))


def _between_systems(
    evidence: Evidence, entries: dict[str, Entry], count: int, rng: random.Random
) -> list[ChosenPair]:
    """Return the pairs of systems' texts from which the ratings would learn most."""
    corpus = evidence.corpus
    # The ratings' table has a column for each system, and a row for each entry from row 1 on.
    usable = np.zeros(evidence.pool.texts.shape, bool)
    for row, entry in enumerate(evidence.entries, 1):
        if entry.id in entries:
            for system, text in corpus.translations(entry.id).items():
                usable[row, evidence.column[system]] = _can_be_shown(text)
    ratings = rate(evidence.pool, evidence.votes)
    generator = np.random.default_rng(rng.getrandbits(64))
    cells = choose(ratings, evidence.votes, evidence.pending(), usable, count, generator)
    chosen = []
    for row, column_a, column_b in cells:
        entry = evidence.entries[row - 1]
        texts = corpus.translations(entry.id)
        a = texts[evidence.systems[column_a]]
        b = texts[evidence.systems[column_b]]
        chosen.append(ChosenPair(entry, a, b))
    return chosen


def _has_no_rival_systems(corpus: Corpus) -> bool:
    """Return whether no entry has translations from two systems."""
    return all(len(corpus.translations(entry_id)) < 2 for entry_id in corpus.outputs)


def _against_references(
    corpus: Corpus, entries: dict[str, Entry], judged: dict[str, set[_TwoTexts]]
) -> list[ChosenPair]:
    """Return every unjudged pair of a system's text and the entry's reference."""
    pairs = []
    for entry in entries.values():
        if not _can_be_shown(entry.reference):
            continue
        for text in _showable_texts(corpus, entry.id):
            texts = _two_texts(text, entry.reference)
            if len(texts) == 2 and texts not in judged[entry.id]:
                pairs.append(ChosenPair(entry, text, entry.reference))
    return pairs


def _with_random_sides(pair: ChosenPair, rng: random.Random) -> ChosenPair:
    a, b = rng.sample((pair.a, pair.b), 2)
    return ChosenPair(pair.entry, a, b)


def _can_be_shown(text: str) -> bool:
    return len(text) <= MAX_SHOWN


def _showable_texts(corpus: Corpus, entry_id: str) -> set[str]:
    texts = corpus.translations(entry_id).values()
    return {composed(text) for text in texts if _can_be_shown(text)}


def _two_texts(a: str | None, b: str | None) -> _TwoTexts:
    return frozenset(composed(text) if text else text for text in (a, b))
