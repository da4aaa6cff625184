"""A run's answers, scored and laid out as tables of plain text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import fmean, median

from transjury.analysis.call_costs import call_costs
from transjury.analysis.corpus import Corpus
from transjury.analysis.costs import CostModel, Workload, priced_types
from transjury.analysis.scorecards import Scorecards
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore
from transjury.records.outputs import Output, System
from transjury.records.scores import Scores
from transjury.reports import dollars, percent
from transjury.runs.answers import Answers
from transjury.runs.contenders import Contender
from transjury.runs.options import Options
from transjury.store import Store
from transjury_scoring.languages import language
from transjury_scoring.metrics.overlap import similarity
from transjury_scoring.text import composed

SAW_ANSWERS = "†"
SAW_ANSWERS_NOTE = (
    "† The prompt showed the glossary or some of the answers, which flatters the figure."
)
_MOST_PAIRS = 10
_MOST_FAULT_KINDS = 4
_LETTERS_PER_WORD = 5
_WORD = re.compile(r"\S*\w\S*")


@dataclass(frozen=True)
class Table:
    """`subject` names what the table is about, when that is one system."""

    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    caption: str = ""
    subject: str = ""


@dataclass(frozen=True)
class Answer:
    """`scores` is None for a truncated or refused answer, which is no translation."""

    entry: Entry
    output: Output
    scores: Scores | None
    cost: float | None  # of a direct call, without the one-time cache write

    @property
    def intact(self) -> bool:
        return self.scores is not None and self.scores.ok

    @property
    def faults(self) -> tuple[str, ...]:
        return self.scores.faults if self.scores else (self.output.status,)


Columns = dict[str, Callable[[list[Answer]], str]]


class Results:
    def __init__(
        self,
        store: Store,
        options: Options,
        systems: Sequence[System],
        contenders: Sequence[Contender],
        answers: Answers,
    ) -> None:
        self.options, self.contenders, self._systems = options, contenders, systems
        self.corpus = Corpus(store)
        self._answers = answers
        if options.trial and options.proposal.glossary:
            self.corpus.glossary = options.proposal.glossary
        self._judged: dict[tuple[str, str], float | None] = {}
        slots = [
            (system, entry, repeat)
            for system in systems
            for entry in options.entries
            for repeat in range(options.repeats if system.kind == "model" else 1)
        ]
        self._found = [(slot[1], output) for slot in slots if (output := answers.find(*slot))]
        self.asked, self.answered = len(slots), len(self._found)

    @cached_property
    def by_system(self) -> dict[str, list[Answer]]:
        grouped: dict[str, list[Answer]] = {system.id: [] for system in self._systems}
        costs = {}
        for system in self._systems:
            outputs = [output for _, output in self._found if output.system == system.id]
            for call in call_costs(outputs):
                costs[system.id, call.output.entry, call.output.repeat] = call.recurring
        for entry, output in self._found:
            scores = self._cards.of(entry, output.text) if output.status == "ok" else None
            cost = costs.get((output.system, entry.id, output.repeat))
            grouped[output.system].append(Answer(entry, output, scores, cost))
        return grouped

    @property
    def has_unknown_costs(self) -> bool:
        return any(output.cost is None for _, output in self._found)

    @property
    def cut_off(self) -> int:
        return sum(output.status == "truncated" for _, output in self._found)

    def texts(self) -> list[tuple[Entry, str]]:
        """The different translations that voters would see."""
        first = ((e, o.text) for e, o in self._found if o.status == "ok" and o.repeat == 0)
        return list({(entry.id, text): (entry, text) for entry, text in first}.values())

    def add_judge_scores(self, scores: Iterable[JudgeScore]) -> None:
        sources = {(entry.id, entry.source_digest) for entry in self.options.entries}
        current = (score for score in scores if (score.entry, score.source_digest) in sources)
        self._judged = {(score.entry, score.text_digest): score.score for score in current}

    def save_scores(self) -> None:
        if not self.options.trial:
            self._cards.save()

    def label(self, system: System) -> str:
        if system.kind == "floor":
            return f"{system.name} (floor)"
        is_baseline = any(c.baseline and c.baseline.system is system for c in self.contenders)
        has_twin = sum(other.name == system.name for other in self._systems) > 1
        return f"{system.name} (before)" if is_baseline and has_twin else system.name

    def tables(self) -> list[Table]:
        faults: Columns = {"Commonest": _commonest}
        if self.options.repeats > 1:
            faults |= {"Entries broken only sometimes": _sometimes, "Entries that vary": _varying}
        has_faults = any(not a.intact for answers in self.by_system.values() for a in answers)
        tables = [self._quality(), self._cost_table()]
        tables += [self._table("Faults", faults)] if has_faults or self.options.repeats > 1 else []
        return tables + self._agreement()

    def _quality(self) -> Table:
        rows = []
        for system in self._systems:
            if answers := self.by_system[system.id]:
                summary = self._cards.summarise(answer.output for answer in answers)
                mark = SAW_ANSWERS if summary.shown_answers else ""
                glossary_mark = SAW_ANSWERS if system.shown_glossary else mark
                figures = [
                    percent(summary.fidelity.value),
                    _marked(percent(summary.glossary.value), glossary_mark),
                    _marked(percent(summary.exact.value), mark),
                    _marked(_number(summary.chrf.value), mark),
                ]
                figures += [self._judge(answers)] if self._judged else []
                rows.append((self.label(system), f"{summary.count:,}", *figures))
        header = ("System", "Answers", "Intact", "Glossary", "Exact terms", "chrF")
        is_marked = any(SAW_ANSWERS in "".join(row[1:]) for row in rows)
        caption = SAW_ANSWERS_NOTE if is_marked else ""
        return Table("Quality", header + ("Model-judged",) * bool(self._judged), rows, caption)

    def _cost_table(self) -> Table:
        """Forecast the price of the benchmark's entries, not only those of this run."""
        workload = Workload(self.corpus.entries)
        systems = [system for system in self._systems if self.by_system[system.id]]
        models = [CostModel(workload, self._first_outputs(system)) for system in systems]
        types = priced_types(workload, models)
        groups = [[entry_type] for entry_type in types]
        if len(types) > 1:
            groups.append(types)
        words = self._words(entry for entry in workload.entries.values() if entry.type in types)

        rows = []
        for system, model in zip(systems, models, strict=True):
            cells = [dollars(model.cost(group).dollars) for group in groups]
            cells.append(_per_10_000_words(model.cost(types).dollars, words))
            rows.append((self.label(system), *cells, _latency(self.by_system[system.id])))
        headings = [workload.describe(group).capitalize() for group in groups]
        header = ("System", *headings, "Per 10,000 words", "Median time")
        caption = (
            "Forecast for translating each entry once with direct calls; batches cost half. "
            f"The words are those of {workload.describe(types)}."
        )
        return Table("Cost", header, rows, caption)

    def _first_outputs(self, system: System) -> list[Output]:
        """Return the system's output for each entry that has one, from this run or another."""
        found = (self._answers.find(system, entry, 0) for entry in self.corpus.entries.values())
        return [output for output in found if output]

    @cached_property
    def _cards(self) -> Scorecards:
        return Scorecards(self.corpus)

    def _table(self, title: str, columns: Columns) -> Table:
        rows = [
            (self.label(system), *(cell(answers) for cell in columns.values()))
            for system in self._systems
            if (answers := self.by_system[system.id])
        ]
        return Table(title, ("System", *columns), rows)

    def _judge(self, answers: list[Answer]) -> str:
        shown = (each for each in answers if each.scores and each.output.repeat == 0)
        scores = [self._judged.get((each.entry.id, digest(each.output.text))) for each in shown]
        errors = scores.count(None)
        return percent(mean(scores)) + (f" ({errors:,} unscored)" if errors else "")

    def _words(self, entries: Iterable[Entry]) -> float:
        source = language(self.corpus.config.language_pair.source)
        if source.spaced:
            return sum(len(_WORD.findall(entry.source)) for entry in entries)
        return sum(source.size(entry.source) for entry in entries) / _LETTERS_PER_WORD

    def _agreement(self) -> list[Table]:
        texts = {
            self.label(system): {a.entry.id: composed(a.output.text) for a in answers if a.scores}
            for system in self._systems
            if system.kind == "model"
            and (answers := [a for a in self.by_system[system.id] if a.output.repeat == 0])
        }
        pairs = []
        for (one, ours), (other, theirs) in combinations(texts.items(), 2):
            if both := [(text, theirs[entry]) for entry, text in ours.items() if entry in theirs]:
                pairs.append((fmean(a == b for a, b in both), f"{one} and {other}", both))
        closest = sorted(pairs, key=lambda pair: -pair[0])[:_MOST_PAIRS]
        rows: list[tuple[str, ...]] = [
            (names, percent(same), percent(fmean(similarity(*each) for each in both)))
            for same, names, both in closest
        ]
        caption = f"The {_MOST_PAIRS} closest pairs." if len(pairs) > _MOST_PAIRS else ""
        header = ("Systems", "Same text", "Shared characters")
        return [Table("Agreement", header, rows, caption)] if rows else []


