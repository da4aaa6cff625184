"""The figures of whole documents: how much repair they need, and the price of them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from transjury.analysis.corpus import Corpus
from transjury.analysis.cost_forecast import CostModel, Workload
from transjury.analysis.items import passages_of, texts_of_passages
from transjury.analysis.scorecards import Scorecards
from transjury.records.entries import Entry
from transjury.records.outputs import Output
from transjury.records.totals import Cost
from transjury.reports import Table, dollars, number, percent, phrase
from transjury_scoring.finding import NON_TRANSLATIONS

DOCUMENT = "document"


@dataclass(frozen=True)
class DocumentFigures:
    """One system's figures. `documents` counts those that it translated, and `cost` is for all."""

    documents: int
    need_no_repair: float
    faults_per_10_000_words: float | None
    cost: Cost


def document_figures(
    corpus: Corpus, cards: Scorecards, outputs: Mapping[str, Sequence[Output]]
) -> dict[str, DocumentFigures]:
    """Return the figures of each system that has translated a document.

    `outputs` holds each system's outputs under any name, and the result uses the same names.
    """
    present = [entry for entry in corpus.entries.values() if not entry.deleted]
    documents = {entry.id: entry for entry in present if entry.type == DOCUMENT}
    workload = Workload(corpus.entries if documents else {})
    source_language = corpus.config.language_pair.source
    figures = {}
    for name, own in outputs.items():
        first_tries = [output for output in own if output.repeat == 0]
        translated = [output for output in first_tries if output.entry in documents]
        if not translated:
            continue
        faults = [count_faults(corpus, cards, documents[one.entry], one) for one in translated]
        sample = Workload({output.entry: documents[output.entry] for output in translated})
        words = sample.count_words([DOCUMENT], source_language)
        figures[name] = DocumentFigures(
            documents=len(translated),
            need_no_repair=faults.count(0) / len(faults),
            faults_per_10_000_words=sum(faults) * 10_000 / words if words else None,
            cost=CostModel(workload, first_tries).cost([DOCUMENT]),
        )
    return figures


def count_faults(corpus: Corpus, cards: Scorecards, document: Entry, output: Output) -> int:
    """Count the repairs that a translated document needs.

    The checker reports a lost half or an untranslated whole as one fault. Here each passage that
    is left to translate counts, so that doing less never looks better.
    """
    if output.status != "ok" or not output.text.strip():
        return max(len(passages_of(corpus, document)), 1)
    scores = cards.of(document, output.text)
    if NON_TRANSLATIONS.union(["missing"]).isdisjoint(scores.faults):
        return scores.fault_count

    left_to_translate = 0
    texts = texts_of_passages(corpus, document, output.text)
    for passage, text in zip(passages_of(corpus, document), texts, strict=True):
        if text is None:
            continue  # It was joined to another passage.
        if not text or NON_TRANSLATIONS.intersection(cards.of(passage, text).faults):
            left_to_translate += 1
    return max(scores.fault_count, left_to_translate)


def outputs_by_name(
    corpus: Corpus, systems: Iterable[str] | None = None
) -> dict[str, list[Output]]:
    """Return the current outputs of these systems, or of all, by the name of the system."""
    by_system: dict[str, list[Output]] = {system: [] for system in systems or corpus.names}
    for of_one_entry in corpus.outputs.values():
        for output in of_one_entry:
            if output.system in by_system:
                by_system[output.system].append(output)
    return {corpus.names[system]: own for system, own in by_system.items()}


def documents_table(
    corpus: Corpus, cards: Scorecards, outputs: Mapping[str, Sequence[Output]]
) -> Table:
    """Lay out `document_figures`. The table has no rows if no document was translated."""
    rows = []
    covers = ""
    for name, figures in document_figures(corpus, cards, outputs).items():
        covers = figures.cost.covers
        row = [name, number(figures.documents), percent(figures.need_no_repair)]
        row += [number(figures.faults_per_10_000_words, 1), dollars(figures.cost.dollars)]
        rows.append(row)
    header = ["System", "Translated", "Intact", "Faults per 10,000 words"]
    return Table("Documents", [*header, f"Price of {covers}"], rows, phrase("documents.caption"))
