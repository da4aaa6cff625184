"""What the checks know about a language. The rules themselves are in `languages.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_NOTHING = "(?!)"
_STRAY_LETTERS = 8  # such as Greek ones in a line about parameters
_ACRONYM = re.compile(r"[A-Z]{2,6}|(?:[A-Za-z]\.){2,6}")
_NOT_WRITING = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u303f\uff01-\uff20]+")


@dataclass(frozen=True, eq=False)
class Language:
    """`letters` is the character class of its script, empty when that is not known."""

    code: str
    name: str
    letters: str
    script: re.Pattern[str]
    expansion: float
    spaced: bool
    endings: tuple[tuple[str, str], ...]
    prefixes: tuple[str, ...]
    common_words: frozenset[str]
    punctuation: Mapping[str, str]
    role_spacing: bool
    refusal: re.Pattern[str]
    commentary: re.Pattern[str]
    personal: re.Pattern[str]
    has_commentary_phrases: bool

    def size(self, prose: str) -> float:
        """How much a text says, in English letters, so that two languages can be compared."""
        rest = _NOT_WRITING.sub("", prose)
        size = 0.0
        if not rest.isascii():
            for script, weight in _dense_scripts():
                others = script.sub("", rest)
                size += weight * (len(rest) - len(others))
                rest = others
        return (size + len(rest)) / self.expansion

    def is_foreign(self, prose: str, besides: "Language | None" = None) -> bool:
        """Whether more of a text is in another script than in this one. Names may be `besides`."""
        if prose.isascii() and besides:
            return False
        others = self.script.sub("", prose)
        own = len(prose) - len(others)
        others = besides.script.sub("", others) if besides else others
        return sum(map(str.isalpha, others)) > max(own, _STRAY_LETTERS)

    def stands_out_from(self, other: "Language") -> bool:
        """Whether a text in this language must hold letters that the other does not use."""
        return bool(self.letters and other.letters) and self.letters not in other.letters


@cache
def language(code: str) -> Language:
    code = code.lower().replace("_", "-")
    parts = code.split("-")
    rules: dict[str, Any] = {}
    for length in range(1, len(parts) + 1):
        rules |= _data()["languages"].get("-".join(parts[:length]), {})
    letters = "".join(_data()["scripts"][name]["letters"] for name in rules.get("script", ()))
    return Language(
        code=code,
        name=rules.get("name", code),
        letters=letters,
        script=re.compile(f"[{letters}]" if letters else r"[^\W\d_]"),
        expansion=rules.get("expansion", 1.0),
        spaced=rules.get("spaced", True),
        endings=tuple((old, new) for old, new in rules.get("endings", ())),
        prefixes=tuple(rules.get("prefixes", ())),
        common_words=frozenset(rules.get("common_words", "").split()),
        punctuation=rules.get("punctuation", {}),
        role_spacing=rules.get("role_spacing", False),
        refusal=re.compile(rules.get("refusal", _NOTHING), re.IGNORECASE),
        commentary=re.compile(rules.get("commentary", _NOTHING), re.IGNORECASE),
        has_commentary_phrases="commentary" in rules,
        personal=re.compile(rules.get("personal", ""), re.IGNORECASE),
    )


def acronym_allowance(prose: str) -> int:
    """The letters that a text would gain if its acronyms were spelled out."""
    return 8 * sum(map(len, _ACRONYM.findall(prose)))


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _dense_scripts() -> list[tuple[re.Pattern[str], float]]:
    scripts = _data()["scripts"].values()
    return [(re.compile(f"[{s['letters']}]+"), s["weight"]) for s in scripts if "weight" in s]
