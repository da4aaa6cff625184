"""The texts that systems are asked to translate."""

import re
import unicodedata
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, ConfigDict, StringConstraints
from pydantic.dataclasses import dataclass

from transjury.records.base import Id, Model, Person, Record, digest

EntryType = Literal["term", "sentence", "paragraph"]
Difficulty = Literal["basic", "intermediate", "advanced"]
Feature = Literal["math", "code", "directives", "roles"]
ENTRY_TYPES: tuple[EntryType, ...] = get_args(EntryType)
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

# Characters in a source or reference; a judging issue must hold a source and two translations.
MAX_LENGTH: dict[EntryType, int] = {"term": 200, "sentence": 2_000, "paragraph": 8_000}

Text = Annotated[str, StringConstraints(pattern=r"\S")]
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


# Slots, as for outputs: most terms have several.
@dataclass(
    frozen=True, slots=True, kw_only=True, config=ConfigDict(extra="forbid", defer_build=True)
)
class Context:
    """A sentence that shows a term in use."""

    text: Text
    origin: str = ""


class Entry(Model):
    id: Id
    type: EntryType
    source: Text
    reference: Text
    domain: str
    difficulty: Difficulty = "intermediate"
    alternatives: tuple[str, ...] = ()
    contexts: tuple[Context, ...] = ()
    key_terms: tuple[str, ...] = ()
    features: tuple[Feature, ...] = ()
    origin: str = ""
    model_written: bool = False
    author: Person | None = None
    added: AwareDatetime | None = None

    @property
    def source_digest(self) -> str:
        return digest(self.source)


class EntryFile(Record):
    entries: tuple[Entry, ...]


def duplicate_key(source: str) -> str:
    """Equal for two sources that differ only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", source).casefold().split())


def id_from_issue(entry_type: EntryType, issue: int) -> str:
    return f"{entry_type}-issue-{issue}"


def id_from_content(entry_type: EntryType, source: str) -> str:
    return f"{entry_type}-{digest(duplicate_key(source))[:10]}"


def control_character_problem(text: str) -> str | None:
    """Return a phrase that names the first control character in a text, such as NUL."""
    found = _CONTROL_CHARACTER.search(text)
    if found is None:
        return None
    name = "a NUL" if found[0] == "\0" else "an invisible control"
    return f"holds {name} character (U+{ord(found[0]):04X}); remove it"
