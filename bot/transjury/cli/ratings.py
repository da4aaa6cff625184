"""`transjury ratings`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from transjury.analysis.conduct import held_counts
from transjury.analysis.corpus import Corpus
from transjury.analysis.mean import Mean
from transjury.analysis.paired_table import differences_table
from transjury.analysis.standings import Rated, Standings, standings
from transjury.analysis.vote_quality import VoteQuality
from transjury.records.base import Person
from transjury.reports import Table, percent, phrase, plural
from transjury.reports.figures import NOT_APPLICABLE
from transjury.reports.terminal import print_table, printable
from transjury.store import Store

_JSON_FIELDS = ("system", "rating", "low", "high", "votes")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option("--voters", is_flag=True, help="Show how much each person counts instead.")
@click.pass_obj
def command(root: Path, as_json: bool, voters: bool) -> None:
    """Show the verdict and the ratings."""
    corpus = Corpus(Store(root))
    found = standings(corpus)
    if voters and as_json:
        click.echo(json.dumps(_voters_as_json(found, held_counts(corpus)), indent=2))
    elif voters:
        print_table(_voters_table(found))
        _show_held(held_counts(corpus))
    elif as_json:
        click.echo(json.dumps(_as_json(found), indent=2))
    else:
        _show(found)


def _as_json(found: Standings) -> dict[str, object]:
    groups = []
    for rows in _by_group(found.by_system).values():
        groups.append([row.system for row in rows])
    by_type = {entry_type: asdict(scope.verdict) for entry_type, scope in found.by_type.items()}
    return {
        "by_system": _json_rows(found.by_system),
        "by_model": _json_rows(found.by_model),
        "verdict": {**asdict(found.verdict), "groups": groups, "by_type": by_type},
    }


def _json_rows(ratings: list[Rated]) -> list[dict[str, object]]:
    rows = []
    for row in ratings:
        rows.append({name: getattr(row, name) for name in _JSON_FIELDS})
    return rows


def _voters_as_json(found: Standings, held: Counter[Person]) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for weight in found.voters:
        fields = weight._asdict()
        person = fields.pop("person")
        rows.append({"voter": person.login, **fields, "held": held.pop(person, 0)})
    for person, count in held.most_common():
        rows.append({"voter": person.login, "votes": 0, "worth": 0, "held": count})
    return rows


def _show_held(held: Counter[Person]) -> None:
    if held:
        rows = [(person.login, f"{count:,}") for person, count in held.most_common()]
        print_table(Table("Held votes", ("Voter", "Votes"), rows, phrase("ballots.held_caption")))


def _voters_table(found: Standings) -> Table:
    rows = []
    for weight in found.voters:
        checks = weight.checks_passed + weight.checks_failed
        row = (
            weight.person.login,
            f"{weight.votes:,}",
            f"{weight.worth:,.1f}",
            percent(weight.trust),
            f"{weight.checks_passed} of {checks}" if checks else NOT_APPLICABLE,
            f"{weight.hasty:,}",
        )
        rows.append(row)
    header = ("Voter", "Votes", "Counted as", "Trust", "Checks passed", "Hasty votes")
    return Table("How much each person counts", header, rows)


def _by_group(ratings: list[Rated]) -> dict[int, list[Rated]]:
    groups: dict[int, list[Rated]] = {}
    for row in ratings:
        groups.setdefault(row.group, []).append(row)
    return groups


def _show(found: Standings) -> None:
    click.secho(printable(found.verdict.sentence), bold=True)
    if found.votes and len(found.by_type) > 1:
        for entry_type, scope in found.by_type.items():
            click.echo(printable(f"  {entry_type.capitalize()}s: {scope.verdict.sentence}"))

    strata = found.evidence.strata
    if found.votes and any(one.entry_type and not one.in_question for one in strata):
        click.echo("\nThe ratings below are for all entries, so they may differ from this verdict.")

    tables = _rating_tables("System", found.by_system) + _rating_tables("Model", found.by_model)
    tables.append(_marks_table(found.quality))
    for table in tables:
        if table.rows:
            print_table(table)
    if not found.verdict.votes:
        _show_differences(found)

    lines = _quality_lines(found.quality)
    if lines:
        click.echo("\n" + "\n".join(lines))


def _rating_tables(heading: str, ratings: list[Rated]) -> list[Table]:
    """Return one table for each group of systems or models that votes link."""
    tables = []
    for group, members in _by_group(ratings).items():
        title = f"By {heading.lower()}"
        if group > 1:
            title += ": no votes link these to those above"
        ranks = [row.rank for row in members]
        rows = []
        for row in members:
            name = _label(row.system, row.is_floor)
            rank = f"={row.rank}" if ranks.count(row.rank) > 1 else str(row.rank)
            interval = f"{row.low:.0f} to {row.high:.0f}"
            rows.append((name, rank, f"{row.rating:.0f}", interval, f"{row.votes:,}"))
        tables.append(Table(title, (heading, "Rank", "Rating", "95% interval", "Votes"), rows))
    return tables


def _show_differences(found: Standings) -> None:
    for differences in found.differences:
        print_table(differences_table(differences))
        click.echo(printable(differences.suggestion))
    if found.differences:
        click.echo("\n" + phrase("compare.unconfirmed"))


def _marks_table(quality: VoteQuality) -> Table:
    rows = []
    for marks in quality.by_system:
        row = (
            marks.system,
            _with_count(marks.accuracy, ".1f"),
            _with_count(marks.fluency, ".1f"),
            _with_count(marks.neither, ".0%"),
            _with_count(marks.against_reference, ".0%"),
        )
        rows.append(row)
    header = ("System", "Accuracy", "Fluency", "Neither", "Against reference")
    return Table("Voters' marks (how many in brackets)", header, rows)


def _quality_lines(quality: VoteQuality) -> list[str]:
    bias = ", more than luck explains" if quality.side_bias else ""
    shares = [
        ("Neither is acceptable", quality.neither, "vote", ""),
        ("Two voters agree", quality.agreement, "pair", ""),
        ("Side A wins", quality.side_a, "decisive vote", bias),
        ("The judge agrees", quality.judge_agreement, "decisive vote", ""),
    ]
    lines = []
    for label, mean, unit, remark in shares:
        if mean.count:
            lines.append(f"{label}: {percent(mean.value)} of {plural(mean.count, unit)}{remark}")
    return lines


def _with_count(mean: Mean, number_format: str) -> str:
    if mean.value is None:
        return NOT_APPLICABLE
    return f"{mean.value:{number_format}} ({mean.count:,})"


def _label(name: str, is_floor: bool) -> str:
    return f"{name} (floor)" if is_floor else name
