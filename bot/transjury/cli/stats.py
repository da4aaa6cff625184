"""`transjury stats`."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from transjury.analysis.contributors import Contributor, leaderboard
from transjury.analysis.corpus import Corpus
from transjury.analysis.costs import Costs
from transjury.analysis.coverage import Coverage, coverage
from transjury.store import Store

_LEADERS = 20


@click.command("stats")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every contributor.")
@click.pass_obj
def command(root: Path, as_json: bool) -> None:
    """Show counts, coverage against the targets, and the leaderboard."""
    corpus = Corpus(store := Store(root))
    counts = {
        "entries": len(corpus.entries),
        "systems": len(corpus.systems),
        "outputs": sum(1 for _ in store.outputs),
        "judgments": len(corpus.judgments),
        "translations": sum(1 for _ in store.translations),
    }
    covered, people = coverage(corpus), leaderboard(corpus)
    if as_json:
        details = {"coverage": asdict(covered), "leaderboard": list(map(asdict, people))}
        click.echo(
            json.dumps(counts | details | {"costs": _costs(corpus)}, ensure_ascii=False, indent=2)
        )
    else:
        _print(counts, covered, people)


def _costs(corpus: Corpus) -> dict[str, dict[str, float | None]]:
    """Return, for each system and entry type, the dollars to translate every entry of that type."""
    costs = Costs(corpus)
    by_system = {}
    for system, name in corpus.names.items():
        types = costs.workload.types
        by_system[name] = {str(kind): costs.of(system, kind).dollars for kind in types}
    return by_system


def _print(counts: dict[str, int], covered: Coverage, people: list[Contributor]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)

    def show(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        figures = (Column(head, justify="right") for head in heads[1:])
        table = Table(heads[0], *figures, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
        console.print(table, "")

    show(("Stored", "Count"), counts.items())
    show(
        ("Type", "Entries", "Target", "Done"),
        (
            (kind, each.count, each.target, "n/a" if each.share is None else f"{each.share:.0%}")
            for kind, each in covered.types.items()
        ),
    )
    show(
        ("Domain", "Terms", "Sentences", "Paragraphs"),
        ((name, *by_type.values()) for name, by_type in covered.domains.items()),
    )
    show(("Difficulty", "Entries"), covered.difficulty.items())
    if people:
        show(
            ("Contributor", "XP", "Translations", "Entries", "Judgments"),
            ((p.login, p.xp, p.translations, p.entries, p.judgments) for p in people[:_LEADERS]),
        )
