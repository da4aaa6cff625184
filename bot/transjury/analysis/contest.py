"""Who takes part in a question, on some or all of its entries."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from transjury.analysis.cost_forecast import Costs
from transjury.analysis.evidence import Evidence
from transjury.analysis.question import production_system, systems_in_question
from transjury.records.entries import EntryType
from transjury_scoring.ratings.arrays import MISSING, Floats, Mask
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.model import Ratings
from transjury_scoring.ratings.table import clearly_behind

# Unless someone asked about it, a system must have been run on this share of the entries that
# the most complete one was.
FULL_ENOUGH = 0.8


class Candidate(NamedTuple):
    name: str
    is_floor: bool
    cost: float | None  # The dollars to translate every entry in question once.


class Contest:
    """The evidence's question, on one entry type or on all. Each mask has a place for a system."""

    def __init__(self, evidence: Evidence, entry_type: EntryType | None = None) -> None:
        self.evidence = evidence
        self.entry_type = entry_type
        strata = list(enumerate(evidence.strata))
        if entry_type:
            strata = [
                (number, stratum) for number, stratum in strata if stratum.entry_type == entry_type
            ]
        asked = [number for number, stratum in strata if stratum.in_question]
        # A type that the question leaves out still gets a verdict of its own.
        self.has_entries = bool(asked or entry_type)
        self.ratings = Ratings(evidence.model, asked or [number for number, _ in strata])
        self._is_in_question = bool(asked)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates_of(self.evidence, self._costs, self.entry_type)

    @property
    def cost_covers(self) -> str:
        """The entries that the costs are for, as in "all 40 paragraphs"."""
        return self._costs.covers(self.entry_type)

    @cached_property
    def production(self) -> int | None:
        system = production_system(self.evidence.corpus)
        return self.evidence.column[system] if system else None

    @cached_property
    def rivals(self) -> Mask:
        """The systems of the question that have texts or votes here."""
        evidence = self.evidence
        asked = systems_in_question(evidence.corpus, evidence.question)
        is_asked = np.isin(evidence.systems, asked)
        if not evidence.question.systems:
            # Those that only imported votes name take part too.
            is_asked[len(evidence.table.systems) :] = True
        is_known = (self.ratings.votes_by_system > 0) | (self._items_run > 0)
        return np.asarray(is_asked & is_known)

    @cached_property
    def failed(self) -> Mask:
        """The rivals whose every answer failed."""
        has_text = (self.ratings.pool.texts[self.ratings.has_item] >= 0).any(0)
        return np.asarray(self.rivals & (self._items_run > 0) & ~has_text)

    @cached_property
    def incomplete(self) -> Mask:
        """The rivals that have been run on too few entries to be shipped."""
        standing = self.rivals & ~self.failed
        if self.evidence.question.systems:
            return np.zeros(len(standing), bool)
        most = self._items_run[standing].max(initial=0)
        incomplete = standing & (self._items_run < FULL_ENOUGH * most)
        if self.production is not None:
            incomplete[self.production] = False
        return np.asarray(incomplete)

    @cached_property
    def contenders(self) -> Mask:
        """The systems that the decision is between."""
        standing = self.rivals & ~self.failed
        complete = standing & ~self.incomplete
        # One complete system does not win by default: it then has to beat the incomplete ones.
        return complete if complete.sum() > 1 else standing

    @cached_property
    def decision(self) -> Decision | None:
        """None if there are fewer than two contenders."""
        if self.contenders.sum() < 2 or not self.has_entries:
            return None
        costs = np.array([candidate.cost for candidate in self.candidates], float)
        has_production = self.production is not None and self.contenders[self.production]
        production = self.production if has_production else None
        return Decision(self.ratings, self.contenders, costs, production)

    @cached_property
    def lacks_production(self) -> bool:
        """Whether the config names a system in production that has not been run on these items."""
        if not self.evidence.corpus.config.production:
            return False
        return self.production is None or not self.rivals[self.production]

    @cached_property
    def in_the_way(self) -> Mask:
        """The floors and incomplete systems that are ahead, so that nothing can be shipped."""
        if self.decision is None:
            return np.zeros(len(self.rivals), bool)
        choice = self.decision.choice
        ahead = self.ratings.linked[choice] & clearly_behind(self.ratings.posterior)[choice]
        ahead[choice] = True
        is_floor = np.array([candidate.is_floor for candidate in self.candidates])
        return np.asarray(ahead & (self.incomplete | (is_floor & ~self.rivals)))

    @property
    def is_settled(self) -> bool:
        if self.decision is None or self.decision.ending is None:
            return False
        return not self.lacks_production and not self.in_the_way.any()

    @cached_property
    def _items_run(self) -> Floats:
        pool = self.ratings.pool
        return np.asarray((pool.stands_for * self.ratings.has_item) @ (pool.texts != MISSING))

    @property
    def _costs(self) -> Costs:
        return self.evidence.question_costs if self._is_in_question else self.evidence.costs


def candidates_of(
    evidence: Evidence, costs: Costs, entry_type: EntryType | None
) -> list[Candidate]:
    """Return every system, with its price for the entries of one type or of all."""
    candidates = []
    for system in evidence.systems:
        record = evidence.corpus.systems.get(system)
        is_floor = record is not None and record.kind == "floor"
        cost = costs.of(system, entry_type).dollars
        candidates.append(Candidate(evidence.names[system], is_floor, cost))
    return candidates
