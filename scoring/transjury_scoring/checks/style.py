"""House style of the target language. These are scores, never faults."""

import re
from functools import cache

from transjury_scoring.documents import Block
from transjury_scoring.languages import Language


def native_punctuation(blocks: list[Block], language: Language) -> float | None:
    """The share of marks in translated prose that are the language's own."""
    if not language.punctuation:
        return None
    native, foreign = _marks(language)
    prose = "\n".join(block.prose for block in blocks if language.script.search(block.prose))
    return _share(len(native.findall(prose)), len(foreign.findall(prose)))


def role_spacing(blocks: list[Block], language: Language) -> float | None:
    """The share of roles after a letter of the language that have a space before them."""
    if not language.role_spacing:
        return None
    gaps = [gap for b in blocks if b.spans for gap in _before_role(language).findall(b.text)]
    return _share(len(gaps) - gaps.count(""), gaps.count(""))


def _share(right: int, wrong: int) -> float | None:
    return right / (right + wrong) if right + wrong else None


@cache
def _marks(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """An ASCII mark is right inside "3.5" or "Thomas J. Sargent", so it counts by its company."""
    native = re.escape("".join(language.punctuation.values()))
    plain, letter = f"[{re.escape(''.join(language.punctuation))}]", f"[{language.letters}]"
    foreign = rf"(?<={letter}){plain}|(?<![A-Za-z.]){plain}(?!\d)|(?!\.){plain}(?=\s?{letter})"
    return re.compile(f"[{native}]"), re.compile(foreign)


@cache
def _before_role(language: Language) -> re.Pattern[str]:
    return re.compile(rf"[{language.letters}](\s*+)\{{[\w:+-]++\}}`")
