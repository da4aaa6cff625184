"""The one rule for whether a translation is too long or too short for its source."""

from typing import NamedTuple

from transjury_scoring.languages import Language, acronym_allowance

_DOUBT = 1.3  # the factor by which a language that is not listed may be longer or shorter


class Leeway(NamedTuple):
    """One text may be `factor` times as long as the other, and `slack` letters more."""

    factor: float
    slack: float = 12
    spells_out_acronyms: bool = True  # whether "GDP" may stand for its long form on the other side


class Lengths:
    """How much a source and its translation say, both measured in English letters."""

    def __init__(
        self, source: str, translation: str, source_lang: Language, target_lang: Language
    ) -> None:
        self._source = source
        self._translation = translation
        self._source_size = source_lang.size(source)
        self._translation_size = target_lang.size(translation)
        is_known = source_lang.letters and target_lang.letters
        self._doubt = 1.0 if is_known else _DOUBT

    def is_too_long(self, leeway: Leeway) -> bool:
        size = self._translation_size / self._doubt
        return _exceeds(size, self._source_size, self._source, leeway)

    def is_too_short(self, leeway: Leeway) -> bool:
        size = self._source_size / self._doubt
        return _exceeds(size, self._translation_size, self._translation, leeway)

    def are_alike(self, leeway: Leeway) -> bool:
        return not self.is_too_long(leeway) and not self.is_too_short(leeway)


def _exceeds(size: float, other_size: float, other_text: str, leeway: Leeway) -> bool:
    """Say whether a text of this size says more than the other text can account for."""
    excess = size - (leeway.factor * other_size + leeway.slack)
    if excess > 0 and leeway.spells_out_acronyms:
        excess -= acronym_allowance(other_text)
    return excess > 0
