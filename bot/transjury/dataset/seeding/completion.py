"""What can be worked out about a new entry: its features, key terms and difficulty."""

from collections.abc import Iterable
from functools import lru_cache

from transjury.analysis.corpus import Corpus
from transjury.records.config import LanguagePair
from transjury.records.entries import DIFFICULTIES, Difficulty, Entry
from transjury.records.entry_types import TYPE_RULES
from transjury_scoring import documents
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language

_MOST_FOR_TERMS = 2


def complete(entry: Entry, corpus: Corpus) -> Entry:
    """Fill in features and key terms, and the difficulty unless the entry was given one."""
    features = documents.features(entry.source)
    linked = () if entry.type == "term" else _index(corpus).find(entry.source)
    key_terms = tuple(dict.fromkeys((*entry.key_terms, *linked)))
    entry = entry.model_copy(update={"features": features, "key_terms": key_terms})
    if "difficulty" in entry.model_fields_set:
        return entry
    rated = _difficulty(entry, corpus.config.language_pair.source)
    return entry.model_copy(update={"difficulty": rated})


class TermIndex:
    """Finds term entries in running text."""

    def __init__(self, entries: Iterable[Entry], languages: LanguagePair) -> None:
        terms = ((entry.source, entry.id) for entry in entries if entry.type == "term")
        self._matcher = Matcher(terms, languages.source, languages.target)

    def find(self, text: str) -> list[str]:
        """Their ids, in order of appearance."""
        return [term_id for _, term_id in self._matcher.find(text)]


@lru_cache(maxsize=1)
def _index(corpus: Corpus) -> TermIndex:
    return TermIndex(corpus.entries.values(), corpus.config.language_pair)


def _difficulty(entry: Entry, source_lang: str) -> Difficulty:
    size = language(source_lang).size(documents.prose(entry.source))
    points = sum(size > limit for limit in TYPE_RULES[entry.type].long_prose)
    points += len(entry.features) + min(len(entry.key_terms), _MOST_FOR_TERMS)
    return DIFFICULTIES[sum(points >= step for step in TYPE_RULES[entry.type].difficulty_points)]
