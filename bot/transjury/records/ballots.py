"""What is kept of a ballot beside its votes."""

from typing import Literal

from pydantic import AwareDatetime

from transjury.records.base import Frozen, Id, Person, Record

# Why an answer was not stored.
LeftOut = Literal["repeated", "forwarded", "unknown_deck", "unknown_pair", "over_limit"]


class TakenAnswers(Frozen):
    """The answers that were taken from one ballot, as the numbers of their pairs in its deck."""

    deck: str
    browser: str
    numbers: tuple[int, ...]


class CheckAnswer(Frozen):
    """How a check was answered. `passed` is None for "neither", which shows nothing either way."""

    pair: str
    passed: bool | None = None


class Receipt(Record):
    """What became of the ballots in one post or file. The votes are stored as judgments.

    It lets a later pass write the same reply, and it says whose answers these are.
    """

    id: Id
    voter: Person
    at: AwareDatetime
    taken: tuple[TakenAnswers, ...] = ()
    checks: tuple[CheckAnswer, ...] = ()
    left_out: dict[LeftOut, int]
    outdated: int = 0  # of the votes, how many are on a source that had changed by then
    held: bool = False
    issue: int | None = None

    @property
    def answers_taken(self) -> int:
        """How many answers were stored, checks included."""
        return sum(len(taken.numbers) for taken in self.taken)

    @property
    def votes(self) -> int:
        return self.answers_taken - len(self.checks)
