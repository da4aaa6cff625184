"""What a check found."""

from dataclasses import dataclass, field
from pathlib import Path

from transjury.records.baseline import Place
from transjury_scoring.finding import Finding


@dataclass(frozen=True)
class PlacedFinding:
    finding: Finding
    place: Place


@dataclass(frozen=True)
class CheckedFile:
    """One file, or one row of `--jsonl`, with its findings by line."""

    name: str  # in a baseline
    path: Path  # the file that the findings point to
    language: str  # of the translation
    findings: list[PlacedFinding]
    source_blocks: frozenset[str] = frozenset()  # each as `Place.source_block` names it
    strings: int = 0  # of a catalogue
    untranslated: int = 0

    @property
    def faults(self) -> int:
        return sum(not placed.finding.is_warning for placed in self.findings)


@dataclass
class CheckResult:
    files: list[CheckedFile]
    refused: list[str] = field(default_factory=list)  # a sentence for each file not read
    left_out: list[str] = field(default_factory=list)  # the names of files that were passed over
    accepted: int = 0  # findings that the baseline holds, and that `files` no longer lists
    gone: int = 0  # findings of the baseline that were not found again

    @property
    def faults(self) -> int:
        return sum(file.faults for file in self.files)
