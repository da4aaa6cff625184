"""The tables of a run's report: quality, cost, faults, and agreement between systems."""

from collections import Counter
from itertools import combinations
from statistics import fmean, median

from transjury.analysis.cost_forecast import CostModel, Workload, priced_types
from transjury.analysis.document_figures import documents_table
from transjury.analysis.judges import Judge
from transjury.analysis.mean import Mean
from transjury.analysis.scored_outputs import ScoredOutput, by_entry, is_flattered
from transjury.records.outputs import System
from transjury.reports import Table, dollars, number, percent, phrase, seconds
from transjury.reports.figures import NOT_APPLICABLE, judge_score
from transjury.runs.results import Results
from transjury_scoring.metrics import METRICS
from transjury_scoring.metrics.overlap import similarity
from transjury_scoring.text import composed

_MOST_PAIRS = 10
_MOST_FAULT_KINDS = 4
_FLATTERED = "†"


def report_tables(results: Results) -> list[Table]:
    """Return the tables that have something to show, with a row for each system with outputs."""
    systems = [system for system in results.systems if results.by_system[system.id]]
    tables = [
        _quality_table(results, systems),
        _documents_table(results, systems),
        _cost_table(results, systems),
        _faults_table(results, systems),
        _agreement_table(results, systems),
    ]
    return [table for table in tables if table.rows]


def _quality_table(results: Results, systems: list[System]) -> Table:
    metrics = [metric for metric in METRICS.values() if metric.short_label]
    if not any(entry.is_update for entry in results.options.entries):
        metrics = [metric for metric in metrics if metric.scope != "update"]
    header = ["System", "Answers", "Intact", *[metric.short_label for metric in metrics]]
    if results.judge:
        header.append("Model-judged")

    rows = []
    caption = ""
    for system in systems:
        outputs = results.by_system[system.id]
        summary = results.cards.summarise(scored.output for scored in outputs)
        row = [results.label(system), number(summary.count), percent(summary.fidelity.value)]
        for metric in metrics:
            value = summary.means[metric.name].value
            figure = percent(value) if metric.is_share else number(value, 1)
            if value is not None and is_flattered(metric, system, summary):
                figure += _FLATTERED
                caption = f"{_FLATTERED} {phrase('run.flattered')}"
            row.append(figure)
        if results.judge:
            row.append(_judge_figure(results.judge, outputs))
        rows.append(row)
    if results.judge:
        caption = f"{caption} {phrase('run.judge_scale', judge=results.judge)}".strip()
    return Table("Quality", header, rows, caption)


def _judge_figure(judge: Judge, outputs: list[ScoredOutput]) -> str:
    scores = [judge.of_output(each.entry, each.output) for each in _first_translations(outputs)]
    figure = judge_score(Mean.of(scores).value)
    unscored = scores.count(None)
    return f"{figure} ({unscored:,} unscored)" if unscored else figure


def _documents_table(results: Results, systems: list[System]) -> Table:
    """Show each system on every document that it has translated, if this run had a document."""
    outputs = {}
    if any(entry.has_passages for entry in results.options.entries):
        outputs = {results.label(system): results.stored_outputs(system) for system in systems}
    return documents_table(results.corpus, results.cards, outputs)


def _cost_table(results: Results, systems: list[System]) -> Table:
    """Forecast the price of all the benchmark's entries, not only of those in this run."""
    workload = Workload(results.corpus.entries)
    models = [CostModel(workload, results.stored_outputs(system)) for system in systems]
    types = priced_types(workload, models)
    columns = [[entry_type] for entry_type in types]
    if len(types) > 1:
        columns.append(types)
    words = workload.count_words(types, results.corpus.config.language_pair.source)

    rows = []
    for system, model in zip(systems, models, strict=True):
        row = [results.label(system)]
        row += [dollars(model.cost(column).dollars) for column in columns]
        row.append(_per_10_000_words(model.cost(types).dollars, words))
        row.append(_median_time(results.by_system[system.id]))
        rows.append(row)
    headings = [workload.describe(column).capitalize() for column in columns]
    header = ["System", *headings, "Per 10,000 words", "Median time"]
    return Table("Cost", header, rows, phrase("run.cost_caption", covers=workload.describe(types)))


