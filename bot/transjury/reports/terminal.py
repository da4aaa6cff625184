"""Showing text and tables in a terminal."""

import shutil
import sys

import click

from transjury.reports.escape import CONTROL_CHARACTER
from transjury.reports.tables import Table

_WIDTH_WHEN_PIPED = 10_000  # another program reads this, so keep each row on one line


def printable(text: str) -> str:
    """Replace the characters with which someone else's text could steer a terminal."""
    return CONTROL_CHARACTER.sub("\ufffd", text)


def print_table(table: Table, *, figures: bool = True) -> None:
    """Print a table, under its title if it has one.

    Columns after the first are aligned right. Pass `figures=False` if they hold words.
    """
    import rich.console
    import rich.table

    grid = rich.table.Table(box=None, pad_edge=False)
    for position, heading in enumerate(table.header):
        is_figure = figures and position > 0
        grid.add_column(heading, justify="right" if is_figure else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*[printable(cell) for cell in row])

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_WHEN_PIPED
    console = rich.console.Console(width=width, markup=False, emoji=False, highlight=False)
    with console.capture() as drawn:
        console.print(grid)

    if table.title:
        title = f"{table.title}: {table.subject}" if table.subject else table.title
        click.secho(f"\n{printable(title)}", bold=True)
    for line in drawn.get().splitlines():
        click.echo(line.rstrip())
    if table.caption:
        click.echo(printable(table.caption))
