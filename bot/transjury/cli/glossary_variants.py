"""`transjury glossary variants`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from transjury.analysis.corpus import Corpus
from transjury.cli.paths import EXISTING_FOLDER
from transjury.records.entries import duplicate_key
from transjury.records.errors import UserError
from transjury.records.glossary import GlossaryTerm
from transjury.store import Store
from transjury.store.glossary_source import ensure_glossary

if TYPE_CHECKING:
    from transjury_scoring.variants import TermVariants

_PLACES_SHOWN = 5


@click.command("variants")
@click.argument("source_dir", type=EXISTING_FOLDER)
@click.argument("translation_dir", type=EXISTING_FOLDER)
@click.option("--json", "as_json", is_flag=True, help="Print every place, as JSON.")
@click.pass_obj
def command(root: Path, source_dir: Path, translation_dir: Path, as_json: bool) -> None:
    """List the terms that a translation renders in more than one way, the worst first."""
    store = Store(root)
    ensure_glossary(store)
    corpus = Corpus(store)
    counted = _count(corpus, source_dir, translation_dir)
    glossary = corpus.glossary.by_source()
    rows = [_as_row(glossary, term) for term in counted if term.strays]
    if as_json:
        click.echo(json.dumps(rows, ensure_ascii=False, indent=2))
        return

    from transjury.reports import message
    from transjury.reports.terminal import printable

    text = message("glossary_variants", rows=rows, terms=len(counted), shown=_PLACES_SHOWN)
    for line in text.splitlines():
        click.echo(printable(line))


def _count(corpus: Corpus, source_dir: Path, translation_dir: Path) -> "list[TermVariants]":
    from transjury.analysis.term_variants import TermCounter
    from transjury.dataset.files import pair_files, read_document
    from transjury_scoring.text import name_some
    from transjury_scoring.variants import Segment

    counter = TermCounter(corpus)
    if not counter.known:
        raise UserError("There are no terms to look for. Set glossary_path, or add term entries.")
    files, unpaired = pair_files(source_dir, translation_dir)
    if unpaired:
        click.echo(f"Left out, as only one folder has them: {name_some(unpaired)}.", err=True)
    segments: list[Segment] = []
    for name, (source_path, translation_path) in files.items():
        source = read_document(name, source_path).text
        translation = read_document(name, translation_path).text
        segments += counter.segments_of(name, source, translation)
    return counter.renderings_in(segments)


def _as_row(glossary: dict[str, list[GlossaryTerm]], term: "TermVariants") -> dict[str, object]:
    listed = glossary.get(duplicate_key(term.term), [])
    in_glossary = [each.target for each in listed]
    variants = []
    for variant in term.variants:
        variants.append(
            {
                "text": variant.text,
                "count": variant.count,
                "places": list(variant.places),
                "in_glossary": variant.text in in_glossary,
            }
        )
    return {"term": term.term, "glossary": in_glossary, "variants": variants}
