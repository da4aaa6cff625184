"""The committed snapshot of the glossary."""

from transjury.records.base import Frozen, Record, digest


class GlossaryTerm(Frozen):
    source: str
    target: str
    context: str = ""


class Glossary(Record):
    origin: str = ""
    terms: tuple[GlossaryTerm, ...] = ()

    @property
    def digest(self) -> str:
        return digest(*(f"{term.source}\t{term.target}" for term in self.terms))
