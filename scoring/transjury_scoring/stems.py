"""Finding a phrase in prose, however its words are inflected or compounded."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from transjury_scoring.languages import Language
from transjury_scoring.text import composed, unaccented

# Python's `\w` leaves out the vowel signs of Arabic and of India's scripts.
_WORD = re.compile(r"[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff]+")
_WORD_OR_CHARACTER = re.compile(r"[A-Za-z0-9\u00c0-\u024f]+|[\w\u0e31-\u0e4e]")
_SHORTEST_PART = 4  # letters; a shorter stem stands inside other words by chance


class Word(NamedTuple):
    """A word and its place in a text. Where a language has no spaces, it is one character."""

    plain: str  # in lower case, without accents
    stem: str
    start: int
    end: int


def split_words(text: str, lang: Language) -> list[Word]:
    """Return the words of a text, each with its stem. The language's particles are left out."""
    pattern = _WORD if lang.spaced else _WORD_OR_CHARACTER
    code = lang.base_code
    words = []
    for match in pattern.finditer(text):
        if match[0] in lang.particles:
            continue
        plain, stem = _plain_and_stem(match[0], code)
        words.append(Word(plain, stem, match.start(), match.end()))
    return words


def find_phrase(phrase: Sequence[Word], words: Sequence[Word], lang: Language) -> list[int]:
    """Return each position among `words` at which the phrase starts."""
    if not phrase:
        return []
    starts = []
    for start in range(len(words) - len(phrase) + 1):
        if not _is_form_of(words[start], phrase[0], lang):
            continue
        found = words[start : start + len(phrase)]
        if all(_is_form_of(word, wanted, lang) for word, wanted in zip(found, phrase, strict=True)):
            starts.append(start)
    return starts


@lru_cache(maxsize=4096)
def inflections(word: str, lang: Language) -> tuple[str, ...]:
    """Return a word's other forms. Endings go both ways, since a glossary may list the plural."""
    forms = []
    for plain, inflected in lang.endings:
        if word.endswith(plain) and len(word) > len(plain) + 1:
            forms.append(word.removesuffix(plain) + inflected)
        if word.endswith(inflected) and len(word) > len(inflected) + 3:
            forms.append(word.removesuffix(inflected) + plain)
    return tuple(forms)


def _is_form_of(word: Word, wanted: Word, lang: Language) -> bool:
    if word.stem == wanted.stem:
        return True
    if not lang.spaced:
        return False
    # A stemmer may cut more from a word's base form than from its inflections.
    if word.stem.startswith(wanted.stem) and wanted.plain.startswith(word.stem):
        return True
    if word.plain in inflections(wanted.plain, lang):
        return True
    if not lang.compounds or len(wanted.plain) < _SHORTEST_PART:
        return False
    is_last_part = len(wanted.stem) >= _SHORTEST_PART and word.stem.endswith(wanted.stem)
    return is_last_part or wanted.plain in word.plain


@lru_cache(maxsize=100_000)
def _plain_and_stem(word: str, code: str) -> tuple[str, str]:
    """Return a word's plain spelling and its Snowball stem. With no stemmer, they are the same."""
    # A stemmer must not be shared between threads, and making one takes a microsecond.
    from Stemmer import Stemmer

    lower_case = composed(word).lower()
    try:
        stem = Stemmer("no" if code in ("nb", "nn") else code, 0).stemWord(lower_case)
    except KeyError:
        stem = lower_case
    return unaccented(lower_case), unaccented(stem)
