"""Drawing a deck for the voting page, and deciding when a new one is due."""

import random
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from transjury.analysis.blindness import REVEALED_VOTES
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_question, stored_decision
from transjury.records.base import digest
from transjury.records.decks import Deck, DeckPair, DeckText
from transjury.records.entries import Entry

if TYPE_CHECKING:
    from transjury.analysis.scorecards import Scorecards

DECK_SIZE = 1_000  # without the checks
# After this many votes the ratings know enough to choose better pairs.
VOTES_FOR_A_NEW_DECK = 100


def renew_deck(corpus: Corpus, now: datetime, cards: "Scorecards | None" = None) -> Deck | None:
    """Store a new deck if one is due, and return it.

    One is due when the question or its texts have changed, or when many votes have come in.
    """
    store = corpus.store
    latest = store.latest_deck()
    basis = _basis(corpus)
    if latest and latest.basis == basis and not _is_stale(corpus, latest):
        return None
    pairs, texts = _draw(corpus, random.Random(f"{basis} {now.isoformat()}"), cards)
    latest_pairs = latest.pairs if latest else ()
    if _keys_without_checks(pairs) == _keys_without_checks(latest_pairs):
        return None  # voters would get the same pairs
    deck = Deck(
        id=digest(now.isoformat(), *(pair.key for pair in pairs))[:10],
        created=now,
        basis=basis,
        votes_before=len(corpus.judgments),
        pairs=pairs,
    )
    _store_new_texts(corpus, deck, texts)
    store.add_deck(deck)
    return deck


def _basis(corpus: Corpus) -> str:
    """Return a digest of all that a deck is drawn from, except the votes."""
    config = corpus.config
    asked = current_question(corpus)
    is_decided = stored_decision(corpus, asked) is not None
    question = repr((asked, is_decided, config.production, config.retired))
    present = [entry for entry in corpus.entries.values() if not entry.deleted]
    sources = [entry.id + entry.source_digest for entry in present]
    output_files = corpus.store.outputs.names()
    return digest(question, *sources, *output_files)


def _is_stale(corpus: Corpus, deck: Deck) -> bool:
    new_votes = len(corpus.judgments) - deck.votes_before
    if new_votes >= min(VOTES_FOR_A_NEW_DECK, len(deck.pairs) / 2):
        return True
    # One reveal can take many pairs off the page, because a text is in several.
    named = set()
    for vote in corpus.judgments:
        if vote.via in REVEALED_VOTES:
            named.add((vote.source_digest, digest(vote.a.text or "")))
            named.add((vote.source_digest, digest(vote.b.text or "")))
    lost = sum((one.source, one.a) in named or (one.source, one.b) in named for one in deck.pairs)
    return lost > len(deck.pairs) / 2


def _draw(
    corpus: Corpus, rng: random.Random, cards: "Scorecards | None"
) -> tuple[tuple[DeckPair, ...], set[str]]:
    """Return a deck's pairs in random order, and those of its texts that are no whole output."""
    # These load the statistics, which a pass that draws no deck does not need.
    from transjury.analysis.scorecards import Scorecards
    from transjury.voting.check_pairs import make_checks
    from transjury.voting.pair_choice import ChosenPair, choose_deck

    cards = cards or Scorecards(corpus)
    chosen = choose_deck(corpus, DECK_SIZE, rng, cards=cards)
    checks = make_checks(chosen, rng, cards)
    pairs = [_deck_pair(pair.entry, pair.a, pair.b) for pair in chosen]
    pairs += [_deck_pair(check.entry, check.a, check.b, check.plain_winner) for check in checks]
    rng.shuffle(pairs)

    texts: set[str] = set()
    for entry, a, b in chosen + [ChosenPair(one.entry, one.a, one.b) for one in checks]:
        whole_outputs = {output.text for output in corpus.outputs.get(entry.id, ())}
        cleaned = set(corpus.cleaned_texts(entry).values())  # no output's file holds these
        texts |= {a, b} - (whole_outputs - cleaned)
    return tuple(pairs), texts


def _deck_pair(
    entry: Entry, a: str, b: str, plain_winner: Literal["a", "b"] | None = None
) -> DeckPair:
    return DeckPair(
        entry=entry.id,
        source=entry.source_digest,
        a=digest(a),
        b=digest(b),
        plain_winner=plain_winner,
    )


def _keys_without_checks(pairs: tuple[DeckPair, ...]) -> set[str]:
    """Return the keys of the pairs, leaving out the checks."""
    return {pair.key for pair in pairs if pair.plain_winner is None}


def _store_new_texts(corpus: Corpus, deck: Deck, texts: set[str]) -> None:
    folder = corpus.store.deck_texts
    new = texts - {stored.text for stored in folder}
    if new:
        folder.add(deck.id, [DeckText(text=text) for text in sorted(new)])
