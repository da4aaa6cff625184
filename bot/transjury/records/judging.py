"""The LLM judge: its settings and its scores of benchmark outputs."""

from typing import NamedTuple

from pydantic import AwareDatetime

from transjury.records.base import Frozen, Record, digest
from transjury.records.entries import Entry
from transjury_scoring.error_list import ListedError


class JudgeConfig(Frozen):
    model: str = "claude"


class TextKey(NamedTuple):
    """Names one translation of one version of a source."""

    entry: str
    source_digest: str
    text_digest: str


def text_key(entry: Entry, text: str) -> TextKey:
    return TextKey(entry.id, entry.source_digest, digest(text))


class JudgeScore(Record):
    """One judge's score of one text. Higher is better, and each judge has its own scale.

    A `score` of None means that the judge's reply was unusable.
    """

    entry: str
    source_digest: str
    text_digest: str
    judge: str
    score: float | None = None
    errors: tuple[ListedError, ...] | None = None  # None if this judge lists no errors
    cut_off_at: int | None = None  # the judge's `max_tokens`, if its reply ran into that
    cost: float | None = None
    at: AwareDatetime

    @property
    def key(self) -> TextKey:
        return TextKey(self.entry, self.source_digest, self.text_digest)