def _per_10_000_words(cost: float | None, words: float) -> str:
    if not words:
        return NOT_APPLICABLE
    return dollars(None if cost is None else cost * 10_000 / words)


def _median_time(outputs: list[ScoredOutput]) -> str:
    times = [scored.output.latency_ms for scored in outputs]
    known = [time for time in times if time is not None]
    return seconds(median(known) if known else None)


def _faults_table(results: Results, systems: list[System]) -> Table:
    has_repeats = results.options.repeats > 1
    header = ["System", "Commonest"]
    if has_repeats:
        header += ["Entries broken only sometimes", "Entries that vary"]

    warnings = {system.id: _commonest_warnings(results.by_system[system.id]) for system in systems}
    has_warnings = any(warnings.values())
    if has_warnings:
        header.append("Warnings (not counted)")

    rows = []
    has_faults = False
    for system in systems:
        outputs = results.by_system[system.id]
        has_faults = has_faults or not all(scored.intact for scored in outputs)
        row = [results.label(system), _commonest_faults(outputs)]
        if has_repeats:
            row += _differences_between_repeats(outputs)
        if has_warnings:
            row.append(warnings[system.id] or "none")
        rows.append(row)
    return Table("Faults", header, rows if has_faults or has_warnings or has_repeats else [])


def _commonest_faults(outputs: list[ScoredOutput]) -> str:
    counts: Counter[str] = Counter()
    for scored in outputs:
        counts.update(scored.faults)
    return _commonest(counts) or "none"


def _commonest_warnings(outputs: list[ScoredOutput]) -> str:
    counts: Counter[str] = Counter()
    for scored in outputs:
        if scored.scores:
            counts.update(sorted({warning.kind for warning in scored.scores.warnings}))
    return _commonest(counts)


def _commonest(counts: Counter[str]) -> str:
    commonest = [f"{kind} {count:,}" for kind, count in counts.most_common(_MOST_FAULT_KINDS)]
    return ", ".join(commonest)


def _differences_between_repeats(outputs: list[ScoredOutput]) -> list[str]:
    """Count the entries that are broken only sometimes, and those whose text varies."""
    sometimes_broken = 0
    varying = 0
    for repeats in by_entry(outputs).values():
        if len({scored.intact for scored in repeats}) > 1:
            sometimes_broken += 1
        if len({composed(scored.output.text) for scored in repeats}) > 1:
            varying += 1
    return [number(sometimes_broken), number(varying)]


def _agreement_table(results: Results, systems: list[System]) -> Table:
    texts: dict[str, dict[str, str]] = {}  # by the system's label, then by the entry's id
    for system in systems:
        if system.kind == "model":
            translations = _first_translations(results.by_system[system.id])
            own = {scored.entry.id: composed(scored.output.text) for scored in translations}
            texts[results.label(system)] = own

    pairs = []
    for first, second in combinations(texts, 2):
        ours, theirs = texts[first], texts[second]
        shared = [(ours[entry], theirs[entry]) for entry in ours if entry in theirs]
        if shared:
            same = fmean(a == b for a, b in shared)
            pairs.append((same, f"{first} and {second}", shared))
    pairs.sort(key=lambda pair: -pair[0])

    rows = []
    for same, names, shared in pairs[:_MOST_PAIRS]:
        overlap = fmean(similarity(a, b) for a, b in shared)
        rows.append((names, percent(same), percent(overlap)))
    caption = phrase("run.closest_pairs", count=_MOST_PAIRS) if len(pairs) > _MOST_PAIRS else ""
    return Table("Agreement", ("Systems", "Same text", "Shared characters"), rows, caption)


def _first_translations(outputs: list[ScoredOutput]) -> list[ScoredOutput]:
    """Return the outputs that voters would see."""
    return [scored for scored in outputs if scored.scores and scored.output.repeat == 0]
