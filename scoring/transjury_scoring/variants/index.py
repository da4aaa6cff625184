"""The segments of a translation, split into words, and which segments hold each word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from transjury_scoring.languages import Language
from transjury_scoring.stems import Word, split_words
from transjury_scoring.variants.segments import Segment

Stems = tuple[str, ...]


class SegmentIndex:
    """Segments are named by their numbers, which are their positions in `segments`."""

    def __init__(
        self, segments: Iterable[Segment], source_lang: Language, target_lang: Language
    ) -> None:
        self.segments = list(segments)
        self.source_lang = source_lang
        self.target_lang = target_lang
        source_words = [split_words(each.source, source_lang) for each in self.segments]
        self.target_words = [split_words(each.translation, target_lang) for each in self.segments]
        self.source = _Side(source_words)
        self.target = _Side(self.target_words)

    def text_of(self, number: int, start: int, end: int) -> str:
        """Return the words of a translation from `start` up to `end`, as they were written."""
        words = self.target_words[number]
        return self.segments[number].translation[words[start].start : words[end - 1].end]


class _Side:
    """The sources or the translations of all the segments."""

    def __init__(self, words: Sequence[Sequence[Word]]) -> None:
        stems = [stems_of(of_segment) for of_segment in words]
        self._lines = [_as_line(of_segment) for of_segment in stems]
        self._different_stems = [set(of_segment) for of_segment in stems]
        self._by_stem: dict[str, set[int]] = defaultdict(set)
        for number, of_segment in enumerate(self._different_stems):
            for stem in of_segment:
                self._by_stem[stem].add(number)

    def count_stems(self, segments: Iterable[int]) -> Counter[str]:
        """Count how many of these segments hold each word."""
        counts: Counter[str] = Counter()
        for number in segments:
            counts.update(self._different_stems[number])
        return counts

    def with_stem(self, stem: str) -> set[int]:
        """Return the segments that hold a word."""
        return self._by_stem[stem]

    def with_phrase(self, stems: Stems) -> set[int]:
        """Return the segments that hold these words, one after the other."""
        rarest = min(map(self.with_stem, stems), key=len, default=set[int]())
        line = _as_line(stems)
        return {number for number in rarest if line in self._lines[number]}


def stems_of(words: Sequence[Word]) -> Stems:
    return tuple([word.stem for word in words])


def _as_line(stems: Stems) -> str:
    return f" {' '.join(stems)} "
