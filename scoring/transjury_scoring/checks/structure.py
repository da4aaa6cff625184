"""Findings from two aligned documents: one for each fault, and none for its knock-on effects."""

from collections.abc import Iterator
from itertools import groupby

from transjury_scoring.checks.blocks import block_findings, noun, opening
from transjury_scoring.checks.code import code_findings
from transjury_scoring.checks.rules import Rules, differs
from transjury_scoring.checks.spans import span_findings
from transjury_scoring.checks.wording import Wording
from transjury_scoring.documents import Block, Match, prose_of
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import excerpt

# After one of these, what the two blocks hold cannot be compared.
_SPOILING = ("directive", "table")
Gap = tuple[list[Block], list[Block], Match | None]


def structure_findings(matches: list[Match], wording: Wording, rules: Rules) -> list[Finding]:
    findings: list[Finding] = []
    if cut := _cut_off(matches, wording):
        findings.append(cut[0])
        matches = matches[: cut[1]]
    sound: list[Match] = []
    for match in matches:
        if match.source and match.target:
            ours, theirs = match.source[0], match.target[0]
            found = list(block_findings(ours, theirs, rules))
            findings += found
            if not _swallows(match) and not any(one.kind in _SPOILING for one in found):
                sound.append(match)
    for match in sound:
        if match.source[0].prose or match.target[0].prose:
            findings += wording.findings(match)
    findings += span_findings(sound, rules)
    code = [(m.source[0], m.target[0]) for m in sound if m.source[0].kind == "code"]
    findings += code_findings(code, rules)
    findings += _gap_findings(list(_gaps(matches)), wording, rules)
    if not findings:
        findings += _nesting(sound)
    return findings


def _swallows(match: Match) -> bool:
    return match.source[0].is_closed and not match.target[0].closing and bool(match.target[0].fence)


def _spills(match: Match) -> bool:
    """Without its opening line, a block's content is read as the text before its closing one."""
    return _swallows(match) and not (match.target[0].name or match.target[0].argument)


def _cut_off(matches: list[Match], wording: Wording) -> tuple[Finding, int] | None:
    """The finding for a text that ends early, and how many matches come before the break."""
    last = next((n for n in reversed(range(len(matches))) if matches[n].target), None)
    if last is None or not matches[last].source:
        return None
    match, rest = matches[last], [m.source[0] for m in matches[last + 1 :]]
    ours, theirs = match.source[0], match.target[-1]
    if ours.kind != theirs.kind:
        rest = _outside(rest, ours)
    if _swallows(match):
        broken = len(theirs.text) < 0.7 * len(ours.text) and theirs.name == ours.name
        if not broken:
            return None
    else:
        broken = ours.kind in ("paragraph", "item") and wording.stops_short(
            match, more_is_missing=bool(rest)
        )
    if not broken and len(rest) < 2:
        return None
    missing = ours if broken else rest[0]
    sides = excerpt(opening(missing)), excerpt(opening(theirs)[-60:] if broken else "")
    problem = "The translation ends early"
    return Finding("truncated", theirs.last_line, missing.line, problem, *sides), last + (
        not broken
    )


def _gaps(matches: list[Match]) -> Iterator[Gap]:
    """Runs of blocks with no counterpart, each with the pair before it."""
    before = None
    runs = [list(run) for _, run in groupby(matches, lambda m: bool(m.source and m.target))]
    for run, after in zip(runs, [*runs[1:], None], strict=False):
        if run[0].source and run[0].target:
            before = run[-1]
        elif not (before and _swallows(before)) and not (after and _spills(after[0])):
            lost = [block for match in run for block in match.source]
            added = [b for match in run for b in match.target if b.kind != "front_matter"]
            if before and before.source[0].kind != before.target[0].kind:
                # What a misnamed directive holds is read differently too.
                lost, added = _outside(lost, before.source[0]), _outside(added, before.target[0])
            yield lost, added, before


def _outside(blocks: list[Block], container: Block) -> list[Block]:
    return [block for block in blocks if block.line > container.last_line]


def _gap_findings(gaps: list[Gap], wording: Wording, rules: Rules) -> Iterator[Finding]:
    elsewhere = {
        opening(block): block for _, added, _ in gaps for block in added if not block.prose
    }
    moved: set[Block] = set()
    for lost, _, _ in gaps:
        for block in lost:
            if twin := elsewhere.pop(opening(block), None):
                moved |= {block, twin}
                yield differs("moved", block, twin, f"A {noun(block)} moved", found=opening(twin))
    for lost, added, before in gaps:
        line = before.target[-1].last_line if before else 1
        ours = [block for block in lost if block not in moved]
        theirs = [b for b in added if b not in moved and not _is_localised(b, rules)]
        if ours and theirs:
            problem = f"A {noun(ours[0])}{_and_more(ours)} is missing, and other text stands there"
            yield differs(
                "missing", ours[0], theirs[0], problem, *map(opening, (ours[0], theirs[0]))
            )
        elif ours:
            problem = f"A {noun(ours[0])}{_and_more(ours)} is missing"
            yield Finding("missing", line, ours[0].line, problem, excerpt(opening(ours[0])))
        elif theirs:
            said = prose_of(theirs)
            kind: Kind = "commentary" if said and wording.is_commentary("", said) else "added"
            problem = f"A {noun(theirs[0])}{_and_more(theirs)} is not in the source"
            source_line = before.source[-1].last_line if before else 1
            yield Finding(
                kind, theirs[0].line, source_line, problem, "", excerpt(opening(theirs[0]))
            )


def _and_more(blocks: list[Block]) -> str:
    more = sum(len(block.within) <= len(blocks[0].within) for block in blocks[1:])
    return f", with {more} more block{'s' * (more > 1)} after it," if more else ""


def _is_localised(block: Block, rules: Rules) -> bool:
    allowed = (*rules.allow_code, "# i18n")
    lines = (line for line in block.lines if line.strip() and not line.lstrip().startswith("#"))
    return block.kind == "code" and all(any(ok in line for ok in allowed) for line in lines)


def _nesting(pairs: list[Match]) -> Iterator[Finding]:
    """The first of each run of blocks that left, or fell into, a directive or quotation."""
    for differ, run in groupby(pairs, lambda m: _around(m.source[0]) != _around(m.target[0])):
        if differ:
            match = next(run)
            ours, theirs = match.source[0], match.target[0]
            places = (" > ".join(_around(block)) or "the top level" for block in (ours, theirs))
            yield differs("nesting", ours, theirs, f"A {noun(ours)} is nested differently", *places)


def _around(block: Block) -> list[str]:
    return [name for name in block.within if not name.endswith(("list", "indent"))]
