"""The facts that several parts of the site show, worked out once."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.judges import judges_of
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.standings import Standings
from transjury.records.admission import is_listed
from transjury.records.entries import Entry, document_id
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output
from transjury.records.scores import Scores
from transjury_scoring.error_list import ListedError
from transjury_scoring.metrics import METRICS
from transjury_scoring.text import composed

# A good translation scores 1 on these, so the reader can look for those that score less.
MISSABLE_METRICS = [metric for metric in METRICS.values() if metric.miss_label]
_SCORES_OF_A_FAILURE = {
    "refused": Scores(faults=("refusal",)),
    "truncated": Scores(faults=("truncated",)),
}


class DistinctText(NamedTuple):
    """One distinct answer to an entry, and every output that gave it."""

    outputs: tuple[Output, ...]
    scores: Scores
    missed_metrics: tuple[str, ...]
    judge: float | None
    judge_errors: tuple[ListedError, ...] = ()

    def for_json(self) -> str:
        """Return a copy of the text. The original would keep its encoded form in memory."""
        return self.outputs[0].text.encode().decode()


class ShownTranslation(NamedTuple):
    """What is shown of a person's translation."""

    entry: str  # or a passage
    at: datetime
    author: str
    text: str
    confidence: int | None
    saw_others: bool
    notes: str


class Facts:
    """`entries`, `texts`, `votes` and `translations` go by the id of the stored entry."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.cards = Scorecards(corpus)
        self.evidence = Evidence(corpus, self.cards)
        self._judges = judges_of(corpus)
        # Scales differ, so the site shows the scores of the judge that has given the most.
        self.judge = self._judges[0] if self._judges else None
        self.standings = Standings(self.evidence)
        self.hidden = HiddenEntries(corpus)
        self.entries = corpus.entries
        self.votes = self._shown_votes()
        self.translations = self._shown_translations()

    @cached_property
    def texts(self) -> dict[str, list[DistinctText]]:
        """Each entry's distinct answers, the most common first."""
        return {entry.id: self._distinct_texts(entry) for entry in self.entries.values()}

    def authors(self, vote: Judgment, side: Side) -> list[str]:
        """Return the ids of the systems that one side of a vote counts for."""
        return [self.evidence.systems[column] for column in self.evidence.authors(vote, side)]

    def judge_errors(self, entry: Entry, text: str) -> tuple[ListedError, ...]:
        """Return the errors that a judge listed in a translation of an entry or a passage."""
        for judge in self._judges:
            score = judge.of_text(entry, text)
            if score and score.errors is not None:
                return score.errors
        return ()

    def _shown_votes(self) -> dict[str, list[Judgment]]:
        by_entry: dict[str, list[Judgment]] = defaultdict(list)
        for vote in self.corpus.judgments:
            if document_id(vote.entry) in self.entries:
                by_entry[document_id(vote.entry)].append(vote)
        return by_entry

    def _shown_translations(self) -> dict[str, list[ShownTranslation]]:
        excluded = self.corpus.config.voting.excluded
        oldest_first = sorted(self.corpus.store.translations, key=lambda each: (each.at, each.id))
        by_entry: dict[str, list[ShownTranslation]] = defaultdict(list)
        for translation in oldest_first:
            entry_id = document_id(translation.entry)
            if entry_id not in self.entries or is_listed(translation.author, excluded):
                continue
            shown = ShownTranslation(
                entry=translation.entry,
                at=translation.at,
                author=translation.author.login,
                text=translation.text,
                confidence=translation.confidence,
                saw_others=translation.saw_others,
                notes=translation.notes,
            )
            by_entry[entry_id].append(shown)
        return by_entry

    def _distinct_texts(self, entry: Entry) -> list[DistinctText]:
        alike: dict[tuple[str, str], list[Output]] = defaultdict(list)
        for output in self.corpus.outputs.get(entry.id, ()):
            alike[composed(output.text), output.status].append(output)

        texts = []
        for outputs in alike.values():
            first = outputs[0]
            if first.status == "ok":
                scores = self.cards.of(entry, first.text)
            else:
                scores = _SCORES_OF_A_FAILURE[first.status]
            score = self.judge.of_output(entry, first) if self.judge else None
            errors = self.judge_errors(entry, first.text)
            missed = _missed_metrics(scores)
            texts.append(DistinctText(tuple(outputs), scores, missed, score, errors))
        # Texts are numbered in this order, so it must not follow the order of the systems.
        return sorted(texts, key=lambda text: (-len(text.outputs), text.outputs[0].text))


def _missed_metrics(scores: Scores) -> tuple[str, ...]:
    """Return the metrics on which a good translation scores 1, and this one scores less."""
    missed = []
    for metric in MISSABLE_METRICS:
        value = getattr(scores, metric.name)
        if value is not None and value < 1:
            missed.append(metric.name)
    return tuple(missed)
