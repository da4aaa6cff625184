"""`transjury init`."""

from pathlib import Path

import click

from transjury import scaffold


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--empty", is_flag=True, help="Leave out the starter entries and their glossary.")
def command(folder: Path, empty: bool) -> None:
    """Scaffold a benchmark repository in DIR. Your edits are never overwritten."""
    scaffold.init(folder, empty=empty)
