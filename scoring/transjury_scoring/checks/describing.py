"""The words and excerpts that findings are made of."""

from collections.abc import Callable, Sequence
from itertools import chain

from rapidfuzz.distance import Prefix

from transjury_scoring.documents import HOLE, Block, Match
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import EXCERPT_LENGTH, excerpt

# Takes from a line what must stay the same: its characters, or a list of its tags.
LineKey = Callable[[str], Sequence[str]]

_NOUNS = {
    "item": "list item",
    "row": "table row",
    "code": "code block",
    "math": "formula",
    "front_matter": "block of front matter",
    "html": "block of HTML",
}
_SHOWN_OF_THE_END = 60  # characters
_CONTEXT = 30  # characters that are shown before the first difference
_SHORTEST_CUT = 10
_WORDS_SOUGHT = 4


def block_finding(
    kind: Kind, source: Block, target: Block, problem: str, expected: str = "", found: str = ""
) -> Finding:
    """Return a finding that points at the first lines of two blocks."""
    return Finding(kind, target.line, source.line, problem, *contrast(expected, found))


def text_finding(kind: Kind, match: Match, problem: str, expected: str, found: str) -> Finding:
    """Return a finding that points at the lines where two pieces of prose stand."""
    line = line_in(match.target, found)
    return Finding(kind, line, line_in(match.source, expected), problem, *contrast(expected, found))


def line_in(blocks: tuple[Block, ...], prose: str) -> int:
    """Return the line where a piece of prose starts, or else the first line of the blocks."""
    words = prose.replace(HOLE, " ").split()[:_WORDS_SOUGHT]
    # The piece may be wrapped, or have markup inside it, so ever fewer of its words are sought.
    for count in range(len(words), 0, -1):
        piece = " ".join(words[:count])
        for block in blocks:
            position = block.text.replace("\n", " ").find(piece)
            if position >= 0:
                return (block.text_line or block.line) + block.text.count("\n", 0, position)
    return blocks[0].line


def body_finding(kind: Kind, source: Block, target: Block, problem: str, key: LineKey) -> Finding:
    """Return a finding that points at the first line whose `key` differs in two bodies."""
    source_index, target_index = _first_difference(source.lines, target.lines, key)
    excerpts = contrast(source.lines[source_index], target.lines[target_index])
    line = (target.text_line or target.line) + target_index
    source_line = (source.text_line or source.line) + source_index
    return Finding(kind, min(line, target.last_line), source_line, problem, *excerpts)


def _first_difference(source: list[str], target: list[str], key: LineKey) -> tuple[int, int]:
    """Return the index of the line in each text where their keys part, however they are wrapped."""
    source_keys = [key(line) for line in source]
    target_keys = [key(line) for line in target]
    shared = Prefix.similarity(list(chain(*source_keys)), list(chain(*target_keys)))
    source_index = _index_at(source_keys, shared)
    target_index = _index_at(target_keys, shared)
    # If only one text has begun a new line there, the end of its line before was cut.
    source_begins = sum(map(len, source_keys[:source_index])) == shared
    target_begins = sum(map(len, target_keys[:target_index])) == shared
    if target_begins and not source_begins:
        target_index = _index_at(target_keys, shared - 1)
    return source_index, target_index


def _index_at(keys: list[Sequence[str]], position: int) -> int:
    """Return the index of the key that holds this item of them all, or else of the last."""
    last = 0
    length = 0
    for index, key in enumerate(keys):
        length += len(key)
        if key:
            last = index
        if key and length > position:
            break
    return last


def contrast(expected: str, found: str) -> tuple[str, str]:
    """Return excerpts of two texts. Long ones start shortly before their first difference."""
    expected = " ".join(expected.split())
    found = " ".join(found.split())
    start = Prefix.similarity(expected, found) - _CONTEXT
    if start > _SHORTEST_CUT and max(len(expected), len(found)) > EXCERPT_LENGTH:
        expected = "…" + expected[start:]
        found = "…" + found[start:]
    return excerpt(expected), excerpt(found)


def end_of(text: str) -> str:
    """Return the last words of a text, to show where it breaks off."""
    return excerpt(text[-_SHOWN_OF_THE_END:])


def opening(block: Block) -> str:
    """Return the start of a block as it was written, so that a reader can recognise it."""
    if block.kind == "target":
        return f"({block.name})="
    if block.kind == "heading":
        return f"{'#' * block.level} {block.text}"
    if block.has_keyword:
        return block.head
    if block.fence:
        name = f"{{{block.name}}}" if block.name else ""
        body = "" if block.prose else block.text
        return f"{block.fence}{name} {block.argument} {body}"
    return block.text or block.name


def noun(block: Block) -> str:
    """Return what a message calls this kind of block."""
    return _NOUNS.get(block.kind, block.kind)
