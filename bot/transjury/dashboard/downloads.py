"""The tables that can be downloaded."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pydantic_core import to_json

from transjury.analysis.contributors import Contributor
from transjury.analysis.scorecards import MEASURES
from transjury.analysis.standings import Scope
from transjury.dashboard.facts import Attempt, Facts
from transjury.dashboard.profiles import Figures, Profile
from transjury.dashboard.tables import Cell, write_table

Rows = Iterator[tuple[Cell, ...]]


def write_downloads(
    facts: Facts, systems: list[Profile], people: list[Contributor], folder: Path
) -> dict[str, int]:
    """Return each table's number of rows."""
    tables = {
        "ratings": _ratings(facts),
        "head-to-head": _head_to_head(facts),
        "systems": _systems(systems),
        "entries": _entries(facts),
        "outputs": _outputs(facts),
        "votes": _votes(facts),
        "translations": _translations(facts),
        "contributors": _contributors(people),
    }
    counts = {
        name: write_table(folder / name, [str(column) for column in next(rows)], rows)
        for name, rows in tables.items()
    }
    verdicts = {kind: asdict(scope.verdict) for kind, scope in _scopes(facts).items()}
    (folder / "verdict.json").write_bytes(to_json(verdicts, indent=2))
    return counts


# Each table yields its column names first.


def _ratings(facts: Facts) -> Rows:
    columns = ("system", "is_floor", "group", "rank", "rating", "low", "high", "votes")
    yield "entry_type", "by", *columns
    for kind, scope in _scopes(facts).items():
        for by, rows in (("system", scope.by_system), ("model", scope.by_model)):
            for row in rows:
                yield kind, by, *(getattr(row, column) for column in columns)


def _head_to_head(facts: Facts) -> Rows:
    yield "system", "opponent", "wins", "ties", "losses"
    for names, tally in facts.standings.head_to_head.items():
        yield *names, *tally


def _systems(systems: list[Profile]) -> Rows:
    measures = ("fidelity", *MEASURES)
    averaged = (*measures, "model_judged", "median_latency_ms")
    yield (
        *("system", "is_floor", "saw_glossary", "entry_type", "outputs", "dollars_all_entries"),
        *(column for name in averaged for column in (name, f"{name}_count")),
        *("dollars_cover", "dollars_count"),
    )
    for system in systems:
        scopes: list[tuple[str, Figures]] = [("all", system.overall), *system.by_type.items()]
        for kind, figures in scopes:
            scores = [getattr(figures.scores, name) for name in measures]
            means = (*scores, figures.judge, figures.latency)
            yield (
                *(system.name, system.is_floor, system.record.shown_glossary, kind),
                *(figures.scores.count, figures.cost.dollars),
                *(number for mean in means for number in (mean.value, mean.count)),
                *(figures.cost.covers, figures.cost.sample),
            )


def _entries(facts: Facts) -> Rows:
    columns = ("id", "type", "domain", "difficulty", "source", "reference", "origin")
    yield *columns, "model_written", "alternatives"
    for entry in facts.entries.values():
        plain = (getattr(entry, column) for column in columns)
        yield *plain, entry.model_written, "\n".join(entry.alternatives)


def _outputs(facts: Facts) -> Rows:
    yield (
        *("entry", "system", "repeat", "status", "text", "faults", "chrf", "glossary"),
        *("model_judged", "saw_answer", "dollars", "latency_ms"),
    )
    names, cards = facts.corpus.names, facts.cards
    for texts in facts.texts.values():
        for text in texts:
            outputs, scores, judge = text
            scored = text.for_json(), " ".join(scores.faults), scores.chrf, scores.glossary, judge
            for each in outputs:
                made = each.entry, names[each.system], each.repeat, each.status
                yield *made, *scored, cards.shown_answer(each), each.cost, each.latency_ms


def _votes(facts: Facts) -> Rows:
    of_a_side = ("systems", "is_reference", "text", "accuracy", "fluency")
    yield (
        *("entry", "at", "voter", "via", "winner", "note", "issue"),
        *(f"{side}_{column}" for side in "ab" for column in of_a_side),
    )
    for votes in facts.votes.values():
        for vote in votes:
            row: list[Cell] = [vote.entry, vote.at.isoformat(), vote.voter.login, vote.via]
            row += vote.winner, vote.note, vote.issue
            for side in (vote.a, vote.b):
                names = sorted(facts.evidence.names[each] for each in facts.authors(vote, side))
                row += "\n".join(names), side.is_reference, side.text, side.accuracy, side.fluency
            yield tuple(row)


def _translations(facts: Facts) -> Rows:
    yield "entry", *Attempt._fields
    for entry, attempts in facts.translations.items():
        for attempt in attempts:
            yield entry, attempt.at.isoformat(), *attempt[1:]


def _contributors(people: list[Contributor]) -> Rows:
    yield "login", "xp", "votes", "translations", "entries"
    for person in people:
        yield person.login, person.xp, person.judgments, person.translations, person.entries


def _scopes(facts: Facts) -> dict[str, Scope]:
    return dict([("all", facts.standings), *facts.standings.by_type.items()])
