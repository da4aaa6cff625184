"""How one catalogue is written: how long its messages are, and with which words they end.

A terse message is as short as one that was cut off. Only the other messages tell them apart.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from statistics import median

from transjury_scoring.languages import Language

_FINAL_MARKS = ".!?:…。！？：؟। \n"
_CHARACTERS_OF_A_WORD = 2  # where no spaces show its edges
_CHARACTERS_OF_A_SENTENCE = 25  # a shorter source says little about lengths
_MOST_MEASURED = 300
_FEWEST_ENDINGS = 50
_USUAL_MESSAGES = 8  # count beside the catalogue's own, so that a few odd ones decide nothing


class Habits:
    """Measures pairs of a source and its translation, when it is first asked."""

    def __init__(
        self, messages: Sequence[tuple[str, str]], source: Language, target: Language
    ) -> None:
        self._messages = messages
        self._source = source
        self._target = target

    @property
    def has_enough_endings(self) -> bool:
        """Whether there are so many translations that a new last word is a sign of anything."""
        return len(self._translated) >= _FEWEST_ENDINGS

    def ends_as_another(self, translation: str) -> bool:
        """Say whether one of the translations has the same last word as another of them."""
        return self._last_words[self._last_word(translation)] > 1

    @cached_property
    def usual_length(self) -> float:
        """How long the translations are, where 1 is usual for their language."""
        sentences = (pair for pair in self._translated if len(pair[0]) >= _CHARACTERS_OF_A_SENTENCE)
        lengths = [1.0] * _USUAL_MESSAGES
        for source, translation in islice(sentences, _MOST_MEASURED):
            lengths.append((self._target.size(translation) + 1) / (self._source.size(source) + 1))
        return median(lengths)

    @cached_property
    def _translated(self) -> list[tuple[str, str]]:
        return [(source, text) for source, text in self._messages if text and text != source]

    @cached_property
    def _last_words(self) -> Counter[str]:
        translations = {translation for _, translation in self._translated}
        return Counter(map(self._last_word, translations))

    def _last_word(self, text: str) -> str:
        word = text.rstrip(_FINAL_MARKS).rpartition(" ")[2].lower()
        return word if self._target.spaced else word[-_CHARACTERS_OF_A_WORD:]
