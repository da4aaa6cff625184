"""Choosing the next pairs to put before voters: a few for judging issues, or a whole deck."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from transjury.analysis.blindness import Giveaways, HiddenEntries
from transjury.analysis.contest import Contest
from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.items import Item
from transjury.analysis.question import (
    current_question,
    current_systems,
    production_system,
    retired_systems,
    stored_decision,
)
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.votable import MAX_SHOWN, votable_texts
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury_scoring.ratings import choice
from transjury_scoring.ratings.arrays import Mask
from transjury_scoring.ratings.choice import Aim, Choice
from transjury_scoring.ratings.model import Ratings
from transjury_scoring.text import composed


class ChosenPair(NamedTuple):
    """Two translations of an item that are worth a vote. A passage is an entry of its own."""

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

    An item that is already being judged gets no other pair.
    """
    if count <= 0 or not corpus.outputs:
        return []
    question = current_question(corpus)
    if entry_filter != ALL_ENTRIES:
        question = replace(question, entry_filter=entry_filter)
    return pairs_for(Contest(Evidence(corpus, cards, question)), count, rng, entry_filter)


def pairs_for(
    contest: Contest, count: int, rng: random.Random, entry_filter: EntryFilter = ALL_ENTRIES
) -> list[ChosenPair]:
    """Return the same as `choose_pairs`, from votes that have already been fitted."""
    evidence = contest.evidence
    hidden = HiddenEntries(evidence.corpus)
    items = _items(evidence)
    is_free = [entry_filter.matches(item.entry) and item.id not in hidden for item in items]

    if all(len(item.texts) < 2 for item in evidence.table.items):
        free = [item for item, allowed in zip(items, is_free, strict=True) if allowed]
        pairs = _against_references(evidence.corpus, free)
        chosen = rng.sample(pairs, min(count, len(pairs)))
        return [_with_random_sides(pair, rng) for pair in chosen]

    aim = _aim(contest)
    aim.usable[: len(items)] &= np.array(is_free, bool)[:, None]
    choices = choice.choose(aim, evidence.pending(), count, _generator(rng))
    return _with_texts(evidence, choices, rng)


def choose_deck(
    corpus: Corpus,
    count: int,
    rng: random.Random,
    *,
    fresh_only: bool = False,
    cards: Scorecards | None = None,
) -> list[ChosenPair]:
    """Return up to `count` different pairs, for voters to draw from at random.

    An item may have several pairs. With `fresh_only`, no pair has a vote yet and the list is as
    long as it can be, with the most useful pairs first.
    """
    if count <= 0 or not corpus.outputs:
        return []
    evidence = Evidence(corpus, cards)
    aim = _aim(Contest(evidence))
    choices = choice.choose_deck(aim, count, _generator(rng), fresh_only=fresh_only)
    return _with_texts(evidence, choices, rng)


def _aim(contest: Contest) -> Aim:
    """Aim at the question while it is open, and afterwards at the whole order."""
    evidence = contest.evidence
    corpus, question = evidence.corpus, evidence.question
    usable = votable_texts(evidence) & _in_play(evidence)
    if contest.decision is None or contest.is_settled or stored_decision(corpus, question):
        return Aim(Ratings(evidence.model), None, usable)

    usable &= contest.ratings.has_item[:, None]
    if question.systems:
        usable &= contest.contenders
    return Aim(contest.ratings, contest.decision, usable)


def _in_play(evidence: Evidence) -> Mask:
    """Return which systems are paired: all that are not retired or superseded."""
    corpus = evidence.corpus
    systems = {*current_systems(corpus), *evidence.question.systems} - retired_systems(corpus)
    production = production_system(corpus)
    return np.array([one in systems or one == production for one in evidence.systems], bool)


def _items(evidence: Evidence) -> list[Item]:
    """Return the item of each row of the pool, but for the rows that only carry votes."""
    return [evidence.table.items[row] for row in evidence.rows.tolist()]


def _with_texts(evidence: Evidence, choices: list[Choice], rng: random.Random) -> list[ChosenPair]:
    pairs = []
    for row, a, b in choices:
        item = evidence.table.items[evidence.rows[row]]
        text_a, text_b = item.texts[evidence.systems[a]], item.texts[evidence.systems[b]]
        pairs.append(_with_random_sides(ChosenPair(item.entry, text_a, text_b), rng))
    return pairs


def _against_references(corpus: Corpus, items: list[Item]) -> list[ChosenPair]:
    """Return every unjudged pair of a lone system's text and the item's reference."""
    judged = defaultdict(set)
    for vote in corpus.judgments:
        texts = frozenset(composed(side.text or "") for side in (vote.a, vote.b))
        judged[vote.entry, vote.source_digest].add(texts)

    giveaways = Giveaways(corpus)
    pairs = []
    for item in items:
        # Every reveal shows the reference, so a voter would know it.
        if item.entry.deleted or giveaways.has_reveal(item.entry):
            continue
        reference = item.entry.reference
        for text in item.texts.values():
            texts = frozenset((composed(text), composed(reference)))
            is_new = len(texts) == 2 and texts not in judged[item.id, item.entry.source_digest]
            if reference and is_new and max(len(text), len(reference)) <= MAX_SHOWN:
                pairs.append(ChosenPair(item.entry, text, reference))
    return pairs


def _with_random_sides(pair: ChosenPair, rng: random.Random) -> ChosenPair:
    a, b = rng.sample((pair.a, pair.b), 2)
    return ChosenPair(pair.entry, a, b)


def _generator(rng: random.Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(64))
