"""What one check is told."""

from dataclasses import dataclass

from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.languages import Language
from transjury_scoring.text import excerpt


@dataclass(frozen=True)
class Rules:
    """Lines of code and links that contain one of the allowed pieces of text may differ."""

    source: Language
    target: Language
    allow_code: tuple[str, ...] = ()
    allow_links: tuple[str, ...] = ()
    ignore: tuple[Kind, ...] = ()


def differs(
    kind: Kind, ours: Block, theirs: Block, problem: str, expected: str = "", found: str = ""
) -> Finding:
    """A finding about a whole block."""
    return Finding(kind, theirs.line, ours.line, problem, *contrast(expected, found))


def contrast(expected: str, found: str) -> tuple[str, str]:
    """Excerpts that start shortly before the first difference."""
    expected, found = " ".join(expected.split()), " ".join(found.split())
    same = next((n for n, (a, b) in enumerate(zip(expected, found, strict=False)) if a != b), None)
    start = (min(len(expected), len(found)) if same is None else same) - 30
    if start > 10 and max(len(expected), len(found)) > 80:
        expected, found = "…" + expected[start:], "…" + found[start:]
    return excerpt(expected), excerpt(found)
