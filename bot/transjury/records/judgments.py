"""Blind pairs and the votes cast on them."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from transjury.records.base import Frozen, Id, Person, Record, digest
from transjury.records.decks import pair_key

Winner = Literal["a", "b", "tie", "neither"]
OutOfFive = Annotated[float, Field(ge=0, le=5)]


class Pair(Record):
    """Two texts waiting for votes. It names no system, and is removed once revealed."""

    id: Id
    entry: str
    source: str
    a: str
    b: str
    votes_wanted: int = 1
    created: AwareDatetime
    issue: int | None = None
    asked_by: int | None = None


class Side(Frozen):
    """One of the two texts in a vote. An imported vote has no text, and names a system instead."""

    text: str | None = None
    system: str | None = None
    is_reference: bool = False
    accuracy: OutOfFive | None = None
    fluency: OutOfFive | None = None


class Judgment(Record):
    """One person's vote. `consensus` is qebench's rating of one text that two systems shared."""

    pair: Id
    entry: str
    source_digest: str | None = None
    a: Side
    b: Side
    winner: Winner
    voter: Person
    at: AwareDatetime
    via: Literal["reaction", "comment", "ballot", "import", "consensus"]
    note: str = ""
    issue: int | None = None
    seconds: Annotated[float, Field(ge=0)] | None = None  # how long the voter took

    @property
    def texts_key(self) -> str:
        """An id of the item and its two texts, the same wherever they were shown."""
        if self.source_digest is None or self.a.text is None or self.b.text is None:
            return self.pair
        return pair_key(self.entry, self.source_digest, digest(self.a.text), digest(self.b.text))


class HeldVote(Record):
    """A vote from an account that the `voting` rules left out. It counts if they come to allow it.

    `account_days` is the account's age when it voted, so waiting alone releases no vote.
    """

    judgment: Judgment
    account_days: int
