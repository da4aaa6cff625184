"""The LLM judge: its settings and its scores of benchmark outputs."""

from typing import Annotated

from pydantic import AwareDatetime, Field

from transjury.records.base import Frozen, Record, digest
from transjury.records.entries import Entry


class JudgeConfig(Frozen):
    model: str = "claude"


class JudgeScore(Record):
    """A model's opinion of one text, from 0 to 1. None means the judge's reply was unusable."""

    entry: str
    source_digest: str
    reference_digest: str | None = None
    text_digest: str
    judge: str
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    cut_off_at: int | None = None  # the judge's `max_tokens`, if its reply ran into that
    cost: float | None = None
    at: AwareDatetime

    def is_about(self, entry: Entry) -> bool:
        """Whether the judge saw the entry as it is now. Older scores do not name a reference."""
        if self.source_digest != entry.source_digest:
            return False
        return self.reference_digest in (None, reference_digest(entry))


def reference_digest(entry: Entry) -> str:
    """Return the digest of the good translations that the judge is shown."""
    return digest(entry.reference, *entry.alternatives)
