"""What can be worked out about a new entry: its features, key terms and difficulty."""

from collections.abc import Iterable
from functools import lru_cache

from transjury.analysis.corpus import Corpus
from transjury.records.config import LanguagePair
from transjury.records.entries import Difficulty, Entry
from transjury.records.entry_types import TYPE_RULES
from transjury_scoring import documents
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language

_MOST_POINTS_FOR_TERMS = 2


def complete(entry: Entry, corpus: Corpus) -> Entry:
    """Return the entry with its features and key terms, and a difficulty if it was given none."""
    key_terms = list(entry.key_terms)
    if entry.type != "term":
        key_terms += _term_index(corpus).find(entry.source)
    features = documents.features(entry.source)
    distinct_terms = tuple(dict.fromkeys(key_terms))
    entry = entry.model_copy(update={"features": features, "key_terms": distinct_terms})
    if "difficulty" in entry.model_fields_set:
        return entry
    difficulty = _rate_difficulty(entry, corpus.config.language_pair.source)
    return entry.model_copy(update={"difficulty": difficulty})


class TermIndex:
    """Finds term entries in running text."""

    def __init__(self, entries: Iterable[Entry], languages: LanguagePair) -> None:
        terms = [(entry.source, entry.id) for entry in entries if entry.type == "term"]
        self._matcher = Matcher(terms, languages.source, languages.target)

    def find(self, text: str) -> list[str]:
        """Return the ids of the terms in a text, in the order in which they appear."""
        return [term_id for _, term_id in self._matcher.find(text)]


@lru_cache(maxsize=1)
def _term_index(corpus: Corpus) -> TermIndex:
    return TermIndex(corpus.entries.values(), corpus.config.language_pair)


def _rate_difficulty(entry: Entry, source_code: str) -> Difficulty:
    """Rate how much there is to get wrong: long prose, markup and key terms earn points."""
    rules = TYPE_RULES[entry.type]
    letters = language(source_code).size(documents.prose(entry.source))
    points = sum(letters > limit for limit in rules.long_prose)
    points += len(entry.features)
    points += min(len(entry.key_terms), _MOST_POINTS_FOR_TERMS)
    intermediate_from, advanced_from = rules.difficulty_points
    if points >= advanced_from:
        return "advanced"
    if points >= intermediate_from:
        return "intermediate"
    return "basic"
