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
    after_a_letter = rf"(?<={letter}){mark}"
    outside_names_and_numbers = rf"(?<![A-Za-z.]){mark}(?!\d)"
    before_a_letter = rf"(?!\.){mark}(?=\s?{letter})"
    return re.compile(f"{after_a_letter}|{outside_names_and_numbers}|{before_a_letter}")
