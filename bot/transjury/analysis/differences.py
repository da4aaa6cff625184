"""How each system in a question differs from the first, on the measures that need no vote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.analysis.document_figures import count_faults
from transjury.analysis.items import items_of
from transjury.analysis.judges import judges_of
from transjury.analysis.paired import (
    COST,
    INTACT,
    Difference,
    Measure,
    PairedEntry,
    compare,
    compare_values,
    judge_measure,
    pair_by_entry,
    usual_measures,
)
from transjury.analysis.question import Question, systems_in_question
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.scored_outputs import ScoredOutput, score_outputs
from transjury.analysis.term_variants import TermCounter
from transjury.records.base import digest
from transjury.records.entries import Entry, document_id
from transjury.records.outputs import Output
from transjury.reports import number, phrase

# The passages of one document are alike, so each document counts as one observation. With fewer
# documents than this no interval would say anything, so each passage counts as one.
_ENOUGH_DOCUMENTS = 10
_INTACT_PASSAGES = Measure("Intact passages", INTACT.value_of, INTACT.show)
# It is counted over all of a system's documents, so no single output has a value.
_SPLIT_TERMS = Measure("Inconsistent terms", lambda _: None, number, higher_is_better=False)


@dataclass(frozen=True)
class Differences:
    """One system, `rival`, against `baseline`, on the `entries` that both have translated.

    `rows` holds the measures that apply. `passages` is 0 unless each was counted on its own.
    """

    baseline: str
    rival: str
    entries: int
    passages: int
    rows: list[tuple[Measure, Difference]]

    @property
    def suggestion(self) -> str:
        """What the figures suggest, as plain text."""
        return phrase("compare.suggests", differences=self)

    def labels(self, conclusion: str) -> list[str]:
        """Return the labels of the measures of quality that have this conclusion."""
        found = []
        for measure, difference in self.rows:
            if measure is not COST and difference.conclusion == conclusion:
                found.append(measure.label)
        return found

    @property
    def is_cheaper(self) -> bool:
        return any(measure is COST and row.conclusion == "better" for measure, row in self.rows)


def question_differences(
    corpus: Corpus, cards: Scorecards, question: Question, most_entries: int | None = None
) -> list[Differences]:
    """Compare each system with production, or else with the first that the question names."""
    systems = systems_in_question(corpus, question)
    if len(systems) < 2:
        return []
    entries = question.entry_filter.select(corpus.entries.values())
    entries = [entry for entry in entries if entry.id in corpus.outputs]
    entries = sorted(entries, key=lambda entry: digest(entry.id))[:most_entries]

    faults = _faults_measure(corpus, cards)
    judges = [judge_measure(judge) for judge in judges_of(corpus)]
    counter = TermCounter(corpus)
    first = _SystemOutputs(corpus, cards, systems[0], entries)
    found = []
    for system in systems[1:]:
        other = _SystemOutputs(corpus, cards, system, entries)
        found.append(_differences(first, other, faults, judges, counter))
    return found


class _SystemOutputs:
    """One system's scored outputs: for whole entries, and for items."""

    def __init__(
        self, corpus: Corpus, cards: Scorecards, system: str, entries: Sequence[Entry]
    ) -> None:
        self.name = corpus.names[system]
        own = []
        for entry in entries:
            own += [(entry, one) for one in corpus.outputs[entry.id] if one.system == system]
        self.whole = score_outputs(cards, own)
        self.items: list[ScoredOutput] = []
        for scored in self.whole:
            if not scored.entry.has_passages:
                self.items.append(scored)
            elif scored.output.repeat == 0:
                self.items += _scored_passages(corpus, cards, system, scored.entry)


def _scored_passages(
    corpus: Corpus, cards: Scorecards, system: str, document: Entry
) -> list[ScoredOutput]:
    passages = []
    for item in items_of(corpus, document):
        text = item.texts.get(system, "")
        if not text and system not in item.failed:
            continue  # it was joined to another passage
        source_digest = item.entry.source_digest
        output = Output(system=system, entry=item.id, source_digest=source_digest, text=text)
        scores = cards.of(item.entry, text) if text else None
        passages.append(ScoredOutput(item.entry, output, scores, cost=None))
    return passages


def _differences(
    first: _SystemOutputs,
    other: _SystemOutputs,
    faults: Measure,
    judges: list[Measure],
    counter: TermCounter,
) -> Differences:
    entries = list(pair_by_entry(first.whole, other.whole).values())
    items = list(pair_by_entry(first.items, other.items).values())
    passages = [item for item in items if item.before[0].entry.is_passage]
    documents = _by_document(passages)
    counts_passages = len(documents) < _ENOUGH_DOCUMENTS
    if not counts_passages:
        passages = documents
        items = _by_document(items)

    rows = [(INTACT, compare(INTACT, entries))]
    rows.append((faults, compare(faults, entries)))
    rows.append((_INTACT_PASSAGES, compare(_INTACT_PASSAGES, passages)))
    for measure in [*usual_measures(), *judges]:
        if measure is not INTACT and measure is not COST:
            # Some metrics apply only to a whole document.
            rows.append((measure, compare(measure, items) or compare(measure, entries)))
    rows.append((_SPLIT_TERMS, _compare_consistency(counter, entries)))
    rows.append((COST, compare(COST, entries)))
    return Differences(
        baseline=first.name,
        rival=other.name,
        entries=len(entries),
        passages=len(passages) if counts_passages else 0,
        rows=[(measure, difference) for measure, difference in rows if difference],
    )


def _compare_consistency(counter: TermCounter, entries: list[PairedEntry]) -> Difference | None:
    """Compare how many terms each system renders in several ways, in the documents of both."""
    before = []
    after = []
    for paired in entries:
        first, other = paired.before[0], paired.after[0]
        if first.entry.type == "document" and first.scores and other.scores:
            before.append((first.entry, first.output.text))
            after.append((other.entry, other.output.text))
    if not before:
        return None
    split_before = counter.is_split(before)
    split_after = counter.is_split(after)
    # Each term is one observation. Scaled by the number of terms, their mean is a count.
    terms = sorted(split_before.keys() | split_after.keys())
    values = []
    for term in terms:
        was_split, is_split = split_before.get(term, False), split_after.get(term, False)
        values.append((was_split * len(terms), is_split * len(terms)))
    return compare_values(_SPLIT_TERMS, values)


def _by_document(items: Iterable[PairedEntry]) -> list[PairedEntry]:
    """Join the passages of each document, so that a measure gives their mean."""
    joined: dict[str, PairedEntry] = {}
    for item in items:
        entry = item.before[0].entry
        key = document_id(entry.id) if entry.is_passage else entry.id
        whole = joined.setdefault(key, PairedEntry([], []))
        whole.before.extend(item.before)
        whole.after.extend(item.after)
    return list(joined.values())


def _faults_measure(corpus: Corpus, cards: Scorecards) -> Measure:
    """Return the count of repairs. Few long documents are intact, so that share says little."""

    def value_of(scored: ScoredOutput) -> float | None:
        if scored.entry.type != "document":
            return None
        return count_faults(corpus, cards, scored.entry, scored.output)

    return Measure(
        "Faults per document", value_of, lambda count: number(count, 1), higher_is_better=False
    )
