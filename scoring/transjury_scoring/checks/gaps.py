"""Blocks that are missing from a translation, were added to it, or moved."""

from collections.abc import Iterator
from typing import NamedTuple

from transjury_scoring.checks.describing import block_finding, noun, opening
from transjury_scoring.checks.fences import is_left_open, lacks_opening
from transjury_scoring.checks.replies import is_commentary
from transjury_scoring.checks.rules import LOCALISED_MARK, Rules
from transjury_scoring.documents import Block, Match, prose_of
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import excerpt


class _Gap(NamedTuple):
    """A run of blocks with no counterpart."""

    lost: list[Block]  # of the source
    added: list[Block]  # of the translation
    before: Match | None  # the last pair before them


def gap_findings(matches: list[Match], rules: Rules) -> Iterator[Finding]:
    """Yield one finding for each block that moved, and one for each run of other blocks."""
    gaps = _gaps(matches)
    moved: set[Block] = set()
    for source, target in _moves(gaps):
        moved |= {source, target}
        problem = f"A {noun(source)} moved"
        yield block_finding("moved", source, target, problem, found=opening(target))
    for gap in gaps:
        lost = [block for block in gap.lost if block not in moved]
        added = [block for block in gap.added if block not in moved]
        added = [block for block in added if not _is_localised_code(block, rules)]
        if lost:
            yield _missing(lost, added, gap.before)
        elif added:
            yield _added(added, gap.before, rules)


def _gaps(matches: list[Match]) -> list[_Gap]:
    """Return the gaps, except those that only follow from a lost fence."""
    gaps = []
    before = None
    unpaired: list[Match] = []
    for match in matches:
        if match.is_paired:
            if unpaired and not lacks_opening(match):
                gaps.append(_gap(unpaired, before))
            unpaired = []
            before = match
        elif not (before and is_left_open(before)):
            unpaired.append(match)
    if unpaired:
        gaps.append(_gap(unpaired, before))
    return gaps


def _gap(unpaired: list[Match], before: Match | None) -> _Gap:
    lost: list[Block] = []
    added: list[Block] = []
    for match in unpaired:
        lost += match.source
        # Translation tools add front matter for their own notes.
        added += [block for block in match.target if block.kind != "front_matter"]
    if before and before.source[0].kind != before.target[0].kind:
        # The body of a misnamed directive is read differently, but that is the same fault.
        lost = [block for block in lost if block.line > before.source[0].last_line]
        added = [block for block in added if block.line > before.target[0].last_line]
    return _Gap(lost, added, before)


def _moves(gaps: list[_Gap]) -> Iterator[tuple[Block, Block]]:
    """Yield each lost block that stands unchanged in another place, with that block."""
    added: dict[str, Block] = {}
    for gap in gaps:
        for block in gap.added:
            if not block.prose:
                added[opening(block)] = block
    for gap in gaps:
        for block in gap.lost:
            if opening(block) in added:
                yield block, added.pop(opening(block))


def _missing(lost: list[Block], added: list[Block], before: Match | None) -> Finding:
    problem = f"{_subject(lost)} is missing"
    expected = opening(lost[0])
    if added:
        problem += ", and other text stands there"
        return block_finding("missing", lost[0], added[0], problem, expected, opening(added[0]))
    line = before.target[-1].last_line if before else 1
    return Finding("missing", line, lost[0].line, problem, excerpt(expected))


def _added(added: list[Block], before: Match | None, rules: Rules) -> Finding:
    kind: Kind = "commentary" if is_commentary("", prose_of(added), rules) else "added"
    problem = f"{_subject(added)} is not in the source"
    source_line = before.source[-1].last_line if before else 1
    return Finding(kind, added[0].line, source_line, problem, found=excerpt(opening(added[0])))


def _subject(blocks: list[Block]) -> str:
    """Name the first block and count the others, leaving out those that are nested deeper."""
    first = blocks[0]
    more = sum(len(block.within) <= len(first.within) for block in blocks[1:])
    if more == 0:
        return f"A {noun(first)}"
    unit = "block" if more == 1 else "blocks"
    return f"A {noun(first)}, with {more} more {unit} after it,"


def _is_localised_code(block: Block, rules: Rules) -> bool:
    """Say whether a block is code that holds only comments and lines that may be added."""
    if block.kind != "code":
        return False
    for line in block.lines:
        is_code = line.strip() and not line.lstrip().startswith("#")
        if is_code and LOCALISED_MARK not in line and not rules.allows_code(line):
            return False
    return True
