"""The committed snapshot of the glossary."""

from transjury.records.base import Frozen, Record, digest
from transjury.records.entries import duplicate_key


class GlossaryTerm(Frozen):
    source: str
    target: str
    context: str = ""


class Glossary(Record):
    """`origin` is the `glossary_path` that the terms were read from.

    If that is a file, `origin_digest` is a hash of the terms that it had then.
    """

    origin: str = ""
    origin_digest: str = ""
    terms: tuple[GlossaryTerm, ...] = ()

    @property
    def digest(self) -> str:
        """A hash of the terms. It is part of the id of a system that is shown the glossary."""
        return digest(*(f"{term.source}\t{term.target}" for term in self.terms))

    def by_source(self) -> dict[str, list[GlossaryTerm]]:
        """Group the terms by their source's `duplicate_key`. A source may be listed twice."""
        groups: dict[str, list[GlossaryTerm]] = {}
        for term in self.terms:
            groups.setdefault(duplicate_key(term.source), []).append(term)
        return groups
