"""`transjury import`."""

import math
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_comparison
from transjury.analysis.scorecards import refresh_scores
from transjury.cli import environment
from transjury.cli.paths import EXISTING_FILE, EXISTING_FOLDER, EXISTING_PATH
from transjury.cli.progress import show_count
from transjury.dataset.importers.documents import import_documents
from transjury.dataset.importers.entries import import_entries
from transjury.dataset.importers.outputs import import_outputs
from transjury.dataset.importers.qebench import import_qebench
from transjury.dataset.importers.scores import import_scores
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.importers.translated_folder import import_translated_folder
from transjury.dataset.importers.updates import import_updates
from transjury.dataset.importers.votes import named_voter, read_votes
from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury.store import Store
from transjury.voting.judgments import store_once
from transjury.voting.saved_ballots import describe, import_ballots, is_saved_ballot
from transjury_scoring.documents import format_of

_AFTER_DOCUMENTS = """
Next, compare two models on five of them:
  transjury compare claude:default openai:default n=5
Or add a translation that you have, which needs no key:
  transjury import outputs DIR --system NAME --cost DOLLARS"""


@click.group("import")
def command() -> None:
    """Bring in documents, entries, outputs and more. Importing again adds only what is new."""


@command.command()
@click.argument("folder", type=EXISTING_FOLDER, metavar="DIR")
@click.option(
    "--references", type=EXISTING_FOLDER, help="Their translations, under the same paths."
)
@click.option("--domain", help="For all of them.  [default: by the terms that each uses]")
@click.pass_obj
def documents(root: Path, folder: Path, references: Path | None, domain: str | None) -> None:
    """Add each file of a folder and its subfolders as a document. No translation is needed.

    Run it again after the files change.
    """
    summary = import_documents(Store(root), folder, references, domain=domain, progress=show_count)
    _report(summary)
    refresh_scores(Store(root), show_count)
    if not Store(root).systems.names():
        click.echo(_AFTER_DOCUMENTS)


@command.command()
@click.argument("old_source", type=EXISTING_PATH)
@click.argument("new_source", type=EXISTING_PATH)
@click.argument("old_translation", type=EXISTING_PATH)
@click.option("--references", type=EXISTING_PATH, help="The translation after the update.")
@click.option("--domain", help="For all of them.  [default: by the terms that each uses]")
@click.pass_obj
def updates(
    root: Path,
    old_source: Path,
    new_source: Path,
    old_translation: Path,
    references: Path | None,
    domain: str | None,
) -> None:
    """Add each section that changed between two versions of a source as an update.

    Give three folders, whose files are matched by path, or three files.
    """
    summary = import_updates(
        Store(root),
        old_source,
        new_source,
        old_translation,
        environment.now(),
        references=references,
        domain=domain,
        progress=show_count,
    )
    _report(summary)
    refresh_scores(Store(root), show_count)


@command.command()
@click.argument("path", type=EXISTING_FOLDER)
@click.pass_obj
def qebench(root: Path, path: Path) -> None:
    """Bring over a qebench checkout: config, entries, prompts, glossary and results."""
    from transjury.setup.refresh import write_forms

    store = Store(root)
    summary = import_qebench(store, path, environment.now())
    write_forms(store)
    _report_and_score(store, summary)


@command.command()
@click.argument("path", type=EXISTING_PATH, metavar="FILE_OR_DIR")
@click.option("--system", required=True, metavar="NAME", help="Such as deepl or qwen-3:default.")
@click.option("--shown-glossary", is_flag=True, help="The system was given the glossary.")
@click.option(
    "--source", type=EXISTING_FILE, help="The aligned lines or JSON catalogue that FILE translates."
)
@click.option(
    "--type",
    "entry_type",
    type=click.Choice(("document", "update"), case_sensitive=False),
    help="What a folder answers, if documents and updates both have its paths.",
)
@click.option(
    "--cost",
    type=float,
    metavar="DOLLARS",
    help="What the folder's translations cost in all. Without it, their price is unknown.",
)
@click.pass_obj
def outputs(
    root: Path,
    path: Path,
    system: str,
    shown_glossary: bool,
    source: Path | None,
    entry_type: str | None,
    cost: float | None,
) -> None:
    """Enter translations made elsewhere: a folder of documents, a table, a catalogue or lines.

    A folder's files are matched by path to the documents, or to the updates.

    In JSONL, CSV or TSV, each row has a translation, and the entry's id or source. Optional:
    input_tokens, output_tokens, cost (US dollars) and latency_ms.
    """
    store = Store(root)
    now = environment.now()
    if path.is_dir() and source:
        raise click.UsageError("--source goes with a file, and not with a folder.")
    if cost is not None and not 0 <= cost < math.inf:
        raise click.UsageError("--cost must be a number of dollars, such as 12.50.")
    if path.is_dir() or (format_of(path) and not source):
        summary = import_translated_folder(
            store,
            path,
            system,
            now,
            shown_glossary=shown_glossary,
            entry_type=entry_type,
            cost=cost,
        )
    elif cost is not None:
        raise click.UsageError("--cost goes with documents. In a table, add a column named cost.")
    else:
        summary = import_outputs(
            store,
            path,
            system,
            now,
            source=source,
            shown_glossary=shown_glossary,
            progress=show_count,
        )
    _report_and_score(store, summary)


