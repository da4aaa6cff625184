"""The parts of a lecture and its translation that can be trusted to say the same thing.

The aligner always gives its best guess. A wrong reference costs more than a missed one, so
whatever it had to guess at is left out here.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from transjury_scoring import myst
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import Language
from transjury_scoring.myst import Block, Match

Section = list[Block]
_LEEWAY, _SLACK = 1.5, 12
_NUMBER = re.compile(r"\d+")


class Pairer:
    def __init__(self, source: Language, target: Language, glossary: Matcher) -> None:
        self._source, self._target, self._glossary = source, target, glossary

    def stretches(self, source: Sequence[Block], target: Sequence[Block]) -> Iterator[list[Match]]:
        """Runs of consecutive blocks, each with its one counterpart."""
        for ours, theirs in self._sections(source, target):
            matches = self._align(ours, theirs)
            trusted = self._trusted(matches)
            if 2 * sum(map(self._agrees, matches)) >= len(matches):
                for sure, run in groupby(zip(trusted, matches, strict=True), lambda pair: pair[0]):
                    if sure:
                        yield [match for _, match in run]

    def _align(self, source: Sequence[Block], target: Sequence[Block]) -> list[Match]:
        # Both end in the same block, or the aligner would suppose a translation cut short.
        end = Block("target", 0, 0)
        return myst.align([*source, end], [*target, end], self._source, self._target)[:-1]

    def _sections(
        self, source: Sequence[Block], target: Sequence[Block]
    ) -> list[tuple[Section, Section]]:
        ours, theirs = _outline(source), _outline(target)
        pairs = [
            (
                ours[match.source[0]] if match.source else [],
                theirs[match.target[0]] if match.target else [],
            )
            for match in self._align(list(ours), list(theirs))
        ]
        doubted = {
            neighbour
            for place, pair in enumerate(pairs)
            if not all(pair)
            for step in (-1, 1)
            for neighbour in self._contested(pairs, place, step)
        }
        return [pair for place, pair in enumerate(pairs) if all(pair) and place not in doubted]

    def _contested(
        self, pairs: list[tuple[Section, Section]], place: int, step: int
    ) -> Iterator[int]:
        """The pairs next to a lone section that would fit as well if they were shifted by one."""
        in_source = bool(pairs[place][0])
        while 0 <= place + step < len(pairs) and all(pair := pairs[place + step]):
            rival = (pairs[place][0], pair[1]) if in_source else (pair[0], pairs[place][1])
            if self._fit(*pair) > self._fit(*rival):
                return
            place += step
            yield place

    def _fit(self, source: Section, target: Section) -> int:
        matches = self._align(source, target)
        return sum(1 + self._evidence(match) if self._agrees(match) else -1 for match in matches)

    def _trusted(self, matches: list[Match]) -> list[bool]:
        """Around a block that was added, dropped or joined, its neighbours may all be shifted."""
        trusted = [self._agrees(match) for match in matches]
        for place, match in enumerate(matches):
            if len(match.source) == len(match.target):
                continue
            for step in (-1, 1):
                near = place + step
                while 0 <= near < len(matches) and self._is_loose(matches[near]):
                    trusted[near] = False
                    near += step
        return trusted

    def _is_loose(self, match: Match) -> bool:
        """Paired by length and position alone."""
        if len(match.source) != len(match.target) or match.source[0].kind == "heading":
            return False
        return bool(match.source[0].prose) and not (
            self._agrees(match) and _markup(match.source[0])
        )

    def _agrees(self, match: Match) -> bool:
        if not len(match.source) == len(match.target) == 1:
            return False
        ours, theirs = match.source[0], match.target[0]
        same = (ours.kind, ours.name, _markup(ours)) == (theirs.kind, theirs.name, _markup(theirs))
        return same and self.is_in_step(ours.prose, theirs.prose)

    def is_in_step(self, source: str, target: str) -> bool:
        """Whether two pieces of prose are of like length, and keep the source's figures."""
        sizes = self._source.size(source), self._target.size(target)
        return max(sizes) <= _LEEWAY * min(sizes) + _SLACK and _figures(source) <= _figures(target)

    def _evidence(self, match: Match) -> int:
        """What two blocks share that two unrelated ones would not."""
        ours, theirs = match.source[0], match.target[0]
        terms = self._glossary.find_in_prose(ours.prose)
        rendered = len(terms) - 2 * len(self._glossary.missing(terms, theirs.prose))
        same_body = bool(ours.fence) and ours.text == theirs.text
        same_length = abs(self._source.size(ours.prose) - self._target.size(theirs.prose)) < _SLACK
        return len(_markup(ours)) + len(_figures(ours.prose)) + rendered + same_body + same_length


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
    spans += [myst.Span("code", b.text, "") for b in section if b.fence and b.text]
    prose = myst.prose_of(section)
    return Block("heading", 0, 0, prose=prose, spans=tuple(spans), level=section[0].level)


def _markup(block: Block) -> set[str]:
    return {span.key for span in block.spans if span.kind in ("math", "role", "code")}


def _figures(prose: str) -> set[str]:
    """Numbers of two digits or more, in any script; smaller ones are often written as words."""
    found = (number for number in _NUMBER.findall(prose) if len(number) > 1)
    return {"".join(str(unicodedata.digit(digit)) for digit in number) for number in found}
