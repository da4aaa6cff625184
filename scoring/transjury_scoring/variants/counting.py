"""Counting how often a translation uses each rendering of each term."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from transjury_scoring.glossary import Matcher, halves
from transjury_scoring.languages import language
from transjury_scoring.stems import Word, find_phrase, split_words
from transjury_scoring.variants.guessing import guess_renderings
from transjury_scoring.variants.index import SegmentIndex
from transjury_scoring.variants.segments import Segment


@dataclass(frozen=True)
class Variant:
    """One rendering of a term, with a place for each time that it is used."""

    text: str
    places: tuple[str, ...]

    @property
    def count(self) -> int:
        return len(self.places)


@dataclass(frozen=True)
class TermVariants:
    """The renderings of one term, the commonest first."""

    term: str
    variants: tuple[Variant, ...]

    @property
    def strays(self) -> int:
        """How many uses would have to change, for all to be the commonest rendering."""
        return sum(variant.count for variant in self.variants[1:])


def count_renderings(
    segments: Iterable[Segment],
    known: Mapping[str, Sequence[str]],
    source_code: str,
    target_code: str,
) -> list[TermVariants]:
    """Return the renderings of each term that the segments use, the least consistent term first.

    `known` gives each term its listed renderings. Others are found in the translation itself.
    Where two terms overlap in a source, only the longer one counts.
    """
    index = SegmentIndex(segments, language(source_code), language(target_code))
    counter = _Counter(index, known)
    counted = [counter.count(term) for term in counter.segments_of]
    used = [each for each in counted if each.variants]
    return sorted(used, key=lambda each: (-each.strays, -len(each.variants), each.term.casefold()))


class _Counter:
    def __init__(self, index: SegmentIndex, known: Mapping[str, Sequence[str]]) -> None:
        self._index = index
        self._known = known
        source, target = index.source_lang.code, index.target_lang.code
        self._matcher = Matcher([(term, term) for term in known], source, target)
        self._words_of: dict[str, list[Word]] = {}
        self._terms_in: list[list[str]] = []
        self.segments_of: dict[str, list[int]] = defaultdict(list)
        for number, segment in enumerate(index.segments):
            terms = [term for term, _ in self._matcher.find_in_prose(segment.source)]
            self._terms_in.append(terms)
            for term in terms:
                self.segments_of[term].append(number)

    def count(self, term: str) -> TermVariants:
        """Count a term's known renderings, and those that can be guessed where it has none."""
        known = list(self._known[term])
        open_segments = {}
        for number in self.segments_of[term]:
            if not any(self._uses(number, rendering) for rendering in known):
                open_segments[number] = self._free_words(number, term)
        guessed = guess_renderings(self._index, term, known, self.segments_of[term], open_segments)
        renderings = known + guessed

        places: dict[str, list[str]] = defaultdict(list)
        for number in self.segments_of[term]:
            for rendering, written in self._uses_in(number, term, renderings):
                places[rendering].append(self._index.segments[number].place_of(written))
        variants = [Variant(text, tuple(found)) for text, found in places.items()]
        variants.sort(key=lambda variant: (-variant.count, renderings.index(variant.text)))
        return TermVariants(term, tuple(variants))

    def _uses(self, number: int, rendering: str) -> bool:
        if any(any(self._find(number, half)) for half in halves(rendering)):
            return True
        return self._matcher.uses(rendering, self._index.segments[number].translation)

    def _uses_in(self, number: int, term: str, renderings: list[str]) -> list[tuple[str, str]]:
        """Return each use of a rendering in a segment, with the words as they were written."""
        is_free = self._free_words(number, term)
        uses = []
        for rendering in sorted(renderings, key=len, reverse=True):
            for half in halves(rendering):
                for start, end in self._find(number, half):
                    if all(is_free[start:end]):
                        is_free[start:end] = [False] * (end - start)
                        uses.append((rendering, self._index.text_of(number, start, end)))
        return uses

    def _free_words(self, number: int, term: str) -> list[bool]:
        """Say for each word of a translation whether it is outside the other terms' renderings."""
        is_free = [True] * len(self._index.target_words[number])
        for other in self._terms_in[number]:
            for rendering in self._known[other] if other != term else ():
                if not any(rendering in own for own in self._known[term]):
                    for start, end in self._find(number, rendering):
                        is_free[start:end] = [False] * (end - start)
        return is_free

    def _find(self, number: int, rendering: str) -> Iterator[tuple[int, int]]:
        lang = self._index.target_lang
        if rendering not in self._words_of:
            self._words_of[rendering] = split_words(rendering, lang)
        phrase = self._words_of[rendering]
        for start in find_phrase(phrase, self._index.target_words[number], lang):
            yield start, start + len(phrase)
