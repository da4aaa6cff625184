"""`transjury site`"""

from pathlib import Path

import click

from transjury.cli import environment
from transjury.dashboard import build_site
from transjury.store import Store


@click.command("site")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Only an earlier build's files are replaced.",
)
@click.pass_obj
def command(root: Path, out: Path) -> None:
    """Build the dashboard: static pages that work from disk and on GitHub Pages."""
    index = build_site(Store(root), out, environment.now(), environment.repository_url())
    click.echo(f"Wrote {index}")
