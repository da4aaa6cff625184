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
    """A fault or a warning, and where it is."""

    kind: Kind
    line: int  # in the translation
    source_line: int
    problem: str
    expected: str = ""  # an excerpt of the source, if there is one to show
    found: str = ""  # an excerpt of the translation

    @property
    def message(self) -> str:
        """The problem with its excerpts. It holds users' text, so escape it before showing it."""
        details = []
        if self.expected:
            details.append(f"expected “{self.expected}”")
        if self.found:
            details.append(f"found “{self.found}”")
        if not details:
            return self.problem
        return f"{self.problem}: {', '.join(details)}"
