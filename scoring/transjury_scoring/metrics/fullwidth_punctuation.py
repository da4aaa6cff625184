"""The share of punctuation marks in translated prose that are the target language's own."""

import re
from functools import cache
from typing import TYPE_CHECKING

from transjury_scoring.metrics.metric import Sample

if TYPE_CHECKING:
    from transjury_scoring.languages import Language


def measure(sample: Sample) -> float | None:
    language = sample.report.rules.target
    if not language.punctuation:
        return None
    blocks = sample.report.target
    prose = "\n".join(block.prose for block in blocks if language.script.search(block.prose))
    native = len(_native_marks(language).findall(prose))
    misplaced = len(_misplaced_marks(language).findall(prose))
    if native + misplaced == 0:
        return None
    return native / (native + misplaced)


@cache
def _native_marks(language: "Language") -> re.Pattern[str]:
    marks = re.escape("".join(language.punctuation.values()))
    return re.compile(f"[{marks}]")


@cache
def _misplaced_marks(language: "Language") -> re.Pattern[str]:
    """Return a pattern for ASCII marks that stand where the language writes its own.

    An ASCII mark is right inside "3.5" or "Thomas J. Sargent", so its neighbours decide.
    """
    mark = f"[{re.escape(''.join(language.punctuation))}]"
    letter = f"[{language.letters}]"
    # The mark comes first, since a pattern is quick if it can skip to its first character.
    after_a_letter = rf"(?<={letter}.)"
    outside_names_and_numbers = r"(?<![A-Za-z.].)(?!\d)"
    before_a_letter = rf"(?<!\.)(?=\s?{letter})"
    return re.compile(f"{mark}(?:{after_a_letter}|{outside_names_and_numbers}|{before_a_letter})")
