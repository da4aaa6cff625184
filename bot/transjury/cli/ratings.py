"""`transjury ratings`."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import Rated, Standings, standings
from transjury.analysis.vote_quality import Mean, VoteQuality
from transjury.reports import percent, plural
from transjury.store import Store


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.pass_obj
def command(root: Path, as_json: bool) -> None:
    """Show the verdict and the ratings."""
    found = standings(Corpus(Store(root)))
    if as_json:
        click.echo(json.dumps(_as_json(found), indent=2))
    else:
        _show(found)


def _as_json(found: Standings) -> dict[str, object]:
    def rows(table: list[Rated]) -> list[dict[str, object]]:
        return [
            {key: getattr(row, key) for key in ("system", "rating", "low", "high", "votes")}
            for row in sorted(table, key=lambda row: -row.rating)
        ]

    groups = groupby(found.by_system, lambda row: row.group)
    return {
        "by_system": rows(found.by_system),
        "by_model": rows(found.by_model),
        "verdict": asdict(found.verdict)
        | {
            "groups": [[row.system for row in group] for _, group in groups],
            "by_type": {kind: asdict(scope.verdict) for kind, scope in found.by_type.items()},
        },
    }


def _show(found: Standings) -> None:
    click.secho(_printable(found.verdict.sentence), bold=True)
    if found.votes and len(found.by_type) > 1:
        for kind, scope in found.by_type.items():
            click.echo(_printable(f"  {kind.capitalize()}s: {scope.verdict.sentence}"))
    _show_ratings("System", found.by_system)
    _show_ratings("Model", found.by_model)
    if not found.votes:
        _show_table(
            "Automatic ranking (no votes went into it, and it often picks the wrong winner)",
            ("System", "Score", "Entries"),
            [
                (_label(row.system, row.is_floor), percent(row.score), f"{row.entries:,}")
                for row in found.automatic
            ],
        )
    _show_quality(found.quality)


def _show_ratings(kind: str, table: list[Rated]) -> None:
    for group, members in groupby(table, lambda row: row.group):
        rows = list(members)
        ranks = [row.rank for row in rows]
        _show_table(
            f"By {kind.lower()}" + ("" if group == 1 else ": no votes link these to those above"),
            (kind, "Rank", "Rating", "95% interval", "Votes"),
            [
                (
                    _label(row.system, row.is_floor),
                    ("=" if ranks.count(row.rank) > 1 else "") + str(row.rank),
                    f"{row.rating:.0f}",
                    f"{row.low:.0f} to {row.high:.0f}",
                    f"{row.votes:,}",
                )
                for row in rows
            ],
        )


def _show_quality(quality: VoteQuality) -> None:
    _show_table(
        "Voters' marks (how many in brackets)",
        ("System", "Accuracy", "Fluency", "Neither", "Against reference"),
        [
            (
                system,
                _mean(accuracy, ".1f"),
                _mean(fluency, ".1f"),
                _mean(neither),
                _mean(reference),
            )
            for system, accuracy, fluency, neither, reference in quality.by_system
        ],
    )
    bias = ", more than luck explains" if quality.side_bias else ""
    lines = [
        f"{label}: {percent(mean.value)} of {plural(mean.n, unit)}{remark}"
        for label, mean, unit, remark in (
            ("Neither is acceptable", quality.neither, "vote", ""),
            ("Two voters agree", quality.agreement, "pair", ""),
            ("Side A wins", quality.side_a, "decisive vote", bias),
            ("The judge agrees", quality.judge_agreement, "decisive vote", ""),
        )
        if mean.n
    ]
    if lines:
        click.echo("\n".join(["", *lines]))


def _show_table(title: str, heads: Sequence[str], rows: Sequence[Iterable[str]]) -> None:
    if not rows:
        return
    cells = [[_printable(cell) for cell in row] for row in (heads, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    click.secho(f"\n{title}", bold=True)
    for name, *rest in cells:
        click.echo("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]))


def _mean(mean: Mean, style: str = ".0%") -> str:
    return "n/a" if mean.value is None else f"{mean.value:{style}} ({mean.n:,})"


def _label(name: str, is_floor: bool) -> str:
    return f"{name} (floor)" if is_floor else name


def _printable(text: str) -> str:
    """Names come from imported files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
