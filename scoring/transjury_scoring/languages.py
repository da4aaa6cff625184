"""What the checks know about a language. The facts themselves are in `languages.toml`."""

import re
import string
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_ANY_LETTER = r"[^\W\d_]"
_STRAY_LETTERS = 8  # of another script are normal, such as Greek in a line about parameters
_ACRONYM = re.compile(r"[A-Z]{2,6}|(?:[A-Za-z]\.){2,6}")
_LETTERS_PER_INITIAL = 8
_ASCII_MARKS = (string.punctuation + string.whitespace).encode()
_SPACES_AND_PUNCTUATION = re.compile(
    r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u303f\uff01-\uff20]+"
)


@dataclass(frozen=True)
class Calendar:
    """Another way to count years. `languages.toml` explains the fields."""

    start: float
    year_length: float = 1
    overlap: int = 1
    before: str = ""


@dataclass(frozen=True, eq=False)
class Language:
    """A language's row of `languages.toml`, whose first lines explain the keys."""

    code: str
    name: str
    letters: str  # the character class of its script; empty if that is not known
    script: re.Pattern[str]  # matches one of its letters
    expansion: float
    spaced: bool
    final_marks: bool
    endings: tuple[tuple[str, str], ...]
    prefixes: tuple[str, ...]
    compounds: bool
    particles: str
    common_words: frozenset[str]
    kinds_of_name: frozenset[str]
    punctuation: Mapping[str, str]
    role_spacing: bool
    characters: str
    decimal_mark: str
    scales: Mapping[str, int]
    number_words: Mapping[str, str]
    calendars: tuple[Calendar, ...]
    tags: frozenset[str]

    @property
    def base_code(self) -> str:
        """Its code without a region or a script, such as `zh` for `zh-tw`."""
        return self.code.partition("-")[0]

    def may_have_written(self, text: str) -> bool:
        """Say whether a text has any letter of this language's script."""
        return bool(self.script.search(text))

    def size(self, prose: str) -> float:
        """Return how much a text says, in English letters, so that languages can be compared."""
        return _latin_letters(prose) / self.expansion

    def is_foreign(self, prose: str, besides: "Language | None" = None) -> bool:
        """Say whether more of a text is in other scripts than in this language's.

        Letters of the language `besides` count for neither side, since names may be kept in it.
        """
        if besides and (prose.isascii() or not _letter_of_neither(self, besides).search(prose)):
            return False
        others = self.script.sub("", prose)
        own_letters = len(prose) - len(others)
        if besides:
            others = besides.script.sub("", others)
        foreign_letters = sum(map(str.isalpha, others))
        return foreign_letters > max(own_letters, _STRAY_LETTERS)

    def stands_out_from(self, other: "Language") -> bool:
        """Say whether a text in this language must hold letters that the other does not use."""
        if not self.letters or not other.letters:
            return False
        return self.letters not in other.letters


@cache
def language(code: str) -> Language:
    """Return the language with this code. An unlisted code gets one with no rules."""
    code = code.lower().replace("_", "-")
    row = _row(code)
    scripts = _table()["scripts"]
    letters = "".join(scripts[name]["letters"] for name in row.get("script", ()))
    return Language(
        code=code,
        name=row.get("name", code),
        letters=letters,
        script=re.compile(f"[{letters}]" if letters else _ANY_LETTER),
        expansion=row.get("expansion", 1.0),
        spaced=row.get("spaced", True),
        final_marks=row.get("final_marks", True),
        endings=tuple((old, new) for old, new in row.get("endings", ())),
        prefixes=tuple(row.get("prefixes", ())),
        compounds=row.get("compounds", False),
        particles=row.get("particles", ""),
        common_words=frozenset(row.get("common_words", "").split()),
        kinds_of_name=frozenset(row.get("kinds_of_name", "").split()),
        punctuation=row.get("punctuation", {}),
        role_spacing=row.get("role_spacing", False),
        characters=row.get("characters", ""),
        decimal_mark=row.get("decimal_mark", ""),
        scales=row.get("scales", {}),
        number_words=row.get("number_words", {}),
        calendars=tuple(Calendar(**calendar) for calendar in row.get("calendars", ())),
        tags=frozenset([*code.split("-"), *row.get("tags", ())]),
    )


def is_listed(code: str) -> bool:
    """Say whether `languages.toml` has a row for a code."""
    return bool(_row(code))


@cache
def other_scripts(source: Language, target: Language) -> re.Pattern[str]:
    """Return a pattern for the words in a script of neither language.

    Latin and Greek are left out, since every language takes names and symbols from them.
    """
    if not source.letters or not target.letters:
        return re.compile("(?!)")
    letters = ""
    for name, script in _table()["scripts"].items():
        is_in_use = script["letters"] in source.letters + target.letters
        if not is_in_use and name not in ("latin", "greek"):
            letters += script["letters"]
    return re.compile(f"[{letters}]{{2,}}")


def acronym_allowance(prose: str) -> int:
    """Return how many letters a text would gain if its acronyms were spelled out."""
    initials = "".join(_ACRONYM.findall(prose))
    return _LETTERS_PER_INITIAL * len(initials)


@lru_cache(maxsize=512)  # The aligner and several checks ask about the same paragraphs.
def _latin_letters(prose: str) -> float:
    """Return how many Latin letters and digits a text is worth."""
    if prose.isascii():  # the usual case, and much quicker this way
        return len(prose.encode().translate(None, _ASCII_MARKS))
    uncounted = _SPACES_AND_PUNCTUATION.sub("", prose)
    size = 0.0
    for script, weight in _weighted_scripts():
        if uncounted.isascii():
            break
        others = script.sub("", uncounted)
        size += weight * (len(uncounted) - len(others))
        uncounted = others
    return size + len(uncounted)


@cache
def _letter_of_neither(one: Language, other: Language) -> re.Pattern[str]:
    return re.compile(rf"[^{one.letters}{other.letters}\W\d_]")


def _row(code: str) -> dict[str, Any]:
    """Return the keys of a code such as `zh-tw`, laid over those of `zh`."""
    parts = code.split("-")
    row: dict[str, Any] = {}
    for length in range(1, len(parts) + 1):
        row.update(_table()["languages"].get("-".join(parts[:length]), {}))
    return row


@cache
def _table() -> dict[str, Any]:
    path = Path(__file__).with_suffix(".toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def _weighted_scripts() -> list[tuple[re.Pattern[str], float]]:
    """Return the scripts in which one character says as much as several Latin letters."""
    weighted = []
    for script in _table()["scripts"].values():
        if "weight" in script:
            weighted.append((re.compile(f"[{script['letters']}]+"), script["weight"]))
    return weighted