@command.command()
@click.argument("file", type=EXISTING_FILE)
@click.argument("translation", type=EXISTING_FILE, required=False)
@click.option(
    "--type",
    "entry_type",
    type=click.Choice(ENTRY_TYPES, case_sensitive=False),
    help="For rows that give none.  [default: by the source's length and punctuation]",
)
@click.option("--domain", help="For rows that give none.")
@click.pass_obj
def entries(
    root: Path,
    file: Path,
    translation: Path | None,
    entry_type: EntryType | None,
    domain: str | None,
) -> None:
    """Add entries from a table, a catalogue or aligned lines: all of them, or none.

    Give one CSV, TSV, gettext or XLIFF file. Or give a JSON catalogue or a text file, and then
    its TRANSLATION.

    Columns: source and domain. Optional: reference, type, difficulty, alternatives, context,
    origin and id.
    """
    summary = import_entries(
        Store(root),
        translation or file,
        source=file if translation else None,
        entry_type=entry_type,
        domain=domain,
        progress=show_count,
    )
    _report(summary)


@command.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--voter", default="", metavar="NAME", help="For a ballot, or rows that name none.")
@click.pass_obj
def votes(root: Path, file: Path, voter: str) -> None:
    """Add a ballot saved from the voting page, or other votes from CSV, TSV or JSONL.

    Columns: entry, system_a, system_b, winner (a, b, tie or neither) and voter. Optional: note.
    """
    store = Store(root)
    if is_saved_ballot(file):
        _import_ballots(store, file, voter.strip())
        return
    now = environment.now()
    sheet = read_votes(Corpus(store), file, now, voter=voter, progress=show_count)
    stored = store_once(store, sheet.judgments)
    repeated = len(sheet.judgments) - len(stored)
    if repeated:
        sheet.notes.append(
            f"Rows left out because that person has voted on the pair: {repeated:,}. "
            "The first vote stays."
        )
    _report(ImportSummary({"votes": len(stored)}, sheet.notes))
    _show_comparison(store)


@command.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--judge", required=True, metavar="NAME", help="Such as comet.")
@click.pass_obj
def scores(root: Path, file: Path, judge: str) -> None:
    """Add the scores of an outside judge or metric, from CSV, TSV or JSONL.

    Columns: entry, system and score. Any scale will do, if higher is better.
    """
    corpus = Corpus(Store(root))
    _report(import_scores(corpus, file, judge, environment.now(), progress=show_count))


def _import_ballots(store: Store, file: Path, voter: str) -> None:
    if not voter:
        raise UserError(phrase("ballots.needs_voter"))
    receipt = import_ballots(Corpus(store), file, named_voter(voter), environment.now())
    _report(ImportSummary({"votes": receipt.votes}, describe(receipt)))
    _show_comparison(store)


def _show_comparison(store: Store) -> None:
    """After new votes, say how the comparison stands, if somebody has asked for one."""
    corpus = Corpus(store)
    if current_comparison(corpus):
        from transjury.cli.question import show_question  # slow to import

        show_question(corpus)


def _report_and_score(store: Store, summary: ImportSummary) -> None:
    _report(summary)
    if summary.added["outputs"]:
        click.echo("Scoring the new outputs…")
    refresh_scores(store, show_count)


def _report(summary: ImportSummary) -> None:
    for kind, count in summary.added.items():
        if count:
            click.echo(f"New {kind}: {count:,}")
    if not any(summary.added.values()):
        click.echo("Nothing new to import.")
    for note in summary.notes:
        click.echo(note)
