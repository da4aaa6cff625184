"""One fault or warning in a translation.

A fault is something that almost no careful translator does on purpose. What may be deliberate is
a warning, which is shown but fails nothing.
"""

from dataclasses import dataclass, replace
from typing import Literal, get_args

# The text is not a translation at all, or not a whole one.
NonTranslation = Literal[
    "empty", "untranslated", "language", "truncated", "refusal", "commentary", "page"
]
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
    "anchor",
    "substitution",
    "template",
    "placeholder",
    "glossary",
    "emphasis",
    "number",
]
NON_TRANSLATIONS = frozenset(get_args(NonTranslation))
# These quote prose of the source. It should be translated, so a message must not call it expected.
_QUOTING_PROSE = NON_TRANSLATIONS | {"missing", "added", "shortened", "heading", "list", "table"}


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault or a warning, and where it is."""

    kind: Kind
    line: int  # in the translation
    source_line: int
    problem: str
    expected: str = ""  # an excerpt of the source, if there is one to show
    found: str = ""  # an excerpt of the translation
    is_warning: bool = False

    def as_warning(self, is_warning: bool = True) -> "Finding":
        """Return the same finding as a warning, or as a fault if `is_warning` is false."""
        return replace(self, is_warning=is_warning)

    @property
    def message(self) -> str:
        """The problem with its excerpts. It holds users' text, so escape it before showing it."""
        details = []
        if self.expected:
            label = "source" if self.kind in _QUOTING_PROSE else "expected"
            details.append(f"{label} “{self.expected}”")
        if self.found:
            details.append(f"found “{self.found}”")
        if not details:
            return self.problem
        return f"{self.problem}: {', '.join(details)}"
