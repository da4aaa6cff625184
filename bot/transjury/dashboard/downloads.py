"""The tables that can be downloaded. Each function yields its column names, and then its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from pydantic_core import to_json

from transjury.analysis.contributors import Contributor
from transjury.analysis.standings import Scope
from transjury.dashboard.facts import Facts
from transjury.dashboard.profiles import Figures, Profile
from transjury.dashboard.table_files import Cell, write_table
from transjury.dashboard.vote_counts import VoteCounts
from transjury_scoring.metrics import METRICS

Rows = Iterator[Sequence[Cell]]


def write_downloads(
    facts: Facts,
    systems: list[Profile],
    people: list[Contributor],
    vote_counts: VoteCounts,
    folder: Path,
) -> dict[str, int]:
    """Write every table and the verdict, and return each table's number of rows."""
    tables = {
        "ratings": _ratings(facts),
        "head-to-head": _head_to_head(facts),
        "systems": _systems(systems),
        "entries": _entries(facts),
        "outputs": _outputs(facts),
        "votes": _votes(facts, vote_counts),
        "translations": _translations(facts),
        "contributors": _contributors(people),
    }
    counts = {}
    for name, rows in tables.items():
        columns = [str(column) for column in next(rows)]
        counts[name] = write_table(folder / name, columns, rows)
    verdicts = {name: asdict(scope.verdict) for name, scope in _scopes(facts).items()}
    (folder / "verdict.json").write_bytes(to_json(verdicts, indent=2))
    return counts


def _ratings(facts: Facts) -> Rows:
    fields = ["system", "is_floor", "group", "rank", "rating", "low", "high", "votes"]
    yield ["entry_type", "by", *fields]
    for entry_type, scope in _scopes(facts).items():
        for by, rows in (("system", scope.by_system), ("model", scope.by_model)):
            for row in rows:
                values = [getattr(row, name) for name in fields]
                yield [entry_type, by, *values]


def _head_to_head(facts: Facts) -> Rows:
    yield ["system", "opponent", "wins", "ties", "losses"]
    for (system, opponent), tally in facts.standings.head_to_head.items():
        yield [system, opponent, tally.wins, tally.ties, tally.losses]


def _systems(systems: list[Profile]) -> Rows:
    columns = ["system", "is_floor", "saw_glossary", "entry_type", "outputs", "dollars_all_entries"]
    for name in ("fidelity", *METRICS, "model_judged", "median_latency_ms"):
        columns += [name, f"{name}_count"]
    yield [*columns, "dollars_cover", "dollars_count"]
    for system in systems:
        yield _system_row(system, "all", system.overall)
        for entry_type, figures in system.by_type.items():
            yield _system_row(system, entry_type, figures)


def _system_row(system: Profile, entry_type: str, figures: Figures) -> list[Cell]:
    scores = figures.scores
    row: list[Cell] = [system.name, system.is_floor, system.record.shown_glossary, entry_type]
    row += [scores.count, figures.cost.dollars]
    metrics = [scores.means[name] for name in METRICS]
    for mean in (scores.fidelity, *metrics, figures.judge, figures.latency):
        row += [mean.value, mean.count]
    return [*row, figures.cost.covers, figures.cost.sample]


def _entries(facts: Facts) -> Rows:
    fields = ["id", "type", "domain", "difficulty", "source", "reference", "origin"]
    yield [*fields, "model_written", "alternatives", "old_source", "old_translation"]
    for entry in facts.entries.values():
        values = [getattr(entry, name) for name in fields]
        values += [entry.model_written, "\n".join(entry.alternatives)]
        yield [*values, entry.old_source, entry.old_translation]


def _outputs(facts: Facts) -> Rows:
    metrics = [metric.name for metric in METRICS.values() if metric.short_label]
    columns = ["entry", "system", "repeat", "status", "text", "faults", *metrics]
    yield [*columns, "model_judged", "saw_answer", "dollars", "latency_ms"]
    names = facts.corpus.names
    for texts in facts.texts.values():
        for text in texts:
            of_text: list[Cell] = [text.for_json(), " ".join(text.scores.faults)]
            of_text += [getattr(text.scores, name) for name in metrics]
            of_text.append(text.judge)
            for output in text.outputs:
                yield (
                    output.entry,
                    names[output.system],
                    output.repeat,
                    output.status,
                    *of_text,
                    facts.cards.shown_answer(output),
                    output.cost,
                    output.latency_ms,
                )


def _votes(facts: Facts, vote_counts: VoteCounts) -> Rows:
    columns = ["entry", "at", "voter", "via", "winner", "note", "issue"]
    for letter in ("a", "b"):
        for name in ("systems", "is_reference", "text", "accuracy", "fluency"):
            columns.append(f"{letter}_{name}")
    yield [*columns, "use"]
    for vote, use in vote_counts.votes:
        row: list[Cell] = [vote.entry, vote.at.isoformat(), vote.voter.login, vote.via]
        row += [vote.winner, vote.note, vote.issue]
        for side in (vote.a, vote.b):
            names = sorted(facts.evidence.names[system] for system in facts.authors(vote, side))
            row += ["\n".join(names), side.is_reference, side.text, side.accuracy, side.fluency]
        yield [*row, use]


def _translations(facts: Facts) -> Rows:
    fields = ["author", "text", "confidence", "saw_others", "notes"]
    yield ["entry", "at", *fields]
    for translations in facts.translations.values():
        for translation in translations:
            values = [getattr(translation, name) for name in fields]
            yield [translation.entry, translation.at.isoformat(), *values]


def _contributors(people: list[Contributor]) -> Rows:
    yield ["login", "xp", "votes", "translations", "entries"]
    for person in people:
        yield [person.login, person.xp, person.judgments, person.translations, person.entries]


def _scopes(facts: Facts) -> dict[str, Scope]:
    """Return the standings on all entries, and on each type."""
    scopes: dict[str, Scope] = {"all": facts.standings}
    for entry_type, scope in facts.standings.by_type.items():
        scopes[entry_type] = scope
    return scopes
