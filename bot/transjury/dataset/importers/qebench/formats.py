"""The formats of qebench's files, as far as we use them. The names here are qebench's own."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    Discriminator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    RootModel,
    Tag,
)

from transjury.records.base import Id
from transjury.records.config import LanguagePair, Targets
from transjury.records.entries import Difficulty, Text
from transjury.records.judgments import Winner
from transjury.store.files import read_json, read_text
from transjury.store.record_folder import RecordFolder


def _assume_utc(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=UTC)


Time = Annotated[datetime, AfterValidator(_assume_utc)]
Score = Annotated[float, Field(ge=0, le=10)] | None


class Config(BaseModel):
    language_pair: LanguagePair = LanguagePair()
    glossary_path: str | None = None
    domains: tuple[str, ...] = ()
    targets: Targets = Targets()


class Context(BaseModel):
    text: Text
    source: str = ""


class Entry(BaseModel):
    id: Id
    en: Text
    zh: Text
    domain: Text
    difficulty: Difficulty = "intermediate"
    alternatives: tuple[str, ...] = ()
    contexts: tuple[Context, ...] = ()
    key_terms: tuple[str, ...] = ()
    human_scores: dict[str, int] | None = None
    source: str = ""


class WrappedEntries(BaseModel):
    entries: list[Entry]


class Output(BaseModel):
    entry_id: Text
    source_text: str
    translated_text: str
    model: Text
    provider: str = ""
    prompt_template: str = ""
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    cost_usd: NonNegativeFloat | None = Field(default=None, allow_inf_nan=False)
    latency_ms: NonNegativeFloat | None = Field(default=None, allow_inf_nan=False)


class Scores(BaseModel):
    accuracy: Score = None
    fluency: Score = None


class Comparison(BaseModel):
    """A vote between two systems' texts."""

    entry_id: Text
    model_a: Text
    model_b: Text
    winner: Winner
    score_a: Scores | None = None
    score_b: Scores | None = None
    timestamp: Time


class Consensus(Scores):
    """Scores for one text that two systems both gave."""

    type: Literal["consensus"]
    entry_id: Text
    models: Annotated[list[Text], Field(min_length=1)]
    translation: str
    suggestion: str | None = None
    timestamp: Time


def _kind(line: Any) -> str:
    is_consensus = isinstance(line, dict) and line.get("type") == "consensus"
    return "consensus" if is_consensus else "judgment"


Judgment = Annotated[
    Annotated[Comparison, Tag("judgment")] | Annotated[Consensus, Tag("consensus")],
    Discriminator(_kind),
]


class Attempt(BaseModel):
    """A person's translation."""

    entry_id: Text
    attempt: str
    confidence: Annotated[int, Field(ge=1, le=5)] | None = None
    diff_reason: str | None = None
    notes: str | None = None
    timestamp: Time


def read_entries(path: Path) -> list[Entry]:
    """Read a file that holds either a list of entries, or an object with that list in it."""
    if read_text(path).lstrip().startswith("{"):
        return read_json(path, WrappedEntries).entries
    return read_json(path, RootModel[list[Entry]]).root


def results_folder(checkout: Path, name: str, line_format: Any) -> RecordFolder[Any]:
    """Return one of the checkout's folders of JSONL files."""
    return RecordFolder(checkout / "results" / name, line_format)
