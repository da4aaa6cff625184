"""Every item's texts and signals as arrays. Nothing here depends on the votes."""

from functools import cached_property

import numpy as np

from transjury.analysis.corpus import Corpus
from transjury.analysis.item_list import ItemList
from transjury.analysis.judges import Judge, judges_of
from transjury.analysis.scorecards import Scorecards
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury_scoring.ratings.arrays import FAILED, MISSING, Floats, Ints
from transjury_scoring.ratings.signals import SIGNALS, ScoredText, item_signals, standardise
from transjury_scoring.text import composed

# An answer with one of these faults is no translation at all. It loses, and costs no vote.
NO_TRANSLATION = frozenset({"empty", "page"})
# Each judge makes the ratings slower, so only those with the most scores are heard.
MOST_JUDGES = 5

Authors = dict[str, list[int]]  # The columns of the systems that wrote each text.


class TextTable:
    """A row for each item and a column for each system. A row is filled in by `measure`."""

    def __init__(self, corpus: Corpus) -> None:
        self.systems = sorted(corpus.names, key=lambda system: (corpus.names[system], system))
        self.column = {system: column for column, system in enumerate(self.systems)}
        self.items = ItemList(corpus)
        self.row = {entry.id: row for row, entry in enumerate(self.items.entries)}
        self.judges = judges_of(corpus)[:MOST_JUDGES]

        shape = (len(self.items), len(self.systems))
        signals = len(SIGNALS) + len(self.judges)
        self.texts = np.full(shape, MISSING, np.int16)
        self.raw_signals = np.full((*shape, signals), np.nan, np.float32)
        self.signals = np.zeros((*shape, signals), np.float32)
        self._is_measured = np.zeros(len(self.items), bool)
        self._authors: dict[int, Authors] = {}

    @cached_property
    def lengths(self) -> Floats:
        return np.array([len(entry.source) for entry in self.items.entries], float)

    @cached_property
    def systems_run(self) -> Ints:
        """How many systems were run on each item."""
        return np.array(self.items.systems_run, int)

    @cached_property
    def documents(self) -> dict[str, int]:
        """A number for each stored entry, which its passages share."""
        ids = dict.fromkeys(self.items.documents)
        return {document: number for number, document in enumerate(ids)}

    @cached_property
    def document_numbers(self) -> Ints:
        return np.array([self.documents[document] for document in self.items.documents], int)

    @cached_property
    def kinds(self) -> tuple[list[int], Ints]:
        """One row for each mix of type, domain and difficulty, and each item's place among them."""
        places: dict[tuple[object, ...], int] = {}
        examples: list[int] = []
        kind_of_item = []
        for row, entry in enumerate(self.items.entries):
            key = (entry.type, entry.domain, entry.difficulty)
            if key not in places:
                places[key] = len(examples)
                examples.append(row)
            kind_of_item.append(places[key])
        return examples, np.array(kind_of_item, int)

    @cached_property
    def shuffled_rows(self) -> Ints:
        """The rows in an order that looks random but is always the same, for taking samples."""
        return np.argsort([digest(entry.id) for entry in self.items.entries]).astype(int)

    def authors(self, row: int) -> Authors:
        if row not in self._authors:
            self._authors[row] = authors_of(self.items[row].texts, self.column)
        return self._authors[row]

    def measure(self, rows: Ints, cards: Scorecards) -> None:
        """Fill in the texts and signals of these rows. It takes time, so each is done once."""
        new = rows[~self._is_measured[rows]]
        for row in new.tolist():
            self._measure(row, cards)
        self.signals[new] = standardise(self.raw_signals[new])
        self._is_measured[new] = True

    def _measure(self, row: int, cards: Scorecards) -> None:
        item = self.items[row]
        texts = [MISSING] * len(self.systems)
        for system in item.failed:
            texts[self.column[system]] = FAILED

        scored: list[ScoredText] = []
        by_judges = []
        columns: list[int] = []
        places: list[int] = []
        for text, authors in self.authors(row).items():
            # Scores are stored under a text's exact spelling.
            spellings = {item.texts[self.systems[column]] for column in authors}
            scores = cards.of(item.entry, min(spellings))
            is_translation = NO_TRANSLATION.isdisjoint(scores.faults)
            for column in authors:
                texts[column] = authors[0] if is_translation else FAILED
            if is_translation:
                columns += authors
                places += [len(scored)] * len(authors)
                scored.append(ScoredText(text, len(authors), scores.chrf, len(scores.faults)))
                by_judges.append([_score(judge, item.entry, spellings) for judge in self.judges])

        self.texts[row] = texts
        if scored:
            source, reference = composed(item.entry.source), composed(item.entry.reference)
            signals = item_signals(source, reference, scored)
            signals = np.hstack([signals, np.array(by_judges, float)])
            self.raw_signals[row, columns] = signals[places]


def _score(judge: Judge, entry: Entry, spellings: set[str]) -> float | None:
    for text in sorted(spellings):
        stored = judge.of_text(entry, text)
        if stored:
            return stored.score
    return None


def text_table(corpus: Corpus) -> TextTable:
    """Return the corpus's table. It is kept, because one pass rates the same texts many times."""
    if corpus.text_table is None:
        corpus.text_table = TextTable(corpus)
    return corpus.text_table


def authors_of(texts: dict[str, str], column: dict[str, int]) -> Authors:
    """Group the systems by what they wrote. Two spellings of one accent are the same text."""
    authors: Authors = {}
    for system in sorted(texts, key=column.__getitem__):
        authors.setdefault(composed(texts[system]), []).append(column[system])
    return authors
