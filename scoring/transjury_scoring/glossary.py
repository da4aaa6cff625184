"""Finding glossary terms in prose, in one pass, and whether a translation uses them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from transjury_scoring import documents
from transjury_scoring.languages import Language, language

Term = tuple[str, str]
_SEPARATORS = re.compile(r"(?:[^\S\n]|[-\u2010-\u2015\u200c])+")
_ACCENTS = re.compile(r"[\u0300-\u036f\u064b-\u065f]")
_VARIANTS = str.maketrans("’يك", "'یک")
_WORD = re.compile(r"[^\W\d_]+")
_GLOSS = re.compile(r"(.+?) ?\(([^()]+)\)")


class Matcher:
    """A source listed more than once has several accepted translations; the first is preferred."""

    def __init__(self, terms: Iterable[Term], source_lang: str, target_lang: str) -> None:
        self._source, self._target = language(source_lang), language(target_lang)
        self._terms: dict[str, Term] = {}
        self._accepted: dict[str, list[str]] = defaultdict(list)
        for source, target in terms:
            if (key := _key(source)) and target.strip():
                self._terms.setdefault(key, (source, target))
                self._accepted[key].append(target)
        # A term spelled exactly so wins over another term's inflection.
        forms = {form: key for key in self._terms for form in _forms(key.lower(), self._source)}
        forms |= {key.lower(): key for key in sorted(self._terms, key=str.islower)}
        self._keys = list(forms.values())
        self._automaton = AhoCorasick(list(forms))

    def find(self, text: str) -> list[Term]:
        """The terms in a MyST text's prose, each once, in order of appearance."""
        return self.find_in_prose(documents.prose_of(documents.parse(text), documents.HOLE))

    def find_in_prose(self, prose: str) -> list[Term]:
        """Whole words only, and of overlapping terms the longest."""
        cased = _fold(prose)
        text = cased.lower()
        hits = self._automaton.find_matches_as_indexes(text, overlapping=True)
        taken = bytearray(len(text))
        found = []
        for pattern, start, end in sorted(hits, key=lambda hit: (hit[1] - hit[2], hit[1])):
            key = self._keys[pattern]
            if key.isupper() and not cased.startswith(key, start):
                continue  # "US" is not "us"
            if not any(taken[start:end]) and _is_whole(text, start, end, self._source):
                taken[start:end] = b"\1" * (end - start)
                found.append((start, self._terms[key]))
        return list(dict.fromkeys(term for _, term in sorted(found)))

    def missing(self, terms: Iterable[Term], prose: str) -> list[Term]:
        """The terms with no accepted translation in a translation's prose."""
        text = _fold(prose).lower()
        text = text if self._target.spaced else text.replace(" ", "")
        return [
            (source, target)
            for source, target in terms
            if not any(
                _pattern(accepted, self._target).search(text)
                for accepted in self._accepted.get(_key(source), [target])
            )
        ]

    def compliance(self, source: str, translation: str) -> float | None:
        """The share of the source's terms that are translated as agreed; None if it has none."""
        terms = self.find(source)
        return (
            1 - len(self.missing(terms, documents.prose(translation))) / len(terms)
            if terms
            else None
        )


def _fold(text: str) -> str:
    """Without accents, widths or hyphens. Lower-casing the result keeps its length."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).translate(_VARIANTS)
    return _SEPARATORS.sub(" ", text).strip()


def _key(term: str) -> str:
    folded = _fold(term)
    return folded if folded.isupper() else folded.lower()


@lru_cache(maxsize=4096)
def _inflections(word: str, lang: Language) -> tuple[str, ...]:
    """Either way round, since a glossary may list the plural."""
    forms = []
    for old, new in lang.endings:
        if word.endswith(old) and len(word) > len(old) + 1:
            forms.append(word.removesuffix(old) + new)
        if word.endswith(new) and len(word) > len(new) + 3:
            forms.append(word.removesuffix(new) + old)
    return tuple(forms)


def _forms(term: str, lang: Language) -> Iterator[str]:
    """One word inflected at a time: "rates of return", "interest rates"."""
    for word in _WORD.finditer(term):
        for form in _inflections(word[0], lang):
            yield term[: word.start()] + form + term[word.end() :]


def _is_whole(text: str, start: int, end: int, lang: Language) -> bool:
    edges = (text[max(start - 1, 0) : start + 1] if start else "", text[end - 1 : end + 1])
    joined = (edge for edge in edges if len(edge) == 2 and edge.isalnum())
    return not any(lang.spaced or edge.isascii() for edge in joined)


@lru_cache(maxsize=4096)
def _pattern(target: str, lang: Language) -> re.Pattern[str]:
    """Any word may be inflected, and "long form (LF)" accepts either half."""
    term = _fold(target).lower()
    glossed = _GLOSS.fullmatch(term)
    spellings = glossed.groups() if glossed else (term,)
    if not lang.spaced:
        return re.compile("|".join(re.escape(one.replace(" ", "")) for one in spellings))
    prefix = f"(?:{'|'.join(lang.prefixes)})?" if lang.prefixes else ""
    words = (
        [f"{prefix}(?:{'|'.join(_spellings(word, lang))})" for word in one.split()]
        for one in spellings
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(' ?'.join(one) for one in words)})(?!\w)")


def _spellings(word: str, lang: Language) -> Iterator[str]:
    yield re.escape(word)
    for form in _inflections(word, lang):
        # An ending may be set off, as Persian does with a half space.
        yield (
            f"{re.escape(word)} ?{form[len(word) :]}" if form.startswith(word) else re.escape(form)
        )
