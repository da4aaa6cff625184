"""Blocks that are missing from a translation, were added to it, or moved."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from transjury_scoring.checks.describing import block_finding, noun, opening
from transjury_scoring.checks.editions import is_badges, may_be_a_notice
from transjury_scoring.checks.extent import has_moved_nearby, is_a_short_lead_in, is_code
from transjury_scoring.checks.fences import is_left_open, lacks_opening
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.replies import has_remark
from transjury_scoring.checks.rules import LOCALISED_MARK, Rules
from transjury_scoring.checks.unpaired import unpaired_findings
from transjury_scoring.documents import HOLE, Block, Match, prose_of, spans_of
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import excerpt

_LEEWAY_OF_A_RETELLING = Leeway(1.3, slack=10, spells_out_acronyms=False)
_LEAST_KEPT = 0.6  # of the markup of a part that is retold
# Up to five words, of which the first has no capital.
_REST_OF_A_SENTENCE = re.compile(r"(?:…|\.\.\.|\()? ?[a-z][^\sA-Z]*(?: \S+){0,4}")


class _Gap(NamedTuple):
    """A run of blocks with no counterpart."""

    lost: list[Block]  # of the source
    added: list[Block]  # of the translation
    before: Match | None  # the last pair before them
    after: Match | None  # the first pair after them
    place: int  # of the last of them, among all the matches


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
            is_alone = len(lost) + len(added) == 1 and lost[0].kind == "paragraph"
            has_moved = is_alone and has_moved_nearby(matches, gap.place, rules)
            may_be_dropped = has_moved or _may_be_dropped(lost, added, gap, rules)
            yield _missing(lost, added, gap).as_warning(may_be_dropped)
            if len(lost) > 1:
                yield from unpaired_findings(lost, added, rules)
        elif added:
            yield _added(added, gap, rules)


def _gaps(matches: list[Match]) -> list[_Gap]:
    """Return the gaps, except those that only follow from a lost fence."""
    gaps = []
    before = None
    unpaired: list[Match] = []
    for place, match in enumerate(matches):
        if match.is_paired:
            if unpaired and not lacks_opening(match):
                gaps.append(_gap(unpaired, before, match, place - 1))
            unpaired = []
            before = match
        elif not (before and is_left_open(before)):
            unpaired.append(match)
    if unpaired:
        gaps.append(_gap(unpaired, before, None, len(matches) - 1))
    return gaps


def _gap(unpaired: list[Match], before: Match | None, after: Match | None, place: int) -> _Gap:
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
    return _Gap(lost, added, before, after, place)


def _moves(gaps: list[_Gap]) -> Iterator[tuple[Block, Block]]:
    """Yield each lost block that stands unchanged in another place, with that block."""
    added: dict[str, Block] = {}
    for gap in gaps:
        for block in gap.added:
            if not block.prose and block.kind != "rule":  # one rule is like any other
                added[opening(block)] = block
    for gap in gaps:
        for block in gap.lost:
            if opening(block) in added:
                yield block, added.pop(opening(block))


def _missing(lost: list[Block], added: list[Block], gap: _Gap) -> Finding:
    problem = f"{_subject(lost)} is missing"
    expected = opening(lost[0])
    if len(lost) > 1 and added:
        problem = f"This part does not follow its source, which has {len(lost)} blocks here"
    elif added:
        problem += ", and other text stands there"
    if added:
        return block_finding("missing", lost[0], added[0], problem, expected, opening(added[0]))
    return Finding("missing", _place_of(lost[0], gap), lost[0].line, problem, excerpt(expected))


def _may_be_dropped(lost: list[Block], added: list[Block], gap: _Gap, rules: Rules) -> bool:
    """Say whether lost blocks say next to nothing, or may be retold in another layout."""
    if not added and all(map(_is_decoration, lost)):
        return True
    if any(block.kind not in ("paragraph", "item", "row") for block in lost):
        return False
    if not added:
        is_dispensable = is_a_short_lead_in(lost[0]) or is_badges(lost[0])
        is_dispensable = is_dispensable or _only_ends_a_sentence(lost[0], gap)
        return len(lost) == 1 and (is_dispensable or _is_joined(lost[0], gap))
    if len(lost) == 1 and lost[0].kind != added[0].kind:
        return False  # its marks are broken
    return _is_retold(lost, added, rules)


def _is_retold(lost: list[Block], added: list[Block], rules: Rules) -> bool:
    """Say whether added blocks have the length and most of the markup of the lost ones."""
    lengths = Lengths(prose_of(lost), prose_of(added), rules.source, rules.target)
    expected = _markup(lost)
    has_its_markup = len(expected & _markup(added)) >= _LEAST_KEPT * len(expected)
    return has_its_markup and lengths.are_alike(_LEEWAY_OF_A_RETELLING)


def _is_decoration(block: Block) -> bool:
    """Say whether a block is a horizontal rule, and not the break between two cells."""
    return block.kind == "rule" and not block.head.startswith("+")


def _only_ends_a_sentence(lost: Block, gap: _Gap) -> bool:
    """Say whether a few words finish the sentence around a code block. Word order may move them."""
    is_plain = lost.kind == "paragraph" and not lost.spans
    return is_plain and is_code(gap.before) and bool(_REST_OF_A_SENTENCE.fullmatch(lost.prose))


def _is_joined(lost: Block, gap: _Gap) -> bool:
    """Say whether all the markup of a lost block has come into the block before or after it."""
    expected = _markup([lost])
    for match in (gap.before, gap.after):
        if match and expected and expected <= _markup(match.target) - _markup(match.source):
            return True
    return False


def _markup(blocks: Iterable[Block]) -> set[str]:
    return {span.key for span in spans_of(blocks)}


def _place_of(lost: Block, gap: _Gap) -> int:
    """Return the line of the translation where a lost block should stand."""
    previous = gap.before.target[-1] if gap.before else None
    if gap.after is None:
        return previous.last_line if previous else 1
    line = gap.after.target[0].line
    has_kept_its_body = gap.after.source[0].line <= lost.last_line
    if has_kept_its_body or previous is None:
        return line
    is_inside_previous = previous.last_line >= line
    follows_at_once = line - 1 == (previous.line if is_inside_previous else previous.last_line)
    return line if follows_at_once else line - 1


def _added(added: list[Block], gap: _Gap, rules: Rules) -> Finding:
    first = added[0]
    is_remark = first.kind == "paragraph" and has_remark(prose_of(added), rules)
    kind: Kind = "commentary" if is_remark else "added"
    problem = f"{_subject(added)} is not in the source"
    source_line = gap.before.source[-1].last_line if gap.before else 1
    finding = Finding(kind, first.line, source_line, problem, found=excerpt(opening(first)))
    return finding.as_warning(_may_be_a_note(added, gap, is_remark))


def _may_be_a_note(added: list[Block], gap: _Gap, is_remark: bool) -> bool:
    """Say whether added blocks may be a translator's own note or explanation."""
    neighbours = [match.target[0] for match in (gap.before, gap.after) if match]
    if any(opening(block) == opening(added[0]) for block in neighbours):
        return False
    if any(block.kind in ("heading", "code", "math", "row") for block in added):
        return False
    first = added[0]
    if first.kind == "item":  # only a model lists its remarks after the translation
        return gap.after is not None
    if first.kind != "paragraph" or "quote" in first.within or not first.prose.strip(HOLE):
        return first.is_closed  # it is set apart, as a note, a footnote or an anchor
    if may_be_a_notice(first):
        return True
    # A model talks to its user before and after the translation, and seldom with markup.
    return not is_remark and (len(neighbours) == 2 or bool(first.spans))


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
