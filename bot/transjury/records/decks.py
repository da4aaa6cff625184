"""Decks: the pairs that the voting page draws from. No record here names a system."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from transjury.records.base import Frozen, Id, Record, digest

MAX_DECK_SIZE = 36 * 36  # a ballot names a pair with two digits of base 36


class DeckPair(Frozen):
    """Two translations of an item. `source`, `a` and `b` are the digests of the texts.

    `plain_winner` is set only for a check, a pair whose answer is plain to anyone who reads it.
    """

    entry: str
    source: str
    a: str
    b: str
    plain_winner: Literal["a", "b"] | None = None

    @property
    def key(self) -> str:
        """An id that is the same in every deck, and when the texts change sides."""
        return pair_key(self.entry, self.source, self.a, self.b)


class Deck(Record):
    """Pairs drawn for one question. A deck is kept for ever, so a late ballot still counts.

    `basis` is a digest of the question and the texts that it was drawn from, and `votes_before`
    is how many votes were stored then. Both tell when a new deck is due.
    """

    id: Id
    created: AwareDatetime
    basis: str
    votes_before: int
    pairs: Annotated[tuple[DeckPair, ...], Field(max_length=MAX_DECK_SIZE)]


class DeckText(Record):
    """A translation that is not a whole output, such as a passage. It is stored only once."""

    text: str


def pair_key(entry: str, source_digest: str, a_digest: str, b_digest: str) -> str:
    """Return the id of two texts for one source, in whichever order they are shown."""
    return digest(entry, source_digest, *sorted((a_digest, b_digest)))