def by_entry(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    grouped: dict[str, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer.entry.id, []).append(answer)
    return grouped


def mean(values: Iterable[float | None]) -> float | None:
    applicable = [value for value in values if value is not None]
    return fmean(applicable) if applicable else None


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1f}"


def _marked(figure: str, mark: str) -> str:
    return figure if figure == "n/a" else figure + mark


def _per_10_000_words(cost: float | None, words: float) -> str:
    if not words:
        return "n/a"
    return dollars(None if cost is None else cost * 10_000 / words)


def _latency(answers: list[Answer]) -> str:
    times = [a.output.latency_ms for a in answers if a.output.latency_ms is not None]
    return f"{median(times) / 1000:.1f} s" if times else "n/a"


def _commonest(answers: list[Answer]) -> str:
    kinds = Counter(kind for answer in answers for kind in dict.fromkeys(answer.faults))
    return ", ".join(f"{kind} {n:,}" for kind, n in kinds.most_common(_MOST_FAULT_KINDS)) or "none"


def _sometimes(answers: list[Answer]) -> str:
    return f"{sum(len({a.intact for a in each}) > 1 for each in by_entry(answers).values()):,}"


def _varying(answers: list[Answer]) -> str:
    texts = [{composed(a.output.text) for a in each} for each in by_entry(answers).values()]
    return f"{sum(len(distinct) > 1 for distinct in texts):,}"
