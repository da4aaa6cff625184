"""`transjury glossary`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from transjury.analysis.corpus import Corpus
from transjury.cli import glossary_variants
from transjury.cli.paths import EXISTING_FOLDER, FOLDER
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import write_text
from transjury.store.glossary_source import ensure_glossary, refresh_glossary

if TYPE_CHECKING:
    from transjury.glossary.evidence import PublishedPassage
    from transjury.glossary.review import Review

_MOST_LISTED = 40


@click.group("glossary")
def command() -> None:
    """Refresh the glossary's snapshot, propose changes to it, or find inconsistent terms."""


command.add_command(glossary_variants.command)


@command.command()
@click.pass_obj
def refresh(root: Path) -> None:
    """Read glossary_path again, and score the outputs against the new snapshot."""
    from transjury.analysis.scorecards import refresh_scores

    store = Store(root)
    before = set(store.glossary().terms)
    after = set(refresh_glossary(store).terms)
    changes = "no change"
    if after != before:
        changes = (
            f"{len(after - before):,} new or changed, {len(before - after):,} gone or replaced"
        )
    click.echo(f"Glossary terms: {len(after):,} ({changes}).")
    if refresh_scores(store):
        click.echo("The outputs were scored again.")


@command.command("review")
@click.option(
    "--out",
    type=FOLDER,
    help="Where to write glossary-review.md and .json.  [default: the benchmark's folder]",
)
@click.option(
    "--lectures",
    type=(EXISTING_FOLDER, EXISTING_FOLDER),
    metavar="SOURCE_DIR TARGET_DIR",
    help="Also weigh these published translations.",
)
@click.pass_obj
def review_command(root: Path, out: Path | None, lectures: tuple[Path, Path] | None) -> None:
    """Propose corrections, additions, doubtful entries and terms that need context."""
    from transjury.glossary.review import review

    store = Store(root)
    ensure_glossary(store)
    corpus = Corpus(store)
    passages = _published_sentences(corpus, *lectures) if lectures else ()
    found = review(corpus, passages)

    folder = out or root
    markdown_path = folder / "glossary-review.md"
    json_path = folder / "glossary-review.json"
    try:
        write_text(markdown_path, found.full_markdown)
        write_text(json_path, json.dumps(found.as_glossary(), ensure_ascii=False, indent=2) + "\n")
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from None
    _print_proposals(found)
    click.echo(f"The evidence is in {markdown_path} and {json_path}.")


def _published_sentences(
    corpus: Corpus, source_dir: Path, target_dir: Path
) -> Iterator["PublishedPassage"]:
    """Yield the sentences of some lectures, each with its published translation."""
    from transjury.dataset.files import pair_files
    from transjury.dataset.seeding.extracts import ExtractFinder
    from transjury.glossary.evidence import PublishedPassage

    # A known term is a clue, so asking for clues would favour the glossary's own renderings.
    finder = ExtractFinder(corpus, needs_clues=False)
    files, _ = pair_files(source_dir, target_dir)
    for name, paths in files.items():
        _, extracts = finder.read(name, paths)
        for extract in extracts:
            if extract.type == "sentence":
                yield PublishedPassage(f"{name}:{extract.line}", extract.prose, extract.reference)


def _print_proposals(found: "Review") -> None:
    for kind, proposals in found.proposals.items():
        click.echo(f"{kind.replace('_', ' ').capitalize()}: {len(proposals):,}")
        for proposal in proposals[:_MOST_LISTED]:
            renderings = proposal.term.accepted[:1]
            if proposal.rendering:
                renderings.append(proposal.rendering)
            line = f"{proposal.term.source}: {' → '.join(renderings)}"
            click.echo("  " + "".join(filter(str.isprintable, line[:200])))
        if len(proposals) > _MOST_LISTED:
            click.echo("  …")
