"""A paragraph that the translation lays out as a list, a table or a displayed formula."""

from transjury_scoring.checks.describing import block_finding, noun
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, Match, math_key, prose_of
from transjury_scoring.finding import Finding

_LEEWAY = Leeway(1.4, slack=12, spells_out_acronyms=False)
_MOST_BLOCKS = 100
_LAYOUTS = {"item": "list", "row": "table", "math": "displayed formula"}


def find_new_layouts(
    matches: list[Match], rules: Rules
) -> tuple[list[Match], dict[Match, Finding]]:
    """Return the matches with each new layout joined into one, and a warning for each."""
    joined: list[Match] = []
    warnings = {}
    index = 0
    while index < len(matches):
        end = _end_of_group(matches, index)
        whole = _joined(matches[index:end])
        if _is_new_layout(whole, rules):
            source = whole.source[0]
            first = next(block for block in whole.target if block.kind in _LAYOUTS)
            problem = f"A {noun(source)} is laid out as a {_LAYOUTS[first.kind]}"
            warnings[whole] = block_finding("list", source, first, problem).as_warning()
            joined.append(whole)
            index = end
        else:
            joined.append(matches[index])
            index += 1
    return joined, warnings


def _end_of_group(matches: list[Match], start: int) -> int:
    """Return where the run of matches ends that holds one source block."""
    sources = 0
    end = min(len(matches), start + _MOST_BLOCKS)
    for index in range(start, end):
        sources += len(matches[index].source)
        if sources > 1:
            return max(index, start + 1)
    return end


def _joined(matches: list[Match]) -> Match:
    if len(matches) == 1:
        return matches[0]
    source: list[Block] = []
    target: list[Block] = []
    for match in matches:
        source += match.source
        target += match.target
    return Match(tuple(source), tuple(target))


def _is_new_layout(match: Match, rules: Rules) -> bool:
    """Say whether several blocks hold all the markup of one paragraph, and say as much."""
    if len(match.source) != 1 or len(match.target) < 2:
        return False
    source = match.source[0]
    kinds = [block.kind for block in match.target]
    if source.kind not in ("paragraph", "item") or not set(kinds) <= {"paragraph", *_LAYOUTS}:
        return False
    if kinds.count("item") < 2 and kinds.count("row") < 2 and "math" not in kinds:
        return False
    if _markup(match.source) != _markup(match.target):
        return False
    lengths = Lengths(source.prose, prose_of(match.target), rules.source, rules.target)
    return lengths.are_alike(_LEEWAY)


def _markup(blocks: tuple[Block, ...]) -> list[str]:
    keys = []
    for block in blocks:
        keys += [span.key for span in block.spans]
        if block.kind == "math":
            keys.append(math_key(block.text))
    return sorted(keys)
