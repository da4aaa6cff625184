"""The texts that systems are asked to translate."""

import re
import unicodedata
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, ConfigDict, StringConstraints, field_validator
from pydantic.dataclasses import dataclass

from transjury.records.base import Frozen, Id, Person, Record, digest
from transjury.records.entry_types import TYPE_RULES

EntryType = str  # a name in the table of entry types
Difficulty = Literal["basic", "intermediate", "advanced"]
Feature = Literal["math", "code", "directives", "roles"]
ENTRY_TYPES: tuple[EntryType, ...] = tuple(TYPE_RULES)
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

Text = Annotated[str, StringConstraints(pattern=r"\S")]
OptionalText = Annotated[str, StringConstraints(pattern=r"^$|\S")]
_PASSAGE_SUFFIX = re.compile(r"\.p-[0-9a-f]{10}$")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


# A dataclass with slots takes less memory, and most terms have several contexts.
@dataclass(
    frozen=True, slots=True, kw_only=True, config=ConfigDict(extra="forbid", defer_build=True)
)
class Context:
    """A sentence that shows a term in use."""

    text: Text
    origin: str = ""


class Entry(Frozen):
    """A source text, with a reference translation if there is one. If not, `reference` is empty.

    `alternatives` are other accepted translations of a term. `key_terms` are the ids of the term
    entries that the source uses, and `features` are the kinds of markup in it. `path` is a
    document's path within its folder. A `deleted` document is neither run nor priced.

    An update's `source` is a section as it is now. `old_source` and `old_translation` are empty if
    the section is new. `document` is the digest of the whole new source, which is stored beside it.
    """

    id: Id
    type: EntryType
    source: Text
    reference: OptionalText = ""
    domain: str
    difficulty: Difficulty = "intermediate"
    alternatives: tuple[str, ...] = ()
    contexts: tuple[Context, ...] = ()
    key_terms: tuple[str, ...] = ()
    features: tuple[Feature, ...] = ()
    origin: str = ""
    path: str = ""
    deleted: bool = False
    old_source: OptionalText = ""
    old_translation: OptionalText = ""
    document: Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{16})?$")] = ""
    model_written: bool = False
    author: Person | None = None
    added: AwareDatetime | None = None

    @field_validator("type")
    @classmethod
    def _is_known_type(cls, name: str) -> str:
        if name not in TYPE_RULES:
            raise ValueError(f"the type is one of {', '.join(TYPE_RULES)}")
        return name

    @property
    def source_digest(self) -> str:
        """A hash of the source. Outputs and votes keep it, to show which text they were for."""
        if self.is_update and not self.is_passage:
            return digest(self.source, self.old_source, self.old_translation)
        return digest(self.source)

    @property
    def references(self) -> tuple[str, ...]:
        """Every accepted translation: the reference and its alternatives. There may be none."""
        if self.reference:
            return (self.reference, *self.alternatives)
        return self.alternatives

    @property
    def is_passage(self) -> bool:
        """Whether this is one passage of a document or an update, and so is not stored."""
        rules = TYPE_RULES[self.type]
        return (rules.has_passages or rules.is_update) and document_id(self.id) != self.id

    @property
    def is_update(self) -> bool:
        return TYPE_RULES[self.type].is_update

    @property
    def is_divided(self) -> bool:
        """Whether people and the judge compare parts of it: passages, or an update's changes."""
        return self.has_passages or (self.is_update and not self.is_passage)

    @property
    def has_passages(self) -> bool:
        """Whether this is a whole document, which is compared passage by passage."""
        return TYPE_RULES[self.type].has_passages and not self.is_passage


class EntryFile(Record):
    """The content of one JSON file under `data/`."""

    entries: tuple[Entry, ...]


def duplicate_key(source: str) -> str:
    """Return a key that is equal for two texts that differ only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", source).casefold().split())


def id_from_issue(entry_type: EntryType, issue: int) -> str:
    return f"{entry_type}-issue-{issue}"


def id_from_content(entry_type: EntryType, source: str) -> str:
    """Return an id made from the source, so that adding the same text again gives the same id."""
    return f"{entry_type}-{digest(duplicate_key(source))[:10]}"


def passage_id(document: str, source: str, earlier_copies: int) -> str:
    """Return a passage's id. It comes from its own words, so it outlasts changes elsewhere."""
    return f"{document}.p-{digest(source, str(earlier_copies))[:10]}"


def document_id(item_id: str) -> str:
    """Return the id of the document that a passage is from. Any other id is returned as it is."""
    return _PASSAGE_SUFFIX.sub("", item_id)


def control_character_problem(text: str) -> str | None:
    """Return a phrase that names the first control character in a text, such as NUL."""
    found = _CONTROL_CHARACTER.search(text)
    if found is None:
        return None
    name = "a NUL" if found[0] == "\0" else "an invisible control"
    return f"holds {name} character (U+{ord(found[0]):04X}); remove it"
