"""The question that somebody asked with `/compare`, and its answer."""

from pydantic import AwareDatetime, NonNegativeFloat, NonNegativeInt, PositiveInt

from transjury.records.base import Id, Person, Record


class Comparison(Record):
    """Which of these systems to ship. It is stored when they have been run.

    `systems` holds ids. On GitHub, `id` is the id of the comment that asked, and of its request.
    """

    id: Id
    words: str
    systems: tuple[str, ...]
    types: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    n: PositiveInt | None = None
    at: AwareDatetime
    author: Person | None = None
    issue: int | None = None


class StoredDecision(Record):
    """The verdict at the moment when a question settled. Systems are given by name.

    `people` holds the key of everyone whose votes counted then.
    """

    question: Id
    at: AwareDatetime
    ship: str
    ship_id: str
    ending: str
    sentence: str
    headline: str
    systems: tuple[str, ...]
    production: str | None = None
    chance: float | None = None
    cost: NonNegativeFloat | None = None
    rival: str | None = None
    rival_cost: NonNegativeFloat | None = None
    votes: NonNegativeInt
    voters: NonNegativeInt
    people: tuple[str, ...] = ()
