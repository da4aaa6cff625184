"""`transjury import`."""

from pathlib import Path

import click

from transjury import scaffold
from transjury.cli import environment
from transjury.importers import Imported
from transjury.store import Store


@click.group("import")
def command() -> None:
    """Bring in entries, outputs or a qebench checkout. Importing again adds only what is new."""


@command.command()
@click.argument("path", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_obj
def qebench(root: Path, path: Path) -> None:
    """Bring over a qebench checkout: config, entries, prompts, glossary and results."""
    from transjury.importers.qebench import import_qebench

    store = Store(root)
    imported = import_qebench(store, path, scaffold.starting_config(), environment.now())
    _report(imported)
    scaffold.write_forms(store)


def _report(imported: Imported) -> None:
    for kind, count in imported.added.items():
        if count:
            click.echo(f"{count:>9,} new {kind}")
    if not any(imported.added.values()):
        click.echo("Nothing new to import.")
    for note in imported.notes:
        click.echo(note)
