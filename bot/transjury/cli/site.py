"""`transjury site`"""

from pathlib import Path

import click

from transjury.cli import environment
from transjury.dashboard import build_site
from transjury.glossary.review import review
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
    repository = environment.repository_url() or _github_remote(root)
    index = build_site(Store(root), out, environment.now(), repository, review)
    click.echo(f"Wrote {index}")


def _github_remote(root: Path) -> str | None:
    """Return the address of the checkout's `origin` remote, if that is on github.com."""
    if not (root / ".git").exists():
        return None
    from transjury.setup.origin import of_checkout

    url = of_checkout(root).url.rstrip("/").removesuffix(".git")
    return url if url.startswith("https://github.com/") else None
