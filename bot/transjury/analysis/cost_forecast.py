"""What it costs a system to translate entries. Every price that is shown comes from here.

A call costs a fixed part plus a part for each byte of its source. Both are fitted to the calls
that the system has made. Writing the prompt cache is paid once, however many entries follow.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from transjury.analysis.call_costs import Floats, call_costs
from transjury.analysis.corpus import Corpus
from transjury.records.entries import ENTRY_TYPES, Entry, EntryType
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury.records.outputs import Output
from transjury.records.totals import Cost, PriceList, Prices
from transjury.reports import plural
from transjury_scoring.languages import language

# When all sampled sources have one length, the fixed part is taken to cost as much as this many
# bytes of source. That is about the size of a short prompt.
_USUAL_FIXED_PART = 200
# An entry type that a system never ran on gets a price only if the standard error is this small.
_LARGEST_ERROR = 0.15
_WORD = re.compile(r"\S*\w\S*")
_LETTERS_PER_WORD = 5
_NO_ENTRIES = "no entries"
_MOST_PRICE_LISTS_KEPT = 8


class _Amount(NamedTuple):
    """A number of calls, and the bytes of source in them."""

    calls: int
    length: float


class Workload:
    """The entries to be priced, with their lengths and the total for each type."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries
        self.lengths = {entry.id: len(entry.source.encode()) for entry in entries.values()}
        self._priced = [entry for entry in entries.values() if not entry.deleted]
        self.totals: dict[EntryType, _Amount] = {}
        for entry_type in ENTRY_TYPES:
            lengths = [self.lengths[each.id] for each in self._priced if each.type == entry_type]
            if lengths:
                self.totals[entry_type] = _Amount(len(lengths), sum(lengths))
        self.types = list(self.totals)

    def count_words(self, types: Sequence[EntryType], language_code: str) -> float:
        """Count the source words of these types. Without spaces, a text's size stands for them."""
        sources = [entry.source for entry in self._priced if entry.type in types]
        source_language = language(language_code)
        if source_language.spaced:
            return sum(len(_WORD.findall(source)) for source in sources)
        return sum(map(source_language.size, sources)) / _LETTERS_PER_WORD

    def describe(self, types: Sequence[EntryType]) -> str:
        """Name the entries of these types: "all 410 entries" or "all 40 paragraphs"."""
        if not types:
            return _NO_ENTRIES
        if len(types) > 1 and len(types) == len(self.types):
            return f"all {len(self._priced):,} entries"
        counts = [plural(self.totals[entry_type].calls, entry_type) for entry_type in types]
        article = "the" if self.totals[types[0]].calls == 1 else "all"
        return f"{article} {' and '.join(counts)}"


class CostModel:
    """One system's prices, fitted to its outputs for some of the entries."""

    def __init__(self, workload: Workload, outputs: Sequence[Output]) -> None:
        self._workload = workload
        calls = call_costs(outputs)
        self._paid = calls.recurring
        self._lengths = np.array([workload.lengths[each.entry] for each in calls.outputs], float)
        self.per_call, self.per_byte = _fit_line(self._lengths, self._paid)

        writes = calls.cache_write[calls.cache_write > 0]
        self.cache_write = float(np.median(writes)) if writes.size else 0.0

        self._sampled: dict[EntryType, _Amount] = {}
        self._paid_by_type: dict[EntryType, float] = {}
        types = np.array([workload.entries[each.entry].type for each in calls.outputs], object)
        for entry_type in workload.types:
            is_of_type = types == entry_type
            if is_of_type.any():
                length = float(self._lengths[is_of_type].sum())
                self._sampled[entry_type] = _Amount(int(is_of_type.sum()), length)
                self._paid_by_type[entry_type] = float(self._paid[is_of_type].sum())

    @property
    def is_free(self) -> bool:
        """Whether no call is known to have cost anything, as for a floor."""
        return not self._paid.any()

    def cost(self, types: Sequence[EntryType]) -> Cost:
        """Return the cost of translating every entry of these types in one run."""
        covers = self._workload.describe(types)
        if not types:
            return Cost(None, covers, 0)
        total = self.cache_write
        for entry_type in types:
            dollars = self._recurring_cost(entry_type)
            if dollars is None:
                return Cost(None, covers, 0)
            total += dollars
        return Cost(round(total, 9), covers, self._sample_size(types))

    def _sample_size(self, types: Sequence[EntryType]) -> int:
        if all(entry_type in self._sampled for entry_type in types):
            return sum(self._sampled[entry_type].calls for entry_type in types)
        return len(self._paid)

    def _recurring_cost(self, entry_type: EntryType) -> float | None:
        everything = self._workload.totals[entry_type]
        forecast = self._on_the_line(everything)
        if entry_type not in self._sampled:
            is_reliable = self._standard_error(everything) <= _LARGEST_ERROR * forecast
            return forecast if is_reliable else None
        # Scale what this type really cost. A type that was run in full gets its exact sum.
        expected = self._on_the_line(self._sampled[entry_type])
        return self._paid_by_type[entry_type] * forecast / expected if expected else 0.0

    def _on_the_line(self, amount: _Amount) -> float:
        return self.per_call * amount.calls + self.per_byte * amount.length

    def _standard_error(self, amount: _Amount) -> float:
        """Return the standard error of the line's forecast, in dollars."""
        count = len(self._paid)
        if count and self.is_free:
            return 0.0
        if count < 3 or not np.ptp(self._lengths):
            return math.inf
        errors = self._paid - (self.per_call + self.per_byte * self._lengths)
        error_variance = (errors**2).sum() / (count - 2)
        # The further these entries' mean length is from the sample's, the less sure the line is.
        distance = (amount.length / amount.calls - self._lengths.mean()) / self._lengths.std()
        return amount.calls * math.sqrt(error_variance * (1 + distance**2) / count)


