"""Floors: systems that need no key, and that any model has to beat."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from transjury.records.base import digest
from transjury.records.outputs import System
from transjury.runs.terms import Terms

# `copy` leaves the source as it is, and `glossary` replaces its terms.
FLOORS = ("copy", "glossary")


@dataclass(frozen=True)
class Floor:
    system: System
    translate: Callable[[str], str]


def make_floor(name: str, terms: Terms, now: datetime) -> Floor:
    """Return one of the `FLOORS`."""
    uses_glossary = name == "glossary"
    glossary_digest = terms.digest if uses_glossary else ""
    system = System(
        id=digest("floor", name, glossary_digest),
        model=name,
        kind="floor",
        glossary_digest=glossary_digest,
        shown_glossary=bool(glossary_digest),
        created=now,
    )
    return Floor(system, terms.substitute if uses_glossary else str)
