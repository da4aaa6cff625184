"""`transjury glossary`."""

import json
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import write_text
from transjury.store.glossary_source import ensure_glossary, refresh_glossary

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_MOST_LISTED = 40


@click.group("glossary")
def command() -> None:
    """Refresh the glossary's snapshot, or propose changes to the glossary."""


@command.command()
@click.pass_obj
def refresh(root: Path) -> None:
    """Read glossary_path again, and score the outputs against the new snapshot."""
    from transjury.analysis.scorecards import refresh_scores

    store = Store(root)
    before = set(store.glossary().terms)
    after = set(refresh_glossary(store).terms)
    changes = f"{len(after - before):,} new or changed, {len(before - after):,} gone or replaced"
    click.echo(f"Glossary terms: {len(after):,} ({'no change' if after == before else changes}).")
    if refresh_scores(store):
        click.echo("The outputs were scored again.")


@command.command("review")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write glossary-review.md and .json.  [default: the benchmark's folder]",
)
@click.option(
    "--lectures",
    type=(_FOLDER, _FOLDER),
    metavar="SOURCE_DIR TARGET_DIR",
    help="Also weigh these published translations.",
)
@click.pass_obj
def review_command(root: Path, out: Path | None, lectures: tuple[Path, Path] | None) -> None:
    """Propose corrections, additions, doubtful entries and terms that need context."""
    from transjury.glossary.review import published_sentences, review

    store, out = Store(root), out or root
    ensure_glossary(store)
    corpus = Corpus(store)
    found = review(corpus, published_sentences(corpus, *lectures) if lectures else ())
    page, data = out / "glossary-review.md", out / "glossary-review.json"
    try:
        write_text(page, found.full_markdown)
        write_text(data, json.dumps(found.as_glossary(), ensure_ascii=False, indent=2) + "\n")
    except OSError as error:
        raise UserError(f"Cannot write to {out}: {error.strerror}.") from None
    for kind, proposals in found.proposals.items():
        click.echo(f"{kind.replace('_', ' ').capitalize()}: {len(proposals):,}")
        for proposal in proposals[:_MOST_LISTED]:
            change = [*proposal.term.accepted[:1], proposal.rendering]
            line = f"{proposal.term.source}: {' → '.join(filter(None, change))}"
            click.echo("  " + "".join(filter(str.isprintable, line[:200])))
        if proposals[_MOST_LISTED:]:
            click.echo("  …")
    click.echo(f"The evidence is in {page} and {data}.")