class Costs:
    """The prices of all the systems of a benchmark, for the entries that pass a filter."""

    def __init__(self, corpus: Corpus, entry_filter: EntryFilter = ALL_ENTRIES) -> None:
        known = corpus.totals.price_lists
        key = repr(entry_filter)
        if key not in known:
            if len(known) >= _MOST_PRICE_LISTS_KEPT:
                known.clear()
            known[key] = _price_list(corpus, entry_filter)
        self._price_list = known[key]

    @property
    def types(self) -> list[EntryType]:
        """The types of the entries that pass the filter."""
        return list(self._price_list.by_type)

    def of(self, system: str, entry_type: EntryType | None = None) -> Cost:
        """Return a system's cost for every entry of one type, or for all the priced types."""
        prices = self._prices(entry_type)
        # A system that is known only from imported votes has no price.
        return prices.by_system.get(system, Cost(None, prices.covers, 0))

    def covers(self, entry_type: EntryType | None = None) -> str:
        """Name the entries that `of` prices."""
        return self._prices(entry_type).covers

    def _prices(self, entry_type: EntryType | None) -> Prices:
        if entry_type is None:
            return self._price_list.total
        return self._price_list.by_type.get(entry_type, Prices(_NO_ENTRIES, {}))


def _price_list(corpus: Corpus, entry_filter: EntryFilter) -> PriceList:
    """Fit every system's prices to its outputs for the entries that pass the filter."""
    entries = {entry.id: entry for entry in entry_filter.select(corpus.entries.values())}
    workload = Workload(entries)
    outputs: dict[str, list[Output]] = {system: [] for system in corpus.systems}
    for entry_id in entries:
        for output in corpus.outputs.get(entry_id, ()):
            if output.repeat == 0:
                outputs[output.system].append(output)
    models = {system: CostModel(workload, own) for system, own in outputs.items()}

    def prices(types: list[EntryType]) -> Prices:
        by_system = {system: model.cost(types) for system, model in models.items()}
        return Prices(workload.describe(types), by_system)

    by_type = {entry_type: prices([entry_type]) for entry_type in workload.types}
    return PriceList(by_type, total=prices(priced_types(workload, models.values())))


def priced_types(workload: Workload, models: Iterable[CostModel]) -> list[EntryType]:
    """Return the types that a total covers: those on which some paid system has a price.

    Every system's total covers the same entries, so that the totals can be compared.
    """
    paid_models = [model for model in models if not model.is_free]
    types = []
    for entry_type in workload.types:
        if any(model.cost([entry_type]).dollars is not None for model in paid_models):
            types.append(entry_type)
    return types or workload.types


def _fit_line(lengths: Floats, paid: Floats) -> tuple[float, float]:
    """Return the dollars per call and per byte, by least squares. Neither is negative."""
    if not paid.size:
        return 0.0, 0.0
    mean_paid = float(paid.mean())
    mean_length = float(lengths.mean())
    if not np.ptp(lengths):
        per_byte = mean_paid / (_USUAL_FIXED_PART + mean_length)
        return per_byte * _USUAL_FIXED_PART, per_byte
    covariance = ((lengths - mean_length) * (paid - mean_paid)).mean()
    slope = float(covariance / lengths.var())
    # The line always passes through the means. At the two limits, one part bears the whole cost.
    per_byte = min(max(slope, 0.0), mean_paid / mean_length)
    return max(mean_paid - per_byte * mean_length, 0.0), per_byte
