"""Reading stored decks. A deck holds digests, and this finds the texts behind them."""

from collections.abc import Iterable
from typing import NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import find_entry
from transjury.records.base import digest
from transjury.records.decks import DeckPair


class ShownPair(NamedTuple):
    """A pair as the voting page gets it. Nothing here says whether it is a check.

    `number` is its place in the deck, and `key` is the same in every deck that holds it.
    """

    number: int
    key: str
    entry: str
    source: str
    a: str
    b: str


class ShownDeck(NamedTuple):
    id: str
    pairs: list[ShownPair]


def current_deck(corpus: Corpus) -> ShownDeck | None:
    """Return the deck that voters draw from now, or None if there is nothing to vote on.

    A pair is left out if its source has changed, or its document was deleted.
    """
    deck = corpus.store.latest_deck()
    if deck is None:
        return None
    texts = find_texts(corpus, deck.pairs)
    shown = []
    for number, pair in enumerate(deck.pairs):
        entry = find_entry(corpus, pair.entry)
        if entry is None or entry.deleted or entry.source_digest != pair.source:
            continue
        if pair.a in texts and pair.b in texts:
            a, b = texts[pair.a], texts[pair.b]
            shown.append(ShownPair(number, pair.key, pair.entry, entry.source, a, b))
    return ShownDeck(deck.id, shown) if shown else None


def find_texts(corpus: Corpus, pairs: Iterable[DeckPair]) -> dict[str, str]:
    """Return the translations in these pairs, by digest.

    Each is a whole output, or was stored with a deck. Neither kind of file is ever removed.
    """
    wanted: set[str] = set()
    candidates = {stored.text for stored in corpus.store.deck_texts}
    for pair in pairs:
        wanted.update((pair.a, pair.b))
        candidates.update(output.text for output in corpus.stored_outputs.get(pair.entry))
    found = {}
    for text in candidates:
        text_digest = digest(text)
        if text_digest in wanted:
            found[text_digest] = text
    return found
