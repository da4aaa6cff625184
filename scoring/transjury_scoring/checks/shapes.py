"""Faults in headings, lists, tables, targets and definitions: the blocks that have no fence."""

import re
from collections.abc import Iterator

from transjury_scoring.checks.describing import block_finding, noun, opening
from transjury_scoring.checks.embedded import embedded_findings
from transjury_scoring.checks.links import is_localised
from transjury_scoring.checks.numbers import same_cells
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, Match
from transjury_scoring.finding import Finding, Kind

_FAULT_KINDS: dict[str, Kind] = {"heading": "heading", "item": "list", "row": "table"}
# Marks get lost by mistake, but they are only added on purpose.
_NEW_LAYOUTS = (("paragraph", "item"), ("paragraph", "row"), ("item", "row"))
# A heading that lacks its space, a line in bold, or a few words and a colon.
_TITLE = re.compile(r"#+\w.*|\*\*[^*\n]+\*\*:?|(?:\S+ ){0,3}\S+:")
# In a definition list, each definition is a line that starts with a colon.
_DEFINITION_LINE = "\n: "


def other_shape(source: Block, target: Block) -> Finding | None:
    """Return a finding if a block changed its kind, its level or its number of cells."""
    if source.kind == target.kind:
        if source.level == target.level:
            return None
        measure = "number of cells" if source.kind == "row" else "level"
        problem = f"The {noun(source)}'s {measure} is {target.level}, not {source.level}"
    elif source.kind == "heading" and target.text.startswith(("#", "＃")):
        problem = "A heading needs plain # marks and a space after them"
    else:
        problem = f"The {noun(source)} became a {noun(target)}"
    kind = _FAULT_KINDS.get(source.kind) or _FAULT_KINDS.get(target.kind, "directive")
    finding = block_finding(kind, source, target, problem, opening(source), opening(target))
    is_new_layout = (source.kind, target.kind) in _NEW_LAYOUTS
    return finding.as_warning(is_new_layout or _became_a_heading(source, target))


def _became_a_heading(source: Block, target: Block) -> bool:
    """Say whether a paragraph that only served as a title is a real heading now."""
    is_a_title = source.kind == "paragraph" and bool(_TITLE.fullmatch(source.text))
    return is_a_title and target.kind == "heading"


def with_skipped_level_closed(matches: list[Match]) -> Iterator[Match]:
    """Yield each heading whose level only differs because the translation skips no level."""
    above: list[int] = []  # the levels of the present heading of the source, and of those above it
    for match in matches:
        if not match.source or match.source[0].kind != "heading":
            continue
        level = match.source[0].level
        above = [other for other in above if other < level] + [level]
        level_with_no_skip = above[0] + len(above) - 1
        if level == level_with_no_skip:
            continue  # the source skips no level here
        is_a_heading = match.is_paired and match.target[0].kind == "heading"
        if is_a_heading and match.target[0].level == level_with_no_skip:
            yield match


def detail_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    """Yield the first difference between two blocks of one shape, if there is any."""
    if source.kind == "target":
        if source.name != target.name:
            yield _other_opening("target", source, target, "A target differs")
    elif source.kind == "definition":
        is_same = source.name == target.name and source.text == target.text
        if not is_same and not rules.allows_link(source.text, target.text):
            kind: Kind = "footnote" if source.name else "link"
            finding = _other_opening(kind, source, target, "A definition differs")
            yield finding.as_warning(is_localised(source.text, target.text, rules))
    elif source.kind == "heading":
        # A translator may add an id, so that links to the source's heading still work.
        if source.name and source.name != target.name:
            problem = "A heading's id differs" if target.name else "A heading's id is missing"
            yield block_finding("target", source, target, problem, source.name, target.name)
    elif source.kind in ("html", "rule"):
        yield from embedded_findings(source, target, rules)
    elif not same_cells(_cells(source), _cells(target), rules):
        problem = "A figure in a table differs"
        yield block_finding("table", source, target, problem, source.text, target.text)
    elif source.text.count(_DEFINITION_LINE) > target.text.count(_DEFINITION_LINE):
        problem = "A definition needs a line that starts with a plain colon"
        yield block_finding("list", source, target, problem, source.text, target.text)
    elif source.kind == "item" and _list_kind(source) != _list_kind(target):
        problem = "Another kind of list"
        yield block_finding("list", source, target, problem, _list_kind(source), _list_kind(target))


def _other_opening(kind: Kind, source: Block, target: Block, problem: str) -> Finding:
    return block_finding(kind, source, target, problem, opening(source), opening(target))


def _cells(block: Block) -> list[str]:
    """Return the cells of a table's row. In a list table, each block is one cell."""
    if block.kind == "row":
        return block.text.split(" | ")
    if "{list-table}" in block.within:
        return [block.text]
    return []


def _list_kind(item: Block) -> str:
    """Return "list" or "numbered list", for the innermost list around an item."""
    lists = [name for name in item.within if name.endswith("list")]
    return lists[-1]
