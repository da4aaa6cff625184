"""Which blocks of a translation answer which blocks of its source.

Code, math and directives that are equal on both sides are pinned first. Between pins, the cheapest
path through the two lists is found as in Gale and Church's sentence aligner, within a window, so
that time grows with the length of the document and not with its square.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, log

from rapidfuzz.distance import Indel

from transjury_scoring.documents.blocks import PROSE_KINDS, Block
from transjury_scoring.documents.tex import math_key
from transjury_scoring.languages import Language

_WINDOW = 20
_MOST_JOINED = 5
_FEW_WORDS = 12
# Costs, on the scale of a negative log probability.
_BEAM = 20.0  # paths this much dearer than the best are given up
_UNPAIRED = 4.0
_UNPAIRED_AT_END = 2.5
_JOINED = 3.0
_EACH_FURTHER = 2.0
_SPLIT = 3.5
_OTHER_KIND = 4.5
_SENTENCE_END = re.compile(
    r"[。！？：；؟।]+|(?<!\b[A-Z])(?<!\.[a-z])(?<![.!?:;])[.!?:;]++[\"')\]”]*+(?=\s|$)"
)
_WORD = re.compile(r"[A-Za-z_]\w*|\d+", re.ASCII)
_LANDMARK = re.compile(r"\d+|[A-Z][A-Za-z]+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Match:
    """One side is empty for a block with no counterpart; joined or split prose has several."""

    source: tuple[Block, ...]
    target: tuple[Block, ...]


def sentences(prose: str) -> list[str]:
    """Roughly: a colon or semicolon ends one too, as languages differ in where they put a stop."""
    return [part for part in map(str.strip, _SENTENCE_END.split(prose)) if len(part) > 1]


class _Traits:
    def __init__(self, block: Block, language: Language) -> None:
        self.block = block
        self.is_prose = block.kind in PROSE_KINDS
        self.size = language.size(block.prose) + 4 * len(block.spans)
        self.marks = frozenset(span.key for span in block.spans)
        self.pin = "\0".join(sorted(self.marks))
        if not self.is_prose:
            body = math_key(block.text) if block.kind == "math" else block.text.strip()
            body = "" if block.prose else body  # a title is translated
            label = block.options.get("label", "")
            self.pin = f"{block.kind} {block.name} {label} {body}"

    @cached_property
    def sentences(self) -> int:
        return len(sentences(self.block.prose))

    @cached_property
    def words(self) -> frozenset[str]:
        block = self.block
        if self.is_prose:
            return frozenset(_LANDMARK.findall(block.prose))
        parts = [block.name, *block.options.values()]
        parts += [] if block.prose else [block.argument, block.text]
        return frozenset(_WORD.findall(" ".join(parts)))


def align(
    source: Sequence[Block], target: Sequence[Block], source_lang: Language, target_lang: Language
) -> list[Match]:
    """Every block of both documents, once."""
    if len(source) == len(target) == 1 and source[0].kind == target[0].kind:
        return [Match(tuple(source), tuple(target))]
    left = [_Traits(block, source_lang) for block in source]
    right = [_Traits(block, target_lang) for block in target]
    matches = _between_pins(left, right, at_end=True, of_prose=False)
    return _rejoin(matches, {traits.block: traits for traits in (*left, *right)})


def _rejoin(matches: list[Match], traits: dict[Block, _Traits]) -> list[Match]:
    """Word order can put half a sentence on the other side of a displayed formula."""
    for index, lone in enumerate(matches):
        blocks = lone.source + lone.target
        for step in (-1, 1) if [block.kind for block in blocks] == ["paragraph"] else ():
            if not 0 <= index + 2 * step < len(matches):
                continue
            formula, pair = matches[index + step], matches[index + 2 * step]
            kinds = [[block.kind for block in m.source + m.target] for m in (formula, pair)]
            if kinds != [["math"] * 2, ["paragraph"] * 2] or not (pair.source and pair.target):
                continue
            first, second = (lone, pair)[::step]
            whole = Match(first.source + second.source, first.target + second.target)
            before, after = (
                _prose_cost([traits[b] for b in m.source], [traits[b] for b in m.target])
                for m in (pair, whole)
            )
            is_tail = step < 0 and lone.target and traits[blocks[0]].size < _FEW_WORDS
            if after + _JOINED < before or is_tail:
                matches[index + 2 * step], matches[index] = whole, Match((), ())
                break
    return [match for match in matches if match.source or match.target]


def _between_pins(
    left: list[_Traits], right: list[_Traits], at_end: bool, of_prose: bool
) -> list[Match]:
    """Prose is pinned only where much is missing, as a neighbour may have been joined to it."""
    matches: list[Match] = []
    i = j = 0
    for next_i, next_j in [*_pins(left, right, of_prose), (len(left), len(right))]:
        ours, theirs, is_last = left[i:next_i], right[j:next_j], next_i == len(left)
        if not of_prose and abs(len(ours) - len(theirs)) > _MOST_JOINED:
            matches += _between_pins(ours, theirs, at_end and is_last, of_prose=True)
        else:
            matches += _cheapest_path(ours, theirs, at_end and is_last)
        if not is_last:
            matches.append(Match((left[next_i].block,), (right[next_j].block,)))
        i, j = next_i + 1, next_j + 1
    return matches


def _pins(left: list[_Traits], right: list[_Traits], of_prose: bool) -> Iterator[tuple[int, int]]:
    counts = [
        Counter(t.pin for t in side if t.pin and t.is_prose == of_prose) for side in (left, right)
    ]
    shared = {pin for pin, count in counts[0].items() if count == counts[1][pin]}
    ours, theirs = ([n for n, t in enumerate(side) if t.pin in shared] for side in (left, right))
    steps = Indel.opcodes([left[n].pin for n in ours], [right[n].pin for n in theirs])
    for step in steps:
        if step.tag == "equal":
            run = ours[step.src_start : step.src_end], theirs[step.dest_start : step.dest_end]
            pairs = zip(*run, strict=True)
            yield from ((i, j) for i, j in pairs if not of_prose or _is_snug(left[i], right[j]))


def _is_snug(ours: _Traits, theirs: _Traits) -> bool:
    return ours.sentences == theirs.sentences and _cost([ours], [theirs]) < 0


def _cheapest_path(left: list[_Traits], right: list[_Traits], at_end: bool) -> list[Match]:
    if len(left) == len(right) and all(
        _cost([a], [b]) < _UNPAIRED for a, b in zip(left, right, strict=True)
    ):
        return [Match((a.block,), (b.block,)) for a, b in zip(left, right, strict=True)]
    # rows[i][j]: the cost of the best path through i and j blocks, and its last step
    rows: list[dict[int, tuple[float, int, int]]] = []
    first = last = 0
    for i in range(len(left) + 1):
        row = {} if i else {0: (0.0, 0, 0)}
        rows.append(row)
        last = len(right) if i == len(left) else min(len(right), last + _MOST_JOINED)
        for j in range(first if i else 1, last + 1):
            row[j] = min(_steps(rows, left, right, j, at_end), default=(inf, 0, 0))
        best = min(row, key=row.__getitem__)
        near = [j for j in row if row[j][0] < row[best][0] + _BEAM and abs(j - best) <= _WINDOW]
        first, last = near[0], near[-1]
    matches = []
    i, j = len(left), len(right)
    while i or j:
        _, ours, theirs = rows[i][j]
        sides = left[i - ours : i], right[j - theirs : j]
        matches.append(Match(*(tuple(t.block for t in side) for side in sides)))
        i, j = i - ours, j - theirs
    return matches[::-1]


def _steps(
    rows: list[dict[int, tuple[float, int, int]]],
    left: list[_Traits],
    right: list[_Traits],
    j: int,
    at_end: bool,
) -> Iterator[tuple[float, int, int]]:
    i = len(rows) - 1
    if before := rows[i].get(j - 1):
        yield before[0] + _UNPAIRED, 0, 1
    if i and (before := rows[i - 1].get(j)):
        yield before[0] + (_UNPAIRED_AT_END if at_end and j == len(right) else _UNPAIRED), 1, 0
    if not (i and j):
        return
    if before := rows[i - 1].get(j - 1):
        yield before[0] + _cost(left[i - 1 : i], right[j - 1 : j]), 1, 1
    if not (left[i - 1].is_prose and right[j - 1].is_prose):
        return
    for count in _joinable(left, i, right[j - 1]):
        if before := rows[i - count].get(j - 1):
            yield before[0] + _cost(left[i - count : i], right[j - 1 : j]), count, 1
    for count in _joinable(right, j, left[i - 1]):
        if before := rows[i - 1].get(j - count):
            yield before[0] + _cost(left[i - 1 : i], right[j - count : j]), 1, count


def _joinable(side: list[_Traits], end: int, other: _Traits) -> Iterator[int]:
    """How many blocks before `end` could be one passage that says as much as `other`."""
    size = side[end - 1].size
    for count in range(2, min(_MOST_JOINED, end) + 1):
        first, second = side[end - count], side[end - count + 1]
        size += first.size
        if second.block.kind != "paragraph" or first.block.kind not in ("paragraph", "item"):
            return
        if size > 1.4 * other.size + 10:
            return
        yield count


def _cost(ours: list[_Traits], theirs: list[_Traits]) -> float:
    a, b = ours[0], theirs[0]
    if a.is_prose != b.is_prose:
        return inf
    if not a.is_prose:
        unlike = 1 - len(a.words & b.words) / len(a.words | b.words) if a.words or b.words else 0
        if a.block.kind != b.block.kind:
            return _OTHER_KIND + 2 * unlike if a.block.fence and b.block.fence else inf
        return 4 * unlike + 2 * (a.block.name != b.block.name)
    cost = _prose_cost(ours, theirs)
    if len(ours) > 1:
        cost += _JOINED + _EACH_FURTHER * (len(ours) - 2)
    elif len(theirs) > 1:
        # A split shares sentences out, so one more of them is something added.
        cost += _SPLIT * (len(theirs) - 1)
        cost += _EACH_FURTHER * (sum(t.sentences for t in theirs) > a.sentences)
    if a.block.kind != b.block.kind:
        return cost + _OTHER_KIND
    return cost + (a.block.level != b.block.level) + (a.block.within != b.block.within)


def _prose_cost(ours: list[_Traits], theirs: list[_Traits]) -> float:
    (size, sentences, marks, words), (size2, sentences2, marks2, words2) = map(_sum, (ours, theirs))
    # Short texts vary more in length than long ones.
    surprise = abs(log((size2 + 12) / (size + 12))) / (0.15 + 1 / (size + size2 + 4) ** 0.5 / 1.5)
    cost = min(surprise**2 / 2, 2 + surprise / 2, 5.5) + min(0.7 * abs(sentences - sentences2), 1.4)
    shared = len(marks & marks2)
    cost += min(1.2 * (len(marks) + len(marks2) - 2 * shared), 2) - min(shared, 2)
    return cost - min(len(words & words2), 2) / 2


def _sum(side: list[_Traits]) -> tuple[float, int, frozenset[str], frozenset[str]]:
    first, *rest = side
    size, sentences, marks, words = first.size, first.sentences, first.marks, first.words
    for more in rest:
        size, sentences = size + more.size, sentences + more.sentences
        marks, words = marks | more.marks, words | more.words
    return size, sentences, marks, words
