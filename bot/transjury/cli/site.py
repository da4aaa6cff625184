"""`transjury site`"""

import os
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.cli import environment
from transjury.cli.paths import FOLDER
from transjury.dashboard import build_site
from transjury.glossary.review import review
from transjury.store import Store
from transjury.voting.decks import renew_deck


@click.command("site")
@click.option(
    "--out",
    required=True,
    type=FOLDER,
    help="The folder to write. Only an earlier build's files are replaced.",
)
@click.pass_obj
def command(root: Path, out: Path) -> None:
    """Build the dashboard: static pages that work from disk and on GitHub Pages."""
    repository = environment.repository_url() or _github_remote(root)
    corpus = Corpus(Store(root))
    # A deck that a workflow drew here would not be committed, so no ballot could answer it.
    if not os.environ.get("GITHUB_ACTIONS"):
        _renew_deck(corpus, on_github=repository is not None)
    index = build_site(corpus, out, environment.now(), repository, review)
    click.echo(f"Wrote {index}")
    deck = corpus.store.latest_deck()
    if deck and deck.pairs:
        click.echo(f"To vote, open {out / 'vote.html'} in a browser.")


def _renew_deck(corpus: Corpus, *, on_github: bool) -> None:
    if renew_deck(corpus, environment.now()) is None:
        return
    click.echo(f"Stored a new deck for the voting page in {corpus.store.decks.folder}")
    if on_github:
        click.echo("Commit and push results/, so that the bot can count ballots from this page.")


def _github_remote(root: Path) -> str | None:
    """Return the address of the checkout's `origin` remote, if that is on github.com."""
    if not (root / ".git").exists():
        return None
    from transjury.setup.origin import of_checkout

    url = of_checkout(root).url.rstrip("/").removesuffix(".git")
    return url if url.startswith("https://github.com/") else None
