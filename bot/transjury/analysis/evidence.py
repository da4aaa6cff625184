"""A benchmark's texts and votes, joined into the arrays that the ratings are fitted to."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from transjury.analysis.conduct import conduct_of
from transjury.analysis.corpus import Corpus
from transjury.analysis.cost_forecast import Costs
from transjury.analysis.question import Question, current_question
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.text_table import text_table
from transjury.analysis.vote_rows import VoteCell, VoteRows
from transjury.records.base import Person, digest
from transjury.records.entries import ENTRY_TYPES, EntryType, document_id
from transjury.records.judgments import Judgment, Side
from transjury_scoring.ratings.arrays import FAILED, MISSING, Floats, Ints
from transjury_scoring.ratings.model import RatingModel
from transjury_scoring.ratings.pool import Pool, Votes
from transjury_scoring.ratings.signals import SIGNALS
from transjury_scoring.ratings.voters import Conduct

SCORE = {"a": 1.0, "b": 0.0, "tie": 0.5, "neither": 0.5}
# Past this many texts of one type, a sample of its items stands for them all.
SAMPLED_TEXTS = 8_000
SMALLEST_SAMPLE = 200


class Stratum(NamedTuple):
    """The items of one entry type, inside the question or outside it.

    The ratings library calls a stratum a type. One with no entry type has votes but no outputs.
    """

    entry_type: EntryType | None
    in_question: bool


class _Strata(NamedTuple):
    all: list[Stratum]
    of_item: Ints  # for each row of the text table, its place in `all`


class Evidence:
    """The texts and votes of one benchmark, as the ratings library takes them.

    The pool's columns are `systems`. Its rows are `rows` of the text table, then extra rows.
    """

    def __init__(
        self, corpus: Corpus, cards: Scorecards | None = None, question: Question | None = None
    ) -> None:
        self.corpus = corpus
        self.question = question or current_question(corpus)
        self.cards = cards or Scorecards(corpus)
        self.table = text_table(corpus)

        # An imported vote may name a system that has no outputs here.
        named = {vote.a.system for vote in corpus.judgments}
        named.update(vote.b.system for vote in corpus.judgments)
        only_named = sorted(system for system in named if system and system not in corpus.names)
        self.systems = self.table.systems + only_named
        self.names = {system: corpus.names.get(system, system) for system in self.systems}
        self.column = {system: column for column, system in enumerate(self.systems)}
        self._vote_rows = VoteRows(corpus, self.table, self.column)

    @cached_property
    def costs(self) -> Costs:
        return Costs(self.corpus)

    @cached_property
    def question_costs(self) -> Costs:
        """The prices of only those entries that the question is about."""
        return Costs(self.corpus, self.question.entry_filter)

    @cached_property
    def models(self) -> list[str]:
        """The name of each system's language model."""
        records = self.corpus.systems
        return [records[one].model if one in records else one for one in self.systems]

    @cached_property
    def model(self) -> RatingModel:
        return RatingModel(self.pool, self.votes, self.conduct)

    @cached_property
    def counted(self) -> list[Judgment]:
        """The judgment behind each of `votes`: those between two systems' translations."""
        return [judgment for judgment, _ in self._placed]

    @cached_property
    def voters(self) -> list[Person]:
        """The people behind `votes`, by their number there."""
        people = {judgment.voter.key: judgment.voter for judgment in self.counted}
        return [people[key] for key in sorted(people)]

    @cached_property
    def conduct(self) -> list[Conduct]:
        return conduct_of(self.corpus, self.voters)

    @cached_property
    def votes(self) -> Votes:
        number = {person.key: place for place, person in enumerate(self.voters)}
        rows = []
        for judgment, place in self._placed:
            rows.append((*place, SCORE[judgment.winner], number[judgment.voter.key]))
        votes = Votes.of(rows)
        return votes._replace(item=self._pool_rows[votes.item])

    def pending(self) -> Votes:
        """Return the open pairs on the pool's items, as if each had a vote."""
        pool_rows = self._pool_rows
        rows = []
        for pair in self.corpus.open_pairs:
            place = self._vote_rows.place_texts((pair.entry, digest(pair.source)), pair.a, pair.b)
            if place and place.row < len(pool_rows) and pool_rows[place.row] >= 0:
                rows.append((int(pool_rows[place.row]), place.a, place.b, 0.5, 0))
        return Votes.of(rows)

    def authors(self, vote: Judgment, side: Side) -> list[int]:
        """Return the columns of every system that one side of a vote speaks for."""
        if side.system:
            return [self.column[side.system]]
        return [] if side.text is None else self._vote_rows.authors(vote, side.text)

    @property
    def strata(self) -> list[Stratum]:
        """What each of the pool's types stands for."""
        return self._strata.all

    @cached_property
    def rows(self) -> Ints:
        """The table's rows that are in the pool: a sample, and those that have votes."""
        is_needed = self._stands_for > 0
        is_needed[self._voted_rows] = True
        return np.flatnonzero(is_needed)

    @cached_property
    def pool(self) -> Pool:
        table, rows = self.table, self.rows
        table.measure(rows, self.cards)
        extra = self._vote_rows.extra[: len(self._pool_rows) - len(table.items)]

        shape = (len(rows) + len(extra), len(self.systems))
        texts = np.full(shape, MISSING, np.int16)
        signals = np.zeros((*shape, table.signals.shape[2]), np.float32)
        texts[: len(rows), : len(table.systems)] = table.texts[rows]
        signals[: len(rows), : len(table.systems)] = table.signals[rows]

        documents = dict(table.documents) if extra else {}
        types, document_numbers, lengths = [], [], []
        for row, (item_id, authors) in enumerate(extra, len(rows)):
            for columns in authors.values():
                texts[row, columns] = columns[0]
            document_numbers.append(documents.setdefault(document_id(item_id), len(documents)))
            present = table.row.get(item_id)
            types.append(
                self._type_of(item_id) if present is None else self._strata.of_item[present]
            )
            lengths.append(np.nan if present is None else table.lengths[present])

        return Pool(
            texts=texts,
            signals=signals,
            judged=self._judged(),
            model=np.unique(self.models, return_inverse=True)[1],
            types=len(self.strata),
            type=np.concatenate([self._strata.of_item[rows], types]).astype(int),
            document=np.concatenate([table.document_numbers[rows], document_numbers]).astype(int),
            length=np.concatenate([table.lengths[rows], lengths]),
            stands_for=np.concatenate([self._stands_for[rows], np.zeros(len(extra))]),
        )

    @cached_property
    def _placed(self) -> list[tuple[Judgment, VoteCell]]:
        placed = []
        for judgment in self.corpus.judgments:
            place = self._vote_rows.place(judgment)
            if place:
                placed.append((judgment, place))

        # A text that is no translation has already lost, so a vote on it adds nothing.
        table = self.table
        rows = {place.row for _, place in placed if place.row < len(table.items)}
        table.measure(np.array(sorted(rows), int), self.cards)
        kept = []
        for judgment, (row, a, b) in placed:
            if row >= len(table.items) or FAILED not in (table.texts[row, a], table.texts[row, b]):
                kept.append((judgment, VoteCell(row, a, b)))
        return kept

    @cached_property
    def _voted_rows(self) -> list[int]:
        return [place.row for _, place in self._placed if place.row < len(self.table.items)]

    @cached_property
    def _pool_rows(self) -> Ints:
        """For each row of the table and each extra row, its row in the pool or -1."""
        rows = self.rows
        extra = len(self._vote_rows.extra)
        places = np.full(len(self.table.items), -1)
        places[rows] = np.arange(len(rows))
        return np.concatenate([places, len(rows) + np.arange(extra)])

    @cached_property
    def _strata(self) -> _Strata:
        examples, kind_of_item = self.table.kinds
        stratum_of_kind = []
        for row in examples:
            entry = self.table.items.entries[row]
            stratum_of_kind.append(Stratum(entry.type, self.question.entry_filter.matches(entry)))
        strata = sorted(set(stratum_of_kind))
        # Votes on terms that were since removed must not pass for votes on paragraphs.
        voted_types = {self._entry_type(item_id) for item_id in self._voted_extra_items}
        lost_types = voted_types.intersection(ENTRY_TYPES) - {one.entry_type for one in strata}
        if lost_types or not strata:
            strata.append(Stratum(None, not strata))
        numbers = np.array([strata.index(stratum) for stratum in stratum_of_kind], int)
        return _Strata(strata, numbers[kind_of_item])

    def _type_of(self, item_id: str) -> int:
        """Return the stratum for votes on an item that has no outputs now, going by its id."""
        entry_type = self._entry_type(item_id)
        if entry_type in ENTRY_TYPES:
            for number, stratum in enumerate(self.strata):
                if stratum.entry_type in (entry_type, None):
                    return number
        return self._largest_stratum

    def _entry_type(self, item_id: str) -> str:
        entry = self.corpus.entries.get(document_id(item_id))
        return entry.type if entry else item_id.partition("-")[0]

    @cached_property
    def _voted_extra_items(self) -> set[str]:
        first = len(self.table.items)
        rows = {place.row for _, place in self._placed if place.row >= first}
        return {self._vote_rows.extra[row - first].item_id for row in rows}

    @cached_property
    def _largest_stratum(self) -> int:
        return int(np.bincount(self._strata.of_item, self.table.lengths, minlength=1).argmax())

    @cached_property
    def _stands_for(self) -> Floats:
        """How many items each row of the table stands for. It is 0 outside the sample."""
        table = self.table
        is_voted = np.zeros(len(table.items), int)
        is_voted[self._voted_rows] = 1
        # Voted items, and those that a newcomer was run on, are sampled apart from the rest.
        by_stratum_and_vote = self._strata.of_item * 2 + is_voted
        groups = by_stratum_and_vote * (len(table.systems) + 1) + table.systems_run
        size = max(SAMPLED_TEXTS // max(len(table.systems), 1), SMALLEST_SAMPLE)

        stands_for = np.ones(len(table.items))
        numbers, counts = np.unique(groups, return_counts=True)
        for group in numbers[counts > size]:
            members = table.shuffled_rows[groups[table.shuffled_rows] == group]
            stands_for[members] = 0
            stands_for[members[:size]] = len(members) / size
        return stands_for

    def _judged(self) -> Floats:
        """Return the share of each system's texts that each judge has scored."""
        table = self.table
        scored = ~np.isnan(table.raw_signals[self.rows, :, len(SIGNALS) :])
        written = (table.texts[self.rows] >= 0).sum(0)
        judged = np.zeros((scored.shape[2], len(self.systems)))
        judged[:, : len(table.systems)] = scored.sum(0).T / np.maximum(written, 1)
        return judged
