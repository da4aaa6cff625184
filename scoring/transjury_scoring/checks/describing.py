"""The words and excerpts that findings are made of."""

from rapidfuzz.distance import Prefix

from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import EXCERPT_LENGTH, excerpt

_NOUNS = {
    "item": "list item",
    "row": "table row",
    "code": "code block",
    "math": "formula",
    "front_matter": "front matter",
}
_CONTEXT = 30  # characters that are shown before the first difference
_SHORTEST_CUT = 10


def block_finding(
    kind: Kind, source: Block, target: Block, problem: str, expected: str = "", found: str = ""
) -> Finding:
    """Return a finding that points at the first lines of two blocks."""
    return Finding(kind, target.line, source.line, problem, *contrast(expected, found))


def contrast(expected: str, found: str) -> tuple[str, str]:
    """Return excerpts of two texts. Long ones start shortly before their first difference."""
    expected = " ".join(expected.split())
    found = " ".join(found.split())
    start = Prefix.similarity(expected, found) - _CONTEXT
    if start > _SHORTEST_CUT and max(len(expected), len(found)) > EXCERPT_LENGTH:
        expected = "…" + expected[start:]
        found = "…" + found[start:]
    return excerpt(expected), excerpt(found)


def opening(block: Block) -> str:
    """Return the start of a block as it was written, so that a reader can recognise it."""
    if block.kind == "target":
        return f"({block.name})="
    if block.kind == "heading":
        return f"{'#' * block.level} {block.text}"
    if block.fence:
        name = f"{{{block.name}}}" if block.name else ""
        body = "" if block.prose else block.text
        return f"{block.fence}{name} {block.argument} {body}"
    return block.text or block.name


def noun(block: Block) -> str:
    """Return what a message calls this kind of block."""
    return _NOUNS.get(block.kind, block.kind)
