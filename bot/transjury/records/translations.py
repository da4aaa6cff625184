"""Translations by people, and the exercises that ask for them."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from transjury.records.base import Id, Person, Record

Reason = Literal["register", "region", "context", "abbreviation", "technical", "other"]


class Translation(Record):
    """A person's translation. `saw_others` means that they had other translations in view."""

    id: Id
    entry: str
    source_digest: str | None = None
    text: str
    author: Person
    at: AwareDatetime
    confidence: Annotated[int, Field(ge=1, le=5)] | None = None
    notes: str = ""
    saw_others: bool = False
    exercise: str | None = None


class Explanation(Record):
    """Why a translation, named by its id, differs from the reference."""

    translation: Id
    reason: Reason
    note: str = ""
    at: AwareDatetime


class Exercise(Record):
    """Entries that one person was given to translate. `id` is that of the comment that asked."""

    id: Id
    person: Person
    entries: tuple[str, ...]
    source_digests: tuple[str, ...]
    created: AwareDatetime
    issue: int | None = None
