"""Blocks that left a directive or a quotation, or fell into one."""

from collections.abc import Iterator

from transjury_scoring.checks.describing import block_finding, noun
from transjury_scoring.documents import Block, Match
from transjury_scoring.finding import Finding


def nesting_findings(matches: list[Match]) -> Iterator[Finding]:
    """Yield a finding for the first block of each run that is nested differently."""
    previous_differed = False
    for match in matches:
        source = match.source[0]
        target = match.target[0]
        expected = _place(source)
        found = _place(target)
        if expected != found and not previous_differed:
            problem = f"A {noun(source)} is nested differently"
            yield block_finding("nesting", source, target, problem, expected, found)
        previous_differed = expected != found


def _place(block: Block) -> str:
    """Return the directives and quotations around a block, such as "{exercise} > {hint}"."""
    containers = [name for name in block.within if not name.endswith(("list", "indent"))]
    return " > ".join(containers) or "the top level"
