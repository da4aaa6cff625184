"""`transjury pairs`."""

import json
import random
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.parsing.words import as_count, parse_words
from transjury.reports.terminal import printable
from transjury.store import Store
from transjury.voting.pair_choice import ChosenPair, choose_deck

_USUAL_PAIRS = 20
_MOST_PAIRS = 1_000


@click.command("pairs")
@click.argument("words", nargs=-1, metavar="[n=20]")
@click.option("--json", "as_json", is_flag=True, help="Print a list of {entry, a, b}.")
@click.option("--sources", is_flag=True, help="With --json, add each pair's source.")
@click.pass_obj
def command(root: Path, words: tuple[str, ...], as_json: bool, sources: bool) -> None:
    """Print the next pairs that are worth a vote, up to 1,000. Stores nothing.

    No system is named. Bring the votes back with 'transjury import votes'.
    """
    given = parse_words(" ".join(words), ["n"])
    count = as_count("n", given["n"], _MOST_PAIRS) if "n" in given else _USUAL_PAIRS
    pairs = choose_deck(Corpus(Store(root)), count, random.Random(), fresh_only=True)
    if as_json:
        rows = [_as_row(pair, with_source=sources) for pair in pairs]
        click.echo(json.dumps(rows, ensure_ascii=False, indent=2))
        return
    for pair in pairs:
        click.echo(pair.entry.id)
        for label, text in (("Source", pair.entry.source), ("A", pair.a), ("B", pair.b)):
            lines = [printable(line) for line in text.splitlines()]
            click.echo(f"  {label}: " + "\n    ".join(lines))
        click.echo()
    if not pairs:
        click.echo("No new pair is left. It takes two different translations with no vote yet.")


def _as_row(pair: ChosenPair, *, with_source: bool) -> dict[str, str]:
    row = {"entry": pair.entry.id, "a": pair.a, "b": pair.b}
    if with_source:
        row["source"] = pair.entry.source
    return row
