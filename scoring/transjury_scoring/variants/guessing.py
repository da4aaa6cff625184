"""Finding the renderings of a term that no list names.

Where a segment has the term and none of its known renderings, some other phrase stands for it.
Two things point to that phrase: it is spelled much like a known rendering, or it keeps to these
segments and no other word of their sources explains it as well.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations

from rapidfuzz.distance import LCSseq, Prefix

from transjury_scoring.documents.differences import words as dictionary_words
from transjury_scoring.stems import Word, split_words
from transjury_scoring.variants.index import SegmentIndex, Stems, stems_of

_ALIKE = 0.6  # the similarity from which spelling alone speaks for a phrase
_LOYAL_IF_ALIKE = 0.5  # the share of a phrase's segments that must have the term
_LOYAL = 0.75
_LEAST_SEGMENTS = 3  # for a phrase that is not alike
_EXTRA_WORDS = 2  # that a rendering may have, over the longest known one
_EXTRA_CHARACTERS = 3
_SHORTEST_CHARACTERS = 2
_SAME_ROOT = 0.7  # the share of a word's letters that another form of it starts with
_JOINERS = " -\u2010\u2011\u2013\u200c'’·・"  # what may stand between the words of a term


@dataclass
class _Phrase:
    """Some words that may stand for the term, and the open segments that hold them."""

    words: Sequence[Word]
    text: str
    segments: set[int] = field(default_factory=set)


def guess_renderings(
    index: SegmentIndex,
    term: str,
    known: Sequence[str],
    segments: Sequence[int],
    free: Mapping[int, Sequence[bool]],
) -> list[str]:
    """Return the phrases that stand for a term where it has no known rendering.

    `segments` are all those with the term. `free` lists the open ones, which have no known
    rendering, and says which of their words do not belong to another term.
    """
    if not free:
        return []
    guesser = _Guesser(index, term, known, set(segments), set(free))
    unexplained = set(free)
    rated = []
    phrases = guesser.phrases(free)
    for phrase in phrases.values():
        if guesser.is_a_known_one(phrase):
            unexplained -= phrase.segments
        else:
            rated.append((guesser.rate(phrase), phrase))
    rated.sort(key=lambda each: (-each[0], abs(len(each[1].words) - guesser.usual_length)))
    guessed = []
    for rating, phrase in rated:
        # A phrase that mostly shares its segments with a better one is a part or a neighbour of it.
        if rating and len(phrase.segments & unexplained) * 2 > len(phrase.segments):
            core = guesser.without_neighbours(phrase, phrases)
            guessed.append(core.text)
            unexplained -= core.segments
    return guessed


class _Guesser:
    def __init__(
        self,
        index: SegmentIndex,
        term: str,
        known: Sequence[str],
        segments: set[int],
        open_segments: set[int],
    ) -> None:
        self._index = index
        self._open = open_segments
        self._term = stems_of(split_words(term, index.source_lang))
        self._in_longer_terms = index.source.with_phrase(self._term) - segments
        phrases = [split_words(text, index.target_lang) for text in known]
        self._known = [words for words in phrases if words]
        self._with_known = [index.target.with_phrase(stems_of(words)) for words in self._known]
        self._untranslated = _spelling(split_words(term, index.target_lang))
        self.usual_length = max(map(len, self._known), default=len(self._term))
        extra = _EXTRA_WORDS if index.target_lang.spaced else _EXTRA_CHARACTERS
        self._longest = self.usual_length + extra

    def phrases(self, free: Mapping[int, Sequence[bool]]) -> dict[Stems, _Phrase]:
        """Return every run of free words in the open segments, by its stems."""
        phrases: dict[Stems, _Phrase] = {}
        for number, is_free in free.items():
            words = self._index.target_words[number]
            for start, end in self._runs(number, is_free):
                stems = stems_of(words[start:end])
                if stems not in phrases:
                    text = self._index.text_of(number, start, end)
                    phrases[stems] = _Phrase(words[start:end], text)
                phrases[stems].segments.add(number)
        return phrases

    def is_a_known_one(self, phrase: _Phrase) -> bool:
        """Say whether a phrase has all the words of a known rendering, inflected or spread out."""
        for known in self._known:
            if self._index.target_lang.spaced:
                if all(_has_root_of(word, phrase) for word in known):
                    return True
            elif LCSseq.similarity(stems_of(phrase.words), stems_of(known)) == len(known):
                return True
        return False

    def rate(self, phrase: _Phrase) -> float:
        """Return how well a phrase fits the term, or 0 if too little speaks for it."""
        spelling = _spelling(phrase.words)
        if spelling == self._untranslated:
            return 2
        likeness = max((_likeness(spelling, _spelling(one)) for one in self._known), default=0)
        is_alike = likeness >= _ALIKE
        if len(phrase.segments) < (1 if is_alike else _LEAST_SEGMENTS):
            return 0
        if len(phrase.segments) == 1 and self._only_shares_words(phrase):
            return 0

        everywhere = self._index.target.with_phrase(stems_of(phrase.words)) - self._in_longer_terms
        for known, segments in zip(self._known, self._with_known, strict=True):
            if _may_overlap(phrase.words, known):
                everywhere -= segments  # there it is likely to be a part of the known rendering
        everywhere |= phrase.segments
        loyalty = len(phrase.segments) / len(everywhere)
        if loyalty < (_LOYAL_IF_ALIKE if is_alike else _LOYAL):
            return 0
        if not is_alike and self._has_better_source(everywhere):
            return 0
        return likeness + _overlap(everywhere, self._open)

    def without_neighbours(self, phrase: _Phrase, phrases: Mapping[Stems, _Phrase]) -> _Phrase:
        """Return a phrase without the words at its edges that only happen to stand beside it.

        Such a word is in no known rendering, and the rest of the phrase mostly comes without it.
        """
        if _spelling(phrase.words) == self._untranslated:
            return phrase
        stems = stems_of(phrase.words)
        known_letters = self._known_letters(phrase)
        cores = [phrase]
        for start, end in combinations(range(len(stems) + 1), 2):
            part = phrases.get(stems[start:end])
            if part is None or len(part.segments) < 2 * len(phrase.segments):
                continue
            if self._known_letters(part) == known_letters:
                cores.append(part)
        return max(cores, key=lambda core: (len(core.segments), len(core.words)))

    def _known_letters(self, phrase: _Phrase) -> int:
        """Return the most letters that a phrase shares with one known rendering."""
        spelling = _spelling(phrase.words)
        return max((LCSseq.similarity(spelling, _spelling(one)) for one in self._known), default=0)

    def _only_shares_words(self, phrase: _Phrase) -> bool:
        """Say whether a phrase is alike only because it has a piece of a known rendering.

        The words beside that piece may be any neighbours, unless the phrase comes again.
        """
        pieces = [self._spelling_of(word) for word in dictionary_words(phrase.text)]
        pieces = [piece for piece in pieces if piece]
        for known in map(_spelling, self._known):
            shared = LCSseq.similarity(_spelling(phrase.words), known)
            for start, end in combinations(range(len(pieces) + 1), 2):
                piece = "".join(pieces[start:end])
                if len(piece) >= shared and piece in known:
                    return True
        return False

    def _spelling_of(self, text: str) -> str:
        return _spelling(split_words(text, self._index.target_lang))

    def _runs(self, number: int, is_free: Sequence[bool]) -> Iterator[tuple[int, int]]:
        """Yield the start and end of each short run of whole words that no punctuation divides."""
        text = self._index.segments[number].translation
        words = self._index.target_words[number]
        lang = self._index.target_lang
        edges = self._word_edges(text, words)
        for start, first in enumerate(words):
            if first.start not in edges or first.plain in lang.common_words:
                continue
            for end in range(start, min(start + self._longest, len(words))):
                between = text[words[end - 1].end : words[end].start] if end > start else ""
                if not is_free[end] or between.strip(_JOINERS + lang.particles):
                    break
                last = words[end]
                is_whole = last.end in edges and last.plain not in lang.common_words
                if is_whole and last.end - first.start >= _SHORTEST_CHARACTERS:
                    yield start, end + 1

    def _word_edges(self, text: str, words: Sequence[Word]) -> set[int]:
        if self._index.target_lang.spaced:
            return {word.start for word in words} | {word.end for word in words}
        return {0, *accumulate(map(len, dictionary_words(text)))}

    def _has_better_source(self, everywhere: set[int]) -> bool:
        """Say whether another source word goes with a phrase's segments better than the term."""
        counts = self._index.source.count_stems(everywhere)
        own = _overlap(everywhere, self._open)
        for stem, count in counts.items():
            if stem in self._term or count < _LOYAL * len(everywhere):
                continue
            if _overlap(everywhere, self._index.source.with_stem(stem)) >= own:
                return True
        return False


def _spelling(words: Sequence[Word]) -> str:
    return "".join(word.plain for word in words)


def _likeness(one: str, other: str) -> float:
    """Return the share of the longer spelling's letters that the other has, in the same order."""
    return LCSseq.normalized_similarity(one, other)


def _may_overlap(one: Sequence[Word], other: Sequence[Word]) -> bool:
    """Say whether two phrases could share a word where they stand in a text."""
    stems = stems_of(other)
    return one[0].stem in stems or one[-1].stem in stems


def _has_root_of(word: Word, phrase: _Phrase) -> bool:
    return any(_share_a_root(word, other) for other in phrase.words)


def _share_a_root(one: Word, other: Word) -> bool:
    shared = Prefix.similarity(one.plain, other.plain)
    return shared >= _SAME_ROOT * len(one.plain) or one.stem == other.stem


def _overlap(one: set[int], other: set[int]) -> float:
    """Return Dice's coefficient of two sets of segments: 1 if they are the same."""
    return 2 * len(one & other) / (len(one) + len(other))
