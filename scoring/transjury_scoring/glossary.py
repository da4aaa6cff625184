"""Finding glossary terms in a source, and checking that a translation uses them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from transjury_scoring.documents import HOLE, parse, prose_of
from transjury_scoring.languages import Language, language
from transjury_scoring.stems import find_phrase, inflections, split_words
from transjury_scoring.text import unaccented

Term = tuple[str, str]  # a source, and its translation
_SPACES_AND_HYPHENS = re.compile(r"[-\s\u2010-\u2015\u200c]+")
_WORD = re.compile(r"[^\W\d_]+")
_WITH_SHORT_FORM = re.compile(r"(.+?) ?[(（]([^()（）]+)[)）]")


class Matcher:
    """Looks for all of a glossary's terms in one pass over a text.

    A source that is listed more than once has several accepted translations. The first of them is
    the preferred one.
    """

    def __init__(self, terms: Iterable[Term], source_lang: str, target_lang: str) -> None:
        self._source_lang = language(source_lang)
        self._target_lang = language(target_lang)
        self._preferred: dict[str, Term] = {}
        self._accepted: dict[str, list[str]] = defaultdict(list)
        for source, target in terms:
            key = _key(source)
            if key and target.strip():
                self._preferred.setdefault(key, (source, target))
                self._accepted[key].append(target)
        key_by_form = _key_by_form(list(self._preferred), self._source_lang)
        self._keys = list(key_by_form.values())
        self._automaton = AhoCorasick(list(key_by_form))

    def find(self, text: str) -> list[Term]:
        """Return the terms in the prose of a MyST text, each once, in order of appearance."""
        return self.find_in_prose(prose_of(parse(text), HOLE))

    def find_in_prose(self, prose: str) -> list[Term]:
        """Return the terms that stand as whole words. Where two overlap, the longer one wins."""
        text = _simplified(prose)
        lower_case = text.lower()
        hits = self._automaton.find_matches_as_indexes(lower_case, overlapping=True)
        taken = bytearray(len(lower_case))
        by_position = {}
        for form, start, end in sorted(hits, key=_longest_first):
            key = self._keys[form]
            if key.isupper() and not text.startswith(key, start):
                continue  # "us" is not "US"
            if not any(taken[start:end]) and _is_whole(lower_case, start, end, self._source_lang):
                taken[start:end] = b"\1" * (end - start)
                by_position[start] = self._preferred[key]
        in_order = [by_position[start] for start in sorted(by_position)]
        return list(dict.fromkeys(in_order))

    def missing(self, terms: Iterable[Term], prose: str) -> list[Term]:
        """Return the terms that have no accepted translation in the prose of a translation."""
        missing = []
        for source, target in terms:
            accepted = self._accepted.get(_key(source), [target])
            if not any(self.uses(rendering, prose) for rendering in accepted):
                missing.append((source, target))
        return missing

    def uses(self, rendering: str, prose: str) -> bool:
        """Say whether a translation holds a rendering, in any inflection or in a compound."""
        lang = self._target_lang
        if _pattern(rendering, lang).search(_searchable(prose, lang)):
            return True
        if not lang.spaced:
            return False
        # The pattern is quick, and knows the commonest endings. Stems find the rest.
        words = split_words(prose, lang)
        return any(find_phrase(split_words(half, lang), words, lang) for half in halves(rendering))

    def compliance(self, terms: list[Term], prose: str) -> float | None:
        """Return the share of these terms that are translated as agreed, or None for no terms."""
        if not terms:
            return None
        return 1 - len(self.missing(terms, prose)) / len(terms)


def halves(rendering: str) -> tuple[str, ...]:
    """Return the ways to write a rendering. Of "long form (LF)", either half is enough."""
    match = _WITH_SHORT_FORM.fullmatch(rendering)
    return match.groups() if match else (rendering,)


@lru_cache(maxsize=16)
def _searchable(prose: str, lang: Language) -> str:
    """Return a translation as `_pattern` reads it. One text is searched for many terms in a row."""
    text = _simplified(prose).lower()
    return text if lang.spaced else text.replace(" ", "")


def _simplified(text: str) -> str:
    """Return a text without accents, full-width forms or hyphens.

    Putting the result in lower case does not change its length, so positions stay valid.
    """
    lines = [_SPACES_AND_HYPHENS.sub(" ", line) for line in unaccented(text).split("\n")]
    return "\n".join(lines).strip()


@lru_cache(maxsize=4096)
def _key(term: str) -> str:
    """Return the spelling that a term is known by. Only an acronym keeps its capitals."""
    simplified = _simplified(term)
    return simplified if simplified.isupper() else simplified.lower()


def _key_by_form(keys: list[str], lang: Language) -> dict[str, str]:
    """Return every form to search for, in lower case, with the key of its term."""
    key_by_form = {}
    for key in keys:
        for form in _inflected_terms(key.lower(), lang):
            key_by_form[form] = key
    # A term's own spelling wins over another term's inflection, and a word over an acronym.
    for key in sorted(keys, key=str.islower):
        key_by_form[key.lower()] = key
    return key_by_form


def _longest_first(hit: tuple[int, int, int]) -> tuple[int, int]:
    _, start, end = hit
    return -(end - start), start


def _inflected_terms(term: str, lang: Language) -> Iterator[str]:
    """Yield the term with one word inflected at a time: "rates of return", "interest rates"."""
    for word in _WORD.finditer(term):
        for form in inflections(word[0], lang):
            yield term[: word.start()] + form + term[word.end() :]


def _is_whole(text: str, start: int, end: int, lang: Language) -> bool:
    """Say whether a part of the text starts and ends at the edge of a word."""
    for edge in (start, end):
        if 0 < edge < len(text):
            neighbours = text[edge - 1 : edge + 1]
            # Without spaces, only a word in Latin letters shows where it ends.
            if neighbours.isalnum() and (lang.spaced or neighbours.isascii()):
                return False
    return True


@lru_cache(maxsize=4096)
def _pattern(translation: str, lang: Language) -> re.Pattern[str]:
    """Return a pattern for a term's translation, with the endings that `lang` lists."""
    phrases = halves(_simplified(translation).lower())
    if not lang.spaced:
        return re.compile("|".join(re.escape(phrase.replace(" ", "")) for phrase in phrases))
    choices = []
    for phrase in phrases:
        words = [_word_pattern(word, lang) for word in phrase.split()]
        choices.append(" ?".join(words))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)")


def _word_pattern(word: str, lang: Language) -> str:
    """Return a pattern for a word in any inflection, and with any of the language's prefixes."""
    spellings = [re.escape(word)]
    for form in inflections(word, lang):
        if form.startswith(word):
            # An ending may stand apart, as it does in Persian after a half space.
            spellings.append(f"{re.escape(word)} ?{form.removeprefix(word)}")
        else:
            spellings.append(re.escape(form))
    prefix = f"(?:{'|'.join(lang.prefixes)})?" if lang.prefixes else ""
    return f"{prefix}(?:{'|'.join(spellings)})"
