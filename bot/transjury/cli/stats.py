"""`transjury stats`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from transjury.analysis.contributors import Contributor, leaderboard
from transjury.analysis.corpus import Corpus
from transjury.analysis.coverage import Coverage, coverage
from transjury.reports import Table, number, percent
from transjury.reports.terminal import print_table
from transjury.store import Store

_MOST_CONTRIBUTORS = 20


@click.command("stats")
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, with costs and every contributor."
)
@click.pass_obj
def command(root: Path, as_json: bool) -> None:
    """Show counts, coverage against the targets, and the leaderboard."""
    corpus = Corpus(Store(root))
    if as_json:
        click.echo(json.dumps(_as_json(corpus), ensure_ascii=False, indent=2))
        return

    tables = [_counts_table(_counts(corpus)), *_coverage_tables(coverage(corpus))]
    if _has_documents(corpus):
        tables += _documents_tables(corpus)
    people = leaderboard(corpus)
    if people:
        tables.append(_leaderboard_table(people))
    for table in tables:
        print_table(table)
        click.echo()


def _as_json(corpus: Corpus) -> dict[str, object]:
    return {
        **_counts(corpus),
        "coverage": asdict(coverage(corpus)),
        "leaderboard": [asdict(person) for person in leaderboard(corpus)],
        "costs": _costs(corpus),
        "documents": _document_figures(corpus) if _has_documents(corpus) else {},
    }


def _has_documents(corpus: Corpus) -> bool:
    return any(entry.has_passages for entry in corpus.entries.values())


def _documents_tables(corpus: Corpus) -> list[Table]:
    # These load numpy, which the other tables do not need.
    from transjury.analysis.document_figures import documents_table, outputs_by_name
    from transjury.analysis.scorecards import Scorecards

    table = documents_table(corpus, Scorecards(corpus), outputs_by_name(corpus))
    return [table] if table.rows else []


def _document_figures(corpus: Corpus) -> dict[str, dict[str, float | None]]:
    """Return, for each system, how much repair its documents need."""
    from transjury.analysis.document_figures import document_figures, outputs_by_name
    from transjury.analysis.scorecards import Scorecards

    by_system = {}
    for name, own in document_figures(corpus, Scorecards(corpus), outputs_by_name(corpus)).items():
        by_system[name] = {
            "translated": own.documents,
            "need_no_repair": own.need_no_repair,
            "faults_per_10000_words": own.faults_per_10_000_words,
        }
    return by_system


def _counts(corpus: Corpus) -> dict[str, int]:
    return {
        "entries": len(corpus.entries),
        "systems": len(corpus.systems),
        "outputs": corpus.count_stored_outputs(),
        "judgments": len(corpus.judgments),
        "translations": sum(1 for _ in corpus.store.translations),
    }


def _costs(corpus: Corpus) -> dict[str, dict[str, float | None]]:
    """Return, for each system and entry type, the dollars to translate every entry of that type."""
    from transjury.analysis.cost_forecast import (
        Costs,  # it loads numpy, which the tables do not need
    )

    costs = Costs(corpus)
    by_system: dict[str, dict[str, float | None]] = {}
    for system, name in corpus.names.items():
        by_system[name] = {}
        for entry_type in costs.types:
            by_system[name][entry_type] = costs.of(system, entry_type).dollars
    return by_system


def _counts_table(counts: dict[str, int]) -> Table:
    return Table("", ("Stored", "Count"), [_row(name, count) for name, count in counts.items()])


def _coverage_tables(covered: Coverage) -> list[Table]:
    types = []
    for entry_type, progress in covered.types.items():
        types.append([*_row(entry_type, progress.count, progress.target), percent(progress.share)])
    type_headings = [f"{entry_type.capitalize()}s" for entry_type in covered.types]
    domains = [_row(domain, *counts.values()) for domain, counts in covered.domains.items()]
    levels = [_row(level, count) for level, count in covered.difficulty.items()]
    return [
        Table("", ("Type", "Entries", "Target", "Done"), types),
        Table("", ("Domain", *type_headings), domains),
        Table("", ("Difficulty", "Entries"), levels),
    ]


def _leaderboard_table(people: list[Contributor]) -> Table:
    rows = []
    for person in people[:_MOST_CONTRIBUTORS]:
        work = (person.translations, person.entries, person.judgments)
        rows.append(_row(person.login, person.xp, *work))
    return Table("", ("Contributor", "XP", "Translations", "Entries", "Judgments"), rows)


def _row(name: str, *counts: int) -> list[str]:
    return [name, *map(number, counts)]
