"""`transjury validate`."""

from pathlib import Path

import click

from transjury.reports import plural
from transjury.setup.validation import validate
from transjury.store import Store
from transjury_scoring.text import excerpt


@click.command("validate")
@click.option("--strict", is_flag=True, help="Fail on references that may be misaligned, too.")
@click.pass_context
def command(ctx: click.Context, strict: bool) -> None:
    """Check every stored file. Exits with 1 if one needs mending."""
    root: Path = ctx.obj
    result = validate(Store(root))
    levels = {"error": result.errors, "warning": result.warnings, "note": result.notes}
    for level, lines in levels.items():
        for line in lines:
            click.echo(f"{level}: {excerpt(line, 2_000)}")
    counts = ", ".join(plural(len(lines), level) for level, lines in levels.items())
    click.echo(f"Checked {plural(result.files, 'file')}: {counts}.")
    if result.errors or (strict and result.warnings):
        ctx.exit(1)
