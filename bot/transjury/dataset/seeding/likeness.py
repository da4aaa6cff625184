"""Signs that a passage and a supposed translation say the same thing, or do not."""

import re
import unicodedata
from collections.abc import Sequence

from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury_scoring import documents
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.documents import Block, Match
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import Language, language

_LEEWAY = Leeway(1.5, spells_out_acronyms=False)
_LEAST_SHARED_TERMS = 0.4
_TELLING = 4  # characters of markup: every sentence of a section may hold $A$ or $x_t$
_CLEARLY = 0.1
_SAMPLE = 100
_STEM = re.compile(r"(?<![a-z])[a-z]{5}")
_ACCENT = re.compile("[\u0300-\u036f]")
_NUMBER = re.compile(r"\d{2,}")  # smaller ones are often written as words


class Likeness:
    """Stricter than the alignment rule: a seeder can afford to pass over a sound pair."""

    def __init__(self, languages: LanguagePair, terms: Sequence[Term]) -> None:
        self.source, self.target = language(languages.source), language(languages.target)
        self._forward = Matcher(terms, languages.source, languages.target)
        self._backward = Matcher(((t, s) for s, t in terms), languages.target, languages.source)

    def agrees(self, match: Match) -> bool:
        if not len(match.source) == len(match.target) == 1:
            return False
        ours, theirs = match.source[0], match.target[0]
        same = (ours.kind, ours.name, _markup(ours)) == (theirs.kind, theirs.name, _markup(theirs))
        return same and self.is_in_step(ours.prose, theirs.prose)

    def is_in_step(self, source: str, target: str) -> bool:
        """Whether two pieces of prose are of like length, and keep the source's figures."""
        lengths = Lengths(source, target, self.source, self.target)
        return lengths.are_alike(_LEEWAY) and _figures(source) <= _figures(target)

    def is_anchor(self, match: Match) -> bool:
        """Whether two blocks share a formula, code or label, and so are not paired by chance."""
        if not self.agrees(match):
            return False
        return _same_body(match) or any(len(key) >= _TELLING for key in _markup(match.source[0]))

    def shared_clues(self, match: Match) -> int:
        """Count what pairs two blocks besides their length: markup, figures, terms and words."""
        if not self.agrees(match):
            return 0
        source, target = match.source[0], match.target[0]
        terms = self._forward.find_in_prose(source.prose)
        lacking = len(self._forward.missing(terms, target.prose))
        target_terms = self._backward.find_in_prose(target.prose)
        added = len(self._backward.missing(target_terms, source.prose))
        # Any two passages of one lecture may share its topic, so differing terms count against.
        rendered = max(len(terms) - 2 * lacking - added, 0)
        verbatim = len(_markup(source)) + len(_figures(source.prose)) + _same_body(match)
        return rendered + verbatim + _cognates(source.prose, target.prose)

    def differ_in_terms(self, source: str, target: str) -> bool:
        """Each uses known terms that the other lacks. One unusual rendering is not enough."""
        ours, theirs = self._forward.find_in_prose(source), self._backward.find_in_prose(target)
        return len(self._forward.missing(ours, target)) > (1 - _LEAST_SHARED_TERMS) * len(
            ours
        ) and len(self._backward.missing(theirs, source)) > (1 - _LEAST_SHARED_TERMS) * len(theirs)

    def weight(self, match: Match) -> float:
        """About a point for each thing that two unrelated blocks would not share."""
        if not self.agrees(match):
            return -2
        ours, theirs = match.source[0], match.target[0]
        terms = self._forward.find_in_prose(ours.prose)
        rendered = 2 * len(terms) - 3 * len(self._forward.missing(terms, theirs.prose))
        sizes = self.source.size(ours.prose), self.target.size(theirs.prose)
        closeness = 1 - abs(sizes[0] - sizes[1]) / (sum(sizes) / 10 + _LEEWAY.slack / 2)
        shared = len(_markup(ours)) + len(_figures(ours.prose)) + _same_body(match)
        return shared + _cognates(ours.prose, theirs.prose) + rendered + closeness


def refuse_other_languages(
    pairs: Sequence[tuple[str, str]], codes: LanguagePair, what: str
) -> None:
    """If the two languages are swapped, or the references are in a third script."""
    ours, theirs = language(codes.source), language(codes.target)
    source, target = (
        documents.prose("\n\n".join(p[side] for p in pairs[:_SAMPLE])) for side in (0, 1)
    )
    straight = _reads_as(source, ours) + _reads_as(target, theirs)
    if _reads_as(source, theirs) + _reads_as(target, ours) > straight + _CLEARLY:
        raise UserError(
            f"The {what} seem to be the wrong way round: by language_pair, the source is in "
            f"{ours.name} and its translation in {theirs.name}."
        )
    if theirs.is_foreign(target, besides=ours):
        raise UserError(f"The translations are not in {theirs.name}, as language_pair says.")


def _reads_as(text: str, lang: Language) -> float:
    """The share of letters in its script, plus the share of words that are common in it."""
    letters, words = sum(map(str.isalpha, text)), text.lower().split()
    common = sum(word in lang.common_words for word in words)
    return len(lang.script.findall(text)) / max(letters, 1) + common / max(len(words), 1)


def _same_body(match: Match) -> bool:
    ours, theirs = match.source[0], match.target[0]
    return bool(ours.fence and ours.text) and ours.text == theirs.text


def _cognates(source: str, target: str) -> int:
    """Names, and words that begin alike, as they do in related languages."""
    ours, theirs = (
        set(_STEM.findall(_ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))))
        for text in (source, target)
    )
    return len(ours & theirs)


def _markup(block: Block) -> set[str]:
    return {span.key for span in block.spans if span.kind in ("math", "role", "code")}


def _figures(prose: str) -> set[str]:
    numbers = _NUMBER.findall(prose)
    return {"".join(str(unicodedata.digit(digit)) for digit in number) for number in numbers}
