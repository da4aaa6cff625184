"""`transjury seed`."""

from collections import Counter
from pathlib import Path

import click

from transjury.cli.paths import EXISTING_FOLDER
from transjury.dataset.seeding.contexts import seed_contexts
from transjury.dataset.seeding.lectures import seed_lectures
from transjury.dataset.seeding.summary import SeedSummary
from transjury.dataset.seeding.terms import seed_terms
from transjury.records.entries import ENTRY_TYPES
from transjury.records.errors import UserError
from transjury.reports import plural
from transjury.store import Store
from transjury.store.glossary_source import ensure_glossary


@click.group("seed")
def command() -> None:
    """Grow the data set. Seeding again adds only what is missing."""


@command.command()
@click.argument("source_dir", type=EXISTING_FOLDER)
@click.argument("target_dir", type=EXISTING_FOLDER)
@click.pass_obj
def lectures(root: Path, source_dir: Path, target_dir: Path) -> None:
    """Take sentences and paragraphs from MyST files and their translations, up to the targets."""
    store = Store(root)
    store.config()  # A mistake here is an error, and must not pass as a glossary's below.
    try:
        ensure_glossary(store)
    except UserError as error:  # The glossary only helps to pair passages and tell their domains.
        click.echo(f"Going on without a fresh glossary: {error}", err=True)
    _report(seed_lectures(store, source_dir, target_dir))


@command.command()
@click.pass_obj
def glossary(root: Path) -> None:
    """Make a term entry of each glossary term that has none."""
    store = Store(root)
    if not ensure_glossary(store).terms:
        raise UserError("There is no glossary: set glossary_path in config.yaml to a URL or file.")
    _report(seed_terms(store))


@command.command()
@click.argument("folder", metavar="DIR", type=EXISTING_FOLDER)
@click.pass_obj
def contexts(root: Path, folder: Path) -> None:
    """Give each term up to five sentences that use it, from MyST files in the source language."""
    changed = seed_contexts(Store(root), folder)
    click.echo(f"Terms given new context sentences: {len(changed):,}.")


def _report(summary: SeedSummary) -> None:
    counts = Counter(entry.type for entry in summary.added)
    added = [plural(counts[name], name) for name in ENTRY_TYPES if counts[name]]
    click.echo(f"Added {' and '.join(added)}." if added else "Nothing new to add.")
    for note in summary.notes:
        click.echo(note)
