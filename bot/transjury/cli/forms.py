"""`transjury forms`."""

from pathlib import Path

import click

from transjury.setup.refresh import write_forms
from transjury.store import Store


@click.command("forms")
@click.pass_obj
def command(root: Path) -> None:
    """Regenerate the issue forms from config.yaml. In an edited form only the options change.

    Also passes each configured key_variable to work.yml as a secret.
    """
    changed = write_forms(Store(root))
    for path in changed:
        click.echo(f"Wrote {path}")
    if not changed:
        click.echo("The forms are up to date.")
