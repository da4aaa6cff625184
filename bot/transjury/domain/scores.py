"""Automatic scores of one text. Derived, and stored only to save time."""

from typing import Literal

from pydantic import ConfigDict
from pydantic.dataclasses import dataclass


@dataclass(
    frozen=True, slots=True, kw_only=True, config=ConfigDict(extra="forbid", defer_build=True)
)
class Scores:
    """`key` digests the scorer's version and all it read. None means not applicable."""

    format: Literal[1] = 1
    key: str
    faults: tuple[str, ...] = ()
    chrf: float | None = None
    glossary: float | None = None

    @property
    def ok(self) -> bool:
        return not self.faults
