"""The LLM judge: its settings and its scores of benchmark outputs."""

from typing import Annotated

from pydantic import AwareDatetime, Field

from transjury.domain.base import Model, Record


class JudgeConfig(Model):
    model: str = "claude"


class JudgeScore(Record):
    """A model's opinion of one text, from 0 to 1. None means the judge's reply was unusable."""

    entry: str
    source_digest: str
    text_digest: str
    judge: str
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    cost: float | None = None
    at: AwareDatetime
