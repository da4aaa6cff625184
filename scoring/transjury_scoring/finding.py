"""One fault in a translation."""

from dataclasses import dataclass
from typing import Literal, get_args

# The text is not a translation at all, or not a whole one.
NonTranslation = Literal["empty", "untranslated", "truncated", "refusal", "commentary", "page"]
Kind = Literal[
    NonTranslation,
    "wrapped",
    "missing_file",
    "missing",
    "added",
    "moved",
    "shortened",
    "unclosed_fence",
    "math_fence",
    "nesting",
    "heading",
    "list",
    "table",
    "target",
    "directive",
    "option",
    "front_matter",
    "html",
    "math",
    "inline_math",
    "code",
    "code_string",
    "inline_code",
    "role",
    "citation",
    "link",
    "footnote",
    "substitution",
    "emphasis",
    "number",
]
NON_TRANSLATIONS = frozenset(get_args(NonTranslation))
# Worth a look, but common in published translations, so not counted as faults.
WARNINGS = frozenset({"emphasis"})


@dataclass(frozen=True, slots=True)
class Finding:
    """`line` is in the translation. `expected` and `found` are excerpts, empty for nothing."""

    kind: Kind
    line: int
    source_line: int
    problem: str
    expected: str = ""
    found: str = ""

    @property
    def message(self) -> str:
        """Plain text that holds users' text: escape it before showing it."""
        sides = (("expected", self.expected), ("found", self.found))
        details = ", ".join(f"{word} “{text}”" for word, text in sides if text)
        return f"{self.problem}: {details}" if details else self.problem
