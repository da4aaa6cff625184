"""Blocks that translate nothing: a remark such as "Here is the text:", or a repeated paragraph.

They are taken off before the blocks are paired. Otherwise one of them could be paired with the
source, and the translation be reported as added.
"""

from itertools import pairwise

from transjury_scoring.checks.describing import block_finding
from transjury_scoring.checks.editions import may_be_a_notice
from transjury_scoring.checks.endings import COLONS
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.replies import REMARK_PROBLEM, has_new_remark
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_LEEWAY = Leeway(2.0)


def remove_framing(
    source: list[Block], target: list[Block], rules: Rules
) -> tuple[list[Block], list[Finding]]:
    """Return the translation without a remark at either end, and a finding for each remark."""
    findings = []
    for end, step in ((0, 1), (-1, -1)):
        if not source or len(target) <= len(source):
            break
        outer = target[end]
        inner = target[end + step]
        is_remark = has_new_remark(source[end].prose, outer.prose, rules)
        is_lead_in = end == 0 and _leads_in(outer, source[0], inner, rules)
        is_plain = outer.kind == "paragraph" and not outer.within and not may_be_a_notice(outer)
        if is_plain and (is_remark or is_lead_in) and _may_translate(source[end], inner, rules):
            blocks = (source[end], outer)
            findings.append(block_finding("commentary", *blocks, REMARK_PROBLEM, found=outer.text))
            target = target[1:] if end == 0 else target[:-1]
    return target, findings


def remove_repeats(source: list[Block], target: list[Block]) -> tuple[list[Block], list[Finding]]:
    """Return the translation without the paragraphs that repeat the one before, and findings."""
    repeats = _repeats(target)
    if len(target) <= len(source) or not repeats or _repeats(source):
        return target, []
    findings = []
    for block in repeats:
        problem = "A paragraph is repeated"
        source_line = min(block.line, source[-1].last_line) if source else 1
        findings.append(
            Finding("added", block.line, source_line, problem, found=excerpt(block.text))
        )
    repeated = set(repeats)
    return [block for block in target if block not in repeated], findings


def _repeats(blocks: list[Block]) -> list[Block]:
    repeats = []
    for first, second in pairwise(blocks):
        if first.kind == second.kind == "paragraph" and first.text == second.text:
            repeats.append(second)
    return repeats


def _leads_in(outer: Block, source: Block, inner: Block, rules: Rules) -> bool:
    """Say whether a first paragraph only announces the text after it, in whatever language."""
    if not outer.prose.endswith(COLONS) or outer.spans or source.prose.endswith(COLONS):
        return False
    if source.kind != "paragraph":
        return True
    with_lead_in = rules.target.size(outer.prose) + rules.target.size(inner.prose)
    size = rules.source.size(source.prose)
    return abs(rules.target.size(inner.prose) - size) < abs(with_lead_in - size)


def _may_translate(source: Block, target: Block, rules: Rules) -> bool:
    lengths = Lengths(source.prose, target.prose, rules.source, rules.target)
    return source.kind == target.kind and lengths.are_alike(_LEEWAY)
