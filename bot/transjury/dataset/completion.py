"""What can be worked out about a new entry: its features, key terms and difficulty."""

from collections.abc import Iterable
from functools import lru_cache

from transjury.analysis.corpus import Corpus
from transjury.records.config import LanguagePair
from transjury.records.entries import Difficulty, Entry
from transjury.records.entry_types import TYPE_RULES
from transjury_scoring import documents
from transjury_scoring.documents import HOLE, Block
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language

_MOST_POINTS_FOR_TERMS = 2


def complete(entry: Entry, corpus: Corpus, blocks: list[Block] | None = None) -> Entry:
    """Return the entry with its features and key terms, and a difficulty if it was given none.

    Give the `blocks` of its source if they are at hand.
    """
    if blocks is None:
        blocks = documents.parse(entry.source)
    key_terms = list(entry.key_terms)
    if entry.type != "term":
        key_terms += _term_index(corpus).find_in(blocks)
    features = documents.features_of(blocks)
    distinct_terms = tuple(dict.fromkeys(key_terms))
    entry = entry.model_copy(update={"features": features, "key_terms": distinct_terms})
    if "difficulty" in entry.model_fields_set:
        return entry
    difficulty = _rate_difficulty(entry, blocks, corpus.config.language_pair.source)
    return entry.model_copy(update={"difficulty": difficulty})


class TermIndex:
    """Finds term entries in running text."""

    def __init__(self, entries: Iterable[Entry], languages: LanguagePair) -> None:
        terms = [(entry.source, entry.id) for entry in entries if entry.type == "term"]
        self._matcher = Matcher(terms, languages.source, languages.target)

    def find(self, text: str) -> list[str]:
        """Return the ids of the terms in a text, in the order in which they appear."""
        return self.find_in(documents.parse(text))

    def find_in(self, blocks: list[Block]) -> list[str]:
        """Return the ids of the terms in a text that is already parsed."""
        prose = documents.prose_of(blocks, HOLE)
        return [term_id for _, term_id in self._matcher.find_in_prose(prose)]


@lru_cache(maxsize=1)
def _term_index(corpus: Corpus) -> TermIndex:
    return TermIndex(corpus.entries.values(), corpus.config.language_pair)


def _rate_difficulty(entry: Entry, blocks: list[Block], source_code: str) -> Difficulty:
    """Rate how much there is to get wrong: long prose, markup and key terms earn points."""
    rules = TYPE_RULES[entry.type]
    letters = language(source_code).size(documents.prose_of(blocks))
    points = sum(letters > limit for limit in rules.long_prose)
    points += len(entry.features)
    points += min(len(entry.key_terms), _MOST_POINTS_FOR_TERMS)
    intermediate_from, advanced_from = rules.difficulty_points
    if points >= advanced_from:
        return "advanced"
    if points >= intermediate_from:
        return "intermediate"
    return "basic"
