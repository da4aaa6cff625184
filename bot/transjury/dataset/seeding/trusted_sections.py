"""The sections of a lecture and its translation that can be trusted to belong together.

The aligner always gives its best guess. A wrong reference costs more than a missed one, so a
section that it had to guess at is left out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transjury.dataset.seeding.similarity import Similarity
from transjury_scoring import documents
from transjury_scoring.documents import Block, Match

Section = list[Block]
# In points of `Similarity.score`:
_CLEAR_LEAD = 1.0  # One pairing must lead another by this much to settle the matter.
_SWAP_LEAD = 0.3  # Two sections that fit this much better when swapped are in doubt.


class _SectionPair(NamedTuple):
    """A section and its translation. One side is empty for a section with no counterpart."""

    source: Section
    target: Section

    @property
    def has_both_sides(self) -> bool:
        return bool(self.source and self.target)


def trusted_sections(
    source: Sequence[Block], target: Sequence[Block], similarity: Similarity
) -> Iterator[list[Match]]:
    """Yield the aligned blocks of each section that surely has its own translation."""
    return _SectionPairing(source, target, similarity).trusted()


class _SectionPairing:
    """The aligner's pairing of two documents' sections, and the doubts about it."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], similarity: Similarity
    ) -> None:
        self._similarity = similarity
        source_sections = _sections_by_summary(source)
        target_sections = _sections_by_summary(target)
        self._pairs: list[_SectionPair] = []
        for match in self._align(list(source_sections), list(target_sections)):
            source_section = source_sections[match.source[0]] if match.source else []
            target_section = target_sections[match.target[0]] if match.target else []
            self._pairs.append(_SectionPair(source_section, target_section))

    def trusted(self) -> Iterator[list[Match]]:
        aligned: dict[int, list[Match]] = {}
        unsound: set[int] = set()
        maybe_shifted: set[int] = set()
        for index, pair in enumerate(self._pairs):
            if pair.has_both_sides:
                aligned[index] = self._align(pair.source, pair.target)
                if not self._is_sound(index, aligned[index]):
                    unsound.add(index)
            else:
                maybe_shifted.update(self._maybe_shifted(index, step=-1))
                maybe_shifted.update(self._maybe_shifted(index, step=1))

        # If only one side has extra sections, they were added. If both have, some may have moved.
        only_in_source = any(not pair.target for pair in self._pairs)
        only_in_target = any(not pair.source for pair in self._pairs)
        some_moved = only_in_source and only_in_target
        for index, matches in aligned.items():
            if index in unsound or index in maybe_shifted:
                continue
            needs_a_clue = some_moved or index - 1 in unsound or index + 1 in unsound
            if not needs_a_clue or any(self._similarity.has_clue(match) for match in matches):
                yield matches

    def _maybe_shifted(self, lone_index: int, step: int) -> Iterator[int]:
        """Yield the pairs beside a lone section that would fit as well if shifted by one.

        `step` is 1 for the pairs after it, and -1 for those before it.
        """
        lone_is_source = bool(self._pairs[lone_index].source)
        index = lone_index + step
        while 0 <= index < len(self._pairs) and self._pairs[index].has_both_sides:
            pair = self._pairs[index]
            previous = self._pairs[index - step]
            if lone_is_source:
                shifted = _SectionPair(previous.source, pair.target)
            else:
                shifted = _SectionPair(pair.source, previous.target)
            if self._score(pair) > self._score(shifted) + _CLEAR_LEAD:
                return
            yield index
            index += step

    def _is_sound(self, index: int, matches: list[Match]) -> bool:
        """Say whether most blocks of a pair agree, and nothing suggests a swap or a replacement."""
        agreeing = sum(self._similarity.agrees(match) for match in matches)
        if agreeing < len(matches) / 2:
            return False
        if any(self._similarity.is_anchor(match) for match in matches):
            return True
        # A section of prose alone may have been swapped or replaced with no change of shape.
        pair = self._pairs[index]
        source_prose = documents.prose_of(pair.source)
        if self._similarity.differ_in_terms(source_prose, documents.prose_of(pair.target)):
            return False
        score = sum(self._similarity.score(match) for match in matches)
        for beside in (index - 1, index + 1):
            if not 0 <= beside < len(self._pairs):
                continue
            if self._fits_better(pair, score, self._pairs[beside]):
                return False
        return True

    def _fits_better(self, pair: _SectionPair, score: float, neighbour: _SectionPair) -> bool:
        """Say whether a pair with this score would do better to swap sides with its neighbour."""
        swapped = [
            _SectionPair(pair.source, neighbour.target),
            _SectionPair(neighbour.source, pair.target),
        ]
        swapped_scores = [self._score(other) for other in swapped if other.has_both_sides]
        if max(swapped_scores) > score + _CLEAR_LEAD:
            return True
        if not neighbour.has_both_sides:
            return False
        return sum(swapped_scores) > score + self._score(neighbour) + _SWAP_LEAD

    def _score(self, pair: _SectionPair) -> float:
        matches = self._align(pair.source, pair.target)
        return sum(self._similarity.score(match) for match in matches)

    def _align(self, source: Sequence[Block], target: Sequence[Block]) -> list[Match]:
        # Both sides get the same last block, or the aligner would suppose a translation cut short.
        end = Block("target", 0, 0)
        source_lang, target_lang = self._similarity.source_lang, self._similarity.target_lang
        return documents.align([*source, end], [*target, end], source_lang, target_lang)[:-1]


def _sections_by_summary(blocks: Sequence[Block]) -> dict[Block, Section]:
    """Split blocks at the headings. Each section's key is a block that sums it up."""
    sections: list[Section] = []
    for block in blocks:
        if block.kind == "front_matter":
            continue
        starts_section = block.kind == "heading" and not block.within
        if starts_section or not sections:
            sections.append([])
        sections[-1].append(block)
    return {_summary(section): section for section in sections}


def _summary(section: Section) -> Block:
    """Return one block with all of a section's prose and markup, for the aligner to pair."""
    spans: list[documents.Span] = []
    for block in section:
        spans += block.spans
    for block in section:
        if block.fence and block.text:
            spans.append(documents.Span("code", block.text, ""))
    prose = documents.prose_of(section)
    return Block("heading", 0, 0, prose=prose, spans=tuple(spans), level=section[0].level)
