"""How unlikely it is that some blocks are translations of others.

Every cost is on the scale of a negative log probability, so the costs along a path add up.
"""

import re
from functools import cached_property
from math import inf, log
from typing import NamedTuple

from transjury_scoring.documents.blocks import PROSE_KINDS, Block
from transjury_scoring.documents.sentences import split_sentences
from transjury_scoring.documents.tex import math_key
from transjury_scoring.languages import Language

UNPAIRED = 4.0  # a block has no counterpart
UNPAIRED_AT_END = 2.5  # the same at the end of the source, where translations are often cut off
JOINED = 3.0  # two source blocks became one
_ONE_MORE = 2.0  # a further block was joined, or a split gained a sentence
_SPLIT = 3.5  # a source block became two
_OTHER_KIND = 4.5  # for example, a heading became a paragraph

_MOST_FOR_SENTENCES = 1.4  # the two have different numbers of sentences

_LETTERS_PER_SPAN = 4
_WORD = re.compile(r"[A-Za-z_]\w*|\d+", re.ASCII)
_NUMBER_OR_NAME = re.compile(r"\d+|[A-Z][A-Za-z]+", re.ASCII)


class Traits:
    """What the aligner compares about one block."""

    def __init__(self, block: Block, language: Language) -> None:
        self.block = block
        self.is_prose = block.kind in PROSE_KINDS
        self.size = language.size(block.prose) + _LETTERS_PER_SPAN * len(block.spans)
        self.markup = frozenset(span.key for span in block.spans)
        # Two blocks with one fingerprint are almost surely counterparts.
        self.fingerprint = "\0".join(sorted(self.markup)) if self.is_prose else _fingerprint(block)

    @cached_property
    def sentences(self) -> int:
        clauses = split_sentences(self.block.prose, by_clause=True)
        return sum(len(clause) > 1 for clause in clauses)  # one character is no sentence

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that a translation is likely to keep."""
        block = self.block
        if self.is_prose:
            return frozenset(_NUMBER_OR_NAME.findall(block.prose))
        parts = [block.name, *block.options.values()]
        if not block.prose:
            parts += [block.argument, block.text]
        return frozenset(_WORD.findall(" ".join(parts)))


class _Passage(NamedTuple):
    """The traits of several blocks, added together."""

    size: float
    sentences: int
    markup: frozenset[str]
    words: frozenset[str]


def pairing_cost(source: list[Traits], target: list[Traits]) -> float:
    """Return the cost of pairing these blocks. Only prose can have more than one on a side."""
    if source[0].is_prose != target[0].is_prose:
        return inf
    if not source[0].is_prose:
        return _verbatim_cost(source[0], target[0])
    cost = prose_cost(source, target)
    if len(source) > 1:
        cost += JOINED + _ONE_MORE * (len(source) - 2)
    elif len(target) > 1:
        cost += _SPLIT * (len(target) - 1)
        # A split only shares the sentences out, so an extra one was probably added.
        if sum(part.sentences for part in target) > source[0].sentences:
            cost += _ONE_MORE
    return cost + _shape_cost(source[0].block, target[0].block)


def is_worth_pairing(source: Traits, target: Traits) -> bool:
    """Say whether pairing two blocks costs less than leaving one of them unpaired."""
    if source.is_prose and target.is_prose and source.markup == target.markup:
        # Counting sentences is slow, and most pairs fit well enough whatever the count is.
        most = length_cost(source.size, target.size) + _shape_cost(source.block, target.block)
        if most + _MOST_FOR_SENTENCES < UNPAIRED:
            return True
    return pairing_cost([source], [target]) < UNPAIRED


def prose_cost(source: list[Traits], target: list[Traits]) -> float:
    """Return how unlike two passages are. Shared markup, names and numbers make it negative."""
    original = _passage(source)
    translated = _passage(target)
    cost = length_cost(original.size, translated.size)
    cost += min(0.7 * abs(original.sentences - translated.sentences), _MOST_FOR_SENTENCES)
    shared_markup = len(original.markup & translated.markup)
    unshared_markup = len(original.markup) + len(translated.markup) - 2 * shared_markup
    cost += min(1.2 * unshared_markup, 2) - min(shared_markup, 2)
    shared_words = len(original.words & translated.words)
    return cost - min(shared_words, 2) / 2


def length_cost(source_size: float, target_size: float) -> float:
    """Return the cost of a difference in length, taking its log ratio as roughly normal."""
    log_ratio = abs(log((target_size + 12) / (source_size + 12)))
    # Short texts vary more in length than long ones.
    spread = 0.15 + 1 / (source_size + target_size + 4) ** 0.5 / 1.5
    deviations = log_ratio / spread
    # The tail is flattened, so that a badly shortened paragraph is still paired with its source.
    return min(deviations**2 / 2, 2 + deviations / 2, 5.5)


def _shape_cost(source: Block, target: Block) -> float:
    if source.kind != target.kind:
        return _OTHER_KIND
    return (source.level != target.level) + (source.within != target.within)


def _verbatim_cost(source: Traits, target: Traits) -> float:
    """Return the cost of pairing two blocks of code, math or other content that is not prose."""
    all_words = source.words | target.words
    unshared = 0.0
    if all_words:
        unshared = 1 - len(source.words & target.words) / len(all_words)
    if source.block.kind == target.block.kind:
        return 4 * unshared + 2 * (source.block.name != target.block.name)
    if source.block.fence and target.block.fence:
        return _OTHER_KIND + 2 * unshared
    return inf


def _fingerprint(block: Block) -> str:
    if block.prose:
        body = ""  # a directive's title is translated
    elif block.kind == "math":
        body = math_key(block.text)
    else:
        body = block.text.strip()
    label = block.options.get("label", "")
    return f"{block.kind} {block.name} {label} {body}"


def _passage(blocks: list[Traits]) -> Traits | _Passage:
    total: Traits | _Passage = blocks[0]
    for block in blocks[1:]:
        total = _Passage(
            total.size + block.size,
            total.sentences + block.sentences,
            total.markup | block.markup,
            total.words | block.words,
        )
    return total
