"""The parts of a lecture and its translation that can be trusted to say the same thing.

The aligner always gives its best guess. A wrong reference costs more than a missed one, so
whatever it had to guess at is left out here.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from transjury.dataset.seeding.likeness import Likeness
from transjury_scoring import documents
from transjury_scoring.documents import Block, Match

Section = list[Block]
Pairs = list[tuple[Section, Section]]  # one side is empty for a section with no counterpart
_MARGIN = 1.0  # by which one pairing must outweigh another to settle the matter
_DECISIVE = 6.0  # and by which a run of blocks must, as a single one fits by chance too often
_SWAP_MARGIN = 0.3  # by which two sections must fit better swapped to raise a doubt


class Pairer:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness

    def stretches(self, source: Sequence[Block], target: Sequence[Block]) -> Iterator[list[Match]]:
        """Runs of consecutive blocks, each with its one counterpart."""
        pairs = self._sections(source, target)
        aligned = {n: self._align(*pair) for n, pair in enumerate(pairs) if all(pair)}
        doubted = {n for n, matches in aligned.items() if not self._is_sound(matches, pairs, n)}
        # Sections on one side only were added or not yet translated. On both sides, some moved.
        has_moves = len({bool(a) for a, b in pairs if not (a and b)}) > 1
        contested = {
            neighbour
            for place, pair in enumerate(pairs)
            if not all(pair)
            for step in (-1, 1)
            for neighbour in self._contested(pairs, place, step)
        }
        # The one block of a file cannot be mistaken for another.
        is_lone = sum(block.kind != "heading" for block in (*source, *target)) <= 2
        for place, matches in aligned.items():
            if place in doubted or place in contested:
                continue
            is_suspect = has_moves or not doubted.isdisjoint((place - 1, place + 1))
            if not is_suspect or any(map(self._likeness.shared_clues, matches)):
                trust = self._trusted(matches)
                if not is_lone:
                    trust = [t and self._is_confirmed(matches, n) for n, t in enumerate(trust)]
                judged = zip(trust, matches, strict=True)
                runs = groupby(judged, key=lambda one: one[0])
                yield from ([match for _, match in run] for trusted, run in runs if trusted)

    def _align(self, source: Sequence[Block], target: Sequence[Block]) -> list[Match]:
        # Both end in the same block, or the aligner would suppose a translation cut short.
        end = Block("target", 0, 0)
        languages = self._likeness.source, self._likeness.target
        return documents.align([*source, end], [*target, end], *languages)[:-1]

    def _sections(self, source: Sequence[Block], target: Sequence[Block]) -> Pairs:
        ours, theirs = _outline(source), _outline(target)
        return [
            (
                ours[match.source[0]] if match.source else [],
                theirs[match.target[0]] if match.target else [],
            )
            for match in self._align(list(ours), list(theirs))
        ]

    def _contested(self, pairs: Pairs, place: int, step: int) -> Iterator[int]:
        """The pairs next to a lone section that would fit as well if they were shifted by one."""
        in_source = bool(pairs[place][0])
        while 0 <= place + step < len(pairs) and all(pair := pairs[place + step]):
            rival = (pairs[place][0], pair[1]) if in_source else (pair[0], pairs[place][1])
            if self._fit(*pair) > self._fit(*rival) + _MARGIN:
                return
            place += step
            yield place

    def _is_sound(self, matches: list[Match], pairs: Pairs, place: int) -> bool:
        """Sections of prose alone may have been swapped or replaced with no change of shape."""
        if 2 * sum(map(self._likeness.agrees, matches)) < len(matches):
            return False
        if any(map(self._likeness.is_anchor, matches)):
            return True
        ours, theirs = pairs[place]
        if self._likeness.differ_in_terms(documents.prose_of(ours), documents.prose_of(theirs)):
            return False
        around = (*pairs[max(place - 1, 0) : place], *pairs[place + 1 : place + 2])
        fit = sum(map(self._likeness.weight, matches))
        for near in around:
            rivals = [
                self._fit(*pair) for pair in ((ours, near[1]), (near[0], theirs)) if all(pair)
            ]
            if max(rivals) > fit + _MARGIN:
                return False
            if all(near) and sum(rivals) > fit + self._fit(*near) + _SWAP_MARGIN:
                return False
        return True

    def _fit(self, source: Section, target: Section) -> float:
        return sum(map(self._likeness.weight, self._align(source, target)))

    def _trusted(self, matches: list[Match]) -> list[bool]:
        """Around a block that was added, dropped or joined, its neighbours may all be shifted."""
        trusted = [self._likeness.agrees(match) for match in matches]
        for place, match in enumerate(matches):
            if len(match.source) != len(match.target):
                for near in (*self._shaken(matches, place, -1), *self._shaken(matches, place, 1)):
                    trusted[near] = False
        return trusted

    def _is_confirmed(self, matches: list[Match], place: int) -> bool:
        """Return whether more than length and position says that two blocks belong together."""
        match = matches[place]
        if not self._is_loose(match) or self._likeness.shared_clues(match):
            return True
        neighbours = [*matches[max(place - 1, 0) : place], *matches[place + 1 : place + 2]]
        for neighbour in neighbours:
            is_code = self._likeness.agrees(neighbour) and neighbour.source[0].kind == "code"
            if is_code or self._likeness.is_anchor(neighbour):
                return True
        return False

    def _shaken(self, matches: list[Match], place: int, step: int) -> Iterator[int]:
        """From a gap outwards, until the blocks so far fit far better than if shifted by one."""
        in_source = len(matches[place].source) > len(matches[place].target)
        lead = 0.0
        while lead < _DECISIVE and 0 <= place + step < len(matches):
            inner, match = matches[place], matches[place + step]
            if not self._is_loose(match):
                return
            spare = ((inner.source if in_source else inner.target)[-1 if step > 0 else 0],)
            rival = Match(spare, match.target) if in_source else Match(match.source, spare)
            lead += self._likeness.weight(match) - self._likeness.weight(rival)
            place += step
            yield place

    def _is_loose(self, match: Match) -> bool:
        """Paired by length and position alone."""
        if len(match.source) != len(match.target) or match.source[0].kind == "heading":
            return False
        return bool(match.source[0].prose) and not self._likeness.is_anchor(match)


def _outline(blocks: Sequence[Block]) -> dict[Block, Section]:
    """Each section, under one block that stands for it before the aligner."""
    sections: list[Section] = []
    for block in blocks:
        if block.kind == "front_matter":
            continue
        if not sections or (block.kind == "heading" and not block.within):
            sections.append([])
        sections[-1].append(block)
    return {_summary(section): section for section in sections}


def _summary(section: Section) -> Block:
    spans = [span for block in section for span in block.spans]
    spans += [documents.Span("code", b.text, "") for b in section if b.fence and b.text]
    prose = documents.prose_of(section)
    return Block("heading", 0, 0, prose=prose, spans=tuple(spans), level=section[0].level)
