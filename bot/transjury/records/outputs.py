"""Systems and what they produced."""

from typing import Literal

from pydantic import AwareDatetime, ConfigDict, JsonValue, NonNegativeFloat, NonNegativeInt
from pydantic.dataclasses import dataclass

from transjury.records.base import Id, Record


class System(Record):
    """One version of a model and prompt. A changed prompt, glossary or parameter is a new id."""

    id: Id
    model: str
    prompt: str = ""
    kind: Literal["model", "floor", "imported"] = "model"
    provider: str = ""
    parameters: dict[str, JsonValue] = {}  # noqa: RUF012 (pydantic copies defaults)
    prompt_text: str = ""
    glossary_digest: str = ""
    shown_glossary: bool = False
    created: AwareDatetime

    @property
    def name(self) -> str:
        return f"{self.model}:{self.prompt}" if self.prompt else self.model


# Slots, not a BaseModel: a large benchmark holds 300,000 of these in memory.
@dataclass(
    frozen=True,
    slots=True,
    kw_only=True,
    config=ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False),
)
class Output:
    """One answer to one entry. Only an `ok` answer is a translation.

    `reply_limit` is the most tokens that the call allowed. It is absent if that was the default.
    With a `part`, it translates only those characters of a document, and is stored apart.
    """

    format: Literal[1] = 1
    system: str
    entry: str
    source_digest: str
    text: str
    status: Literal["ok", "truncated", "refused"] = "ok"
    repeat: NonNegativeInt = 0
    call: str = ""
    run: str = ""
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    cost: NonNegativeFloat | None = None
    cache_write_cost: NonNegativeFloat | None = None  # the part of `cost` that filled the cache
    latency_ms: NonNegativeFloat | None = None
    reply_limit: NonNegativeInt | None = None
    batched: Literal[True] | None = None
    part: tuple[NonNegativeInt, NonNegativeInt] | None = None
