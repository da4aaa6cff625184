"""The words that end the messages of a catalogue.

A terse message is as short as one that was cut off, but it ends as other messages do.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from transjury_scoring.languages import Language

_FINAL_MARKS = ".!?:…。！？：؟। \n"
_CHARACTERS_OF_A_WORD = 2  # where no spaces show its edges


class Endings:
    """Counts the last words of some translations, when it is first asked."""

    def __init__(self, translations: Iterable[str], language: Language) -> None:
        self._translations = translations
        self._language = language

    def is_shared(self, translation: str) -> bool:
        """Say whether one of the translations has the same last word as another of them."""
        return self._counts[self._last_word(translation)] > 1

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self._last_word(text) for text in set(self._translations))

    def _last_word(self, text: str) -> str:
        word = text.rstrip(_FINAL_MARKS).rpartition(" ")[2].lower()
        return word if self._language.spaced else word[-_CHARACTERS_OF_A_WORD:]
