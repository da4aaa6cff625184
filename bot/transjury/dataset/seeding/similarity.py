"""Signs that a block and a supposed translation say the same thing, or do not."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from transjury.records.config import LanguagePair
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.documents import Block, Match
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import language

# This is stricter than `validate`, because a seeder can afford to pass over a sound pair.
_LEEWAY = Leeway(1.5, spells_out_acronyms=False)
_MOST_MISSING_TERMS = 0.6  # as a share of a text's known terms
_SHORTEST_ANCHOR = 4  # characters of markup: every sentence of a section may hold $A$ or $x_t$
_SCORE_OF_A_MISMATCH = -2
_WORD_START = re.compile(r"(?<![a-z])[a-z]{5}")
_ACCENT = re.compile("[\u0300-\u036f]")
_NUMBER = re.compile(r"\d{2,}")  # Smaller numbers are often written as words.


class Similarity:
    """Compares blocks in two languages. `terms` are the known (source, target) terms."""

    def __init__(self, languages: LanguagePair, terms: Sequence[Term]) -> None:
        self.source_lang = language(languages.source)
        self.target_lang = language(languages.target)
        self._source_terms = Matcher(terms, languages.source, languages.target)
        reversed_terms = [(target, source) for source, target in terms]
        self._target_terms = Matcher(reversed_terms, languages.target, languages.source)
        # The same match is asked about many times.
        self._remembered_agreement = lru_cache(maxsize=1_000)(self._compare)

    def agrees(self, match: Match) -> bool:
        """Say whether a match is of two single blocks with the same kind, markup and length."""
        return self._remembered_agreement(match)

    def _compare(self, match: Match) -> bool:
        if len(match.source) != 1 or len(match.target) != 1:
            return False
        source, target = match.source[0], match.target[0]
        if (source.kind, source.name) != (target.kind, target.name):
            return False
        return _markup(source) == _markup(target) and self.prose_agrees(source.prose, target.prose)

    def prose_agrees(self, source: str, target: str) -> bool:
        """Say whether two pieces of prose are of like length, and the source's numbers are kept."""
        lengths = Lengths(source, target, self.source_lang, self.target_lang)
        return lengths.are_alike(_LEEWAY) and _numbers(source) <= _numbers(target)

    def is_anchor(self, match: Match) -> bool:
        """Say whether two blocks share a formula, code or label, and so cannot pair by chance."""
        if not self.agrees(match):
            return False
        if _have_same_fenced_text(match):
            return True
        return any(len(markup) >= _SHORTEST_ANCHOR for markup in _markup(match.source[0]))

    def has_clue(self, match: Match) -> bool:
        """Say whether more than length pairs two blocks: markup, a number, a word or a term."""
        if not self.agrees(match):
            return False
        if _count_shared(match) > 0:
            return True
        source, target = match.source[0].prose, match.target[0].prose
        kept, lost = _count_terms(self._source_terms, source, target)
        _, added = _count_terms(self._target_terms, target, source)
        # Any two blocks of a lecture may share its topic, so differing terms count against.
        return kept > lost + added

    def differ_in_terms(self, source: str, target: str) -> bool:
        """Say whether each text lacks most of the other's known terms."""
        kept, lost = _count_terms(self._source_terms, source, target)
        if lost <= _MOST_MISSING_TERMS * (kept + lost):
            return False
        # One side is not enough: the translator may just have rendered a term in another way.
        kept, added = _count_terms(self._target_terms, target, source)
        return added > _MOST_MISSING_TERMS * (kept + added)

    def score(self, match: Match) -> float:
        """Return about a point for each thing that two unrelated blocks would not share."""
        if not self.agrees(match):
            return _SCORE_OF_A_MISMATCH
        source, target = match.source[0].prose, match.target[0].prose
        kept, lost = _count_terms(self._source_terms, source, target)
        source_size = self.source_lang.size(source)
        target_size = self.target_lang.size(target)
        usual_difference = (source_size + target_size) / 10 + _LEEWAY.slack / 2
        closeness = 1 - abs(source_size - target_size) / usual_difference
        return _count_shared(match) + 2 * kept - lost + closeness


def _count_terms(matcher: Matcher, text: str, translation: str) -> tuple[int, int]:
    """Count the text's known terms that the translation renders, and those that it does not."""
    terms = matcher.find_in_prose(text)
    missing = len(matcher.missing(terms, translation))
    return len(terms) - missing, missing


def _count_shared(match: Match) -> int:
    """Count the markup, numbers and related words that two agreeing blocks share."""
    source, target = match.source[0], match.target[0]
    count = len(_markup(source)) + len(_numbers(source.prose))
    count += len(_word_starts(source.prose) & _word_starts(target.prose))
    if _have_same_fenced_text(match):
        count += 1
    return count


def _have_same_fenced_text(match: Match) -> bool:
    source, target = match.source[0], match.target[0]
    return bool(source.fence and source.text) and source.text == target.text


def _word_starts(prose: str) -> set[str]:
    """Return the first letters of each long word. Names and related words keep them."""
    without_accents = _ACCENT.sub("", unicodedata.normalize("NFD", prose.casefold()))
    return set(_WORD_START.findall(without_accents))


def _markup(block: Block) -> set[str]:
    return {span.key for span in block.spans if span.kind in ("math", "role", "code")}


def _numbers(prose: str) -> set[str]:
    """Return the numbers in prose, written in ASCII digits whatever their script."""
    numbers = set()
    for number in _NUMBER.findall(prose):
        numbers.add("".join(str(unicodedata.digit(digit)) for digit in number))
    return numbers
