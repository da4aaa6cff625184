"""Each system's figures. They rest on the entries that can be shown, so each can be traced."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median
from string import ascii_uppercase

from transjury.analysis.mean import Mean
from transjury.analysis.scorecards import Summary
from transjury.analysis.standings import Rated
from transjury.analysis.vote_quality import SystemMarks
from transjury.dashboard.facts import Facts
from transjury.records.base import digest
from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury.records.outputs import Output, System
from transjury.records.scores import Scores
from transjury.records.totals import Cost
from transjury_scoring.metrics import METRICS, Metric

COLOURS = 8


@dataclass(frozen=True)
class Figures:
    """A system's figures on one entry type, or on all."""

    scores: Summary
    judge: Mean
    latency: Mean  # its value is the median, in milliseconds
    cost: Cost
    rated: Rated | None
    misses: Counter[str]  # how many outputs fell short, by the name of the metric


@dataclass(frozen=True)
class Profile:
    """All that the site shows of one system."""

    record: System
    name: str
    place: int  # gives the letter and colour that stand for the system in every chart
    prompt: str
    marks: SystemMarks | None
    overall: Figures
    by_type: dict[EntryType, Figures]

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def is_floor(self) -> bool:
        return self.record.kind == "floor"

    @property
    def page(self) -> str:
        return f"system-{digest(self.id)}.html"

    @property
    def colour(self) -> int | None:
        return None if self.is_floor else self.place % COLOURS

    @property
    def letter(self) -> str:
        """A to Z, then A2 to Z2, and so on."""
        rounds, position = divmod(self.place, len(ascii_uppercase))
        letter = ascii_uppercase[position]
        return f"{letter}{rounds + 1}" if rounds else letter


@dataclass
class _Outputs:
    """Some of one system's outputs, and the judge's scores of those that it has scored."""

    outputs: list[Output] = field(default_factory=list)
    scores: list[Scores] = field(default_factory=list)  # of those that are translations
    judge_scores: list[float] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)  # a metric's name for each time it was missed


def profiles(facts: Facts) -> list[Profile]:
    """Return every system's profile: rated systems first, best first, and floors last."""
    shown = _shown_outputs(facts)
    marks = {each.system: each for each in facts.standings.quality.by_system}
    found = []
    for place, system in enumerate(_in_order(facts)):
        everything = _Outputs()
        by_type = {}
        for entry_type in ENTRY_TYPES:
            of_type = shown[system.id, entry_type]
            if of_type.outputs:
                by_type[entry_type] = _figures(facts, system, entry_type, of_type)
                everything.outputs += of_type.outputs
                everything.scores += of_type.scores
                everything.judge_scores += of_type.judge_scores
                everything.misses += of_type.misses
        name = facts.corpus.names[system.id]
        profile = Profile(
            record=system,
            name=name,
            place=place,
            prompt=facts.hidden.mask_answers(system.prompt_text),
            marks=marks.get(name),
            overall=_figures(facts, system, None, everything),
            by_type=by_type,
        )
        found.append(profile)
    return found


def main_metrics(systems: list[Profile]) -> list[Metric]:
    """Return the metrics for the first page: the main ones that apply to some output."""
    found = []
    for metric in METRICS.values():
        applies = any(system.overall.scores.means[metric.name].count for system in systems)
        if metric.short_label and applies:
            found.append(metric)
    return found


def _in_order(facts: Facts) -> list[System]:
    places = {row.system: place for place, row in enumerate(facts.standings.by_system)}

    def order(system: System) -> tuple[bool, int, str]:
        name = facts.corpus.names[system.id]
        return system.kind == "floor", places.get(name, len(places)), name

    return sorted(facts.corpus.systems.values(), key=order)


def _shown_outputs(facts: Facts) -> dict[tuple[str, EntryType], _Outputs]:
    """Group the outputs by system id and entry type."""
    grouped: dict[tuple[str, EntryType], _Outputs] = defaultdict(_Outputs)
    for entry in facts.entries.values():
        for text in facts.texts[entry.id]:
            for output in text.outputs:
                group = grouped[output.system, entry.type]
                group.outputs.append(output)
                group.misses += text.missed_metrics
                if output.status == "ok":
                    group.scores.append(text.scores)
                if text.judge is not None:
                    group.judge_scores.append(text.judge)
    return grouped


def _figures(
    facts: Facts, system: System, entry_type: EntryType | None, shown: _Outputs
) -> Figures:
    scope = facts.standings.by_type[entry_type] if entry_type else facts.standings
    ratings = {row.system: row for row in scope.by_system}
    times = [output.latency_ms for output in shown.outputs if output.latency_ms is not None]
    return Figures(
        scores=facts.cards.summarise_scored(shown.outputs, shown.scores),
        judge=Mean.of(shown.judge_scores),
        latency=Mean(median(times) if times else None, len(times)),
        cost=facts.evidence.costs.of(system.id, entry_type),
        rated=ratings.get(facts.corpus.names[system.id]),
        misses=Counter(shown.misses),
    )
