"""Automatic scores of one text. Derived, and stored only to save time."""

from typing import Literal

from pydantic import ConfigDict
from pydantic.dataclasses import dataclass

from transjury_scoring.finding import Finding, Kind

MAX_STORED_FINDINGS = 10


@dataclass(
    frozen=True,
    slots=True,
    kw_only=True,
    config=ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False),
)
class Scores:
    """None means not applicable. `chrf` runs to 100 and the other numbers to 1.

    Texts that score alike share a stored line. Each of its `keys` digests one text, the scorer's
    version and all that the scorer read.
    """

    format: Literal[1] = 1
    keys: tuple[str, ...] = ()
    faults: tuple[Kind, ...] = ()
    findings: tuple[Finding, ...] = ()
    directive_balance: bool | None = None
    fence_consistency: bool | None = None
    code_block_integrity: bool | None = None
    fullwidth_punctuation: float | None = None
    directive_spacing: float | None = None
    glossary: float | None = None
    chrf: float | None = None
    overlap: float | None = None
    exact: bool | None = None

    @property
    def ok(self) -> bool:
        return not self.faults
