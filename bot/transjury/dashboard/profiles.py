"""Each system's figures. They rest on the entries that can be shown, so each can be traced."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from string import ascii_uppercase

from transjury.analysis.costs import Cost
from transjury.analysis.scorecards import Mean, Summary
from transjury.analysis.standings import Rated, Scope
from transjury.analysis.vote_quality import Marks
from transjury.dashboard.facts import Facts
from transjury.records.base import digest
from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury.records.outputs import Output, System

COLOURS = 8


@dataclass(frozen=True)
class Figures:
    """`latency` is a median in milliseconds."""

    scores: Summary
    judge: Mean
    latency: Mean
    cost: Cost
    rated: Rated | None


@dataclass(frozen=True)
class Profile:
    """`place` gives the letter and colour that stand for the system in every chart."""

    record: System
    name: str
    place: int
    prompt: str
    marks: Marks | None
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
        lap, letter = divmod(self.place, len(ascii_uppercase))
        return ascii_uppercase[letter] + (str(lap + 1) if lap else "")


def profiles(facts: Facts) -> list[Profile]:
    """Rated systems first, best first; floors last."""
    corpus, standings = facts.corpus, facts.standings
    outputs: dict[tuple[str, EntryType], list[Output]] = defaultdict(list)
    judged: dict[tuple[str, EntryType], list[float]] = defaultdict(list)
    for entry in facts.entries.values():
        kind = entry.type
        for alike, _, judge in facts.texts[entry.id]:
            for output in alike:
                outputs[output.system, kind].append(output)
                if judge is not None:
                    judged[output.system, kind].append(judge)
    ranks = {row.system: place for place, row in enumerate(standings.by_system)}
    marks = {each.system: each for each in standings.quality.by_system}

    def order(system: System) -> tuple[bool, int, str]:
        name = corpus.names[system.id]
        return system.kind == "floor", ranks.get(name, len(ranks)), name

    def figures(system: str, scope: Scope, entry_type: EntryType | None) -> Figures:
        kinds = [entry_type] if entry_type else ENTRY_TYPES
        name = corpus.names[system]
        mine = [output for kind in kinds for output in outputs[system, kind]]
        scores = [score for kind in kinds for score in judged[system, kind]]
        timed = [output.latency_ms for output in mine if output.latency_ms is not None]
        return Figures(
            scores=facts.cards.summarise(mine),
            judge=Mean(fmean(scores) if scores else None, len(scores)),
            latency=Mean(median(timed) if timed else None, len(timed)),
            cost=facts.evidence.costs.of(system, entry_type),
            rated=next((row for row in scope.by_system if row.system == name), None),
        )

    def profile(place: int, system: System) -> Profile:
        name = corpus.names[system.id]
        return Profile(
            record=system,
            name=name,
            place=place,
            prompt=facts.without_answers(system.prompt_text),
            marks=marks.get(name),
            overall=figures(system.id, standings, None),
            by_type={
                kind: figures(system.id, standings.by_type[kind], kind)
                for kind in ENTRY_TYPES
                if outputs[system.id, kind]
            },
        )

    return [profile(*each) for each in enumerate(sorted(corpus.systems.values(), key=order))]
