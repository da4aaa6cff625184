"""`import outputs DIR`: a folder of translated documents, matched to the entries by path."""

from datetime import datetime
from pathlib import Path

from transjury.dataset.files import Document
from transjury.dataset.importers.documents import documents_by_path, read_files, read_folder
from transjury.dataset.importers.outputs import imported_system, store_system
from transjury.dataset.importers.storing import add_outputs, share_cost
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.importers.updated_folder import cut_updates
from transjury.dataset.importers.updates import latest_updates
from transjury.records.entries import Entry
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.records.outputs import Output
from transjury.reports import plural
from transjury.store import Store
from transjury_scoring.text import composed, name_some


def import_translated_folder(
    store: Store,
    folder: Path,
    name: str,
    now: datetime,
    *,
    shown_glossary: bool = False,
    entry_type: str | None = None,
    cost: float | None = None,
) -> ImportSummary:
    """Store all the files of a folder, or one document, as one system's outputs: all or none.

    They translate the documents that have their paths. If none has, they carry out the updates.
    `cost` is what all of them cost, in dollars. It can also be given in a later import.
    """
    store.config()  # This raises the error for a folder that is not a benchmark.
    system = imported_system(name, now, shown_glossary=shown_glossary)
    entries = store.entries().values()
    documents = {} if entry_type == "update" else documents_by_path(entries)
    updates = {} if entry_type == "document" else latest_updates(entries)
    known_paths = documents.keys() | updates.keys()
    if not known_paths:
        kind = f"{entry_type or 'document'}s"
        raise UserError(f"There are no {kind} yet. Run 'transjury import {kind}' first.")
    files = _read(folder, known_paths)
    subfolder = _subfolder(folder if folder.is_dir() else folder.parent, set(files), known_paths)
    translations = {subfolder + path: document for path, document in files.items()}
    if known_paths.isdisjoint(translations):
        raise UserError(
            f"No file in {folder} has the path of a document: the folder holds "
            f"{next(iter(translations))}, and the benchmark {min(known_paths)}."
        )

    notes = [f"Matched to the paths under {subfolder}."] if subfolder else []
    texts: list[tuple[Entry, str]] = []
    if documents.keys().isdisjoint(translations):
        by_path = updates
        for path in sorted(updates.keys() & translations.keys()):
            texts += cut_updates(store, updates[path], translations[path])
    else:
        by_path = {path: [entry] for path, entry in documents.items()}
        for path in sorted(documents.keys() & translations.keys()):
            texts.append((documents[path], translations[path].text))
        if not updates.keys().isdisjoint(translations):
            notes.append("Updates have these paths too. For them, import again with --type update.")

    earlier = {}
    for output in store.outputs.under(system.id):
        earlier[output.entry, output.source_digest] = output.text
    outputs = _outputs(system.id, texts, earlier)
    store_system(store, system)
    added = add_outputs(store, system.id, outputs)
    if cost is not None:
        share_cost(store, system.id, [entry for entry, _ in texts], cost)
        notes.append(f"Stored their cost: ${cost:,.2f} for {plural(len(texts), 'translation')}.")
    notes += _unmatched_notes(system.name, set(translations), by_path, earlier)
    return ImportSummary({"outputs": added}, notes)


def _unmatched_notes(
    name: str, paths: set[str], by_path: dict[str, list[Entry]], earlier: dict[tuple[str, str], str]
) -> list[str]:
    """Name the files that have no document, and the documents that have no translation."""
    notes = []
    unmatched = sorted(paths - by_path.keys())
    if unmatched:
        notes.append(f"Left out, as no document has their path: {name_some(unmatched)}.")
    untranslated = []
    for path, (entry, *_) in sorted(by_path.items()):
        is_translated = path in paths or (entry.id, entry.source_digest) in earlier
        if not is_translated and not entry.deleted:
            untranslated.append(path)
    if untranslated:
        notes.append(f"Documents that {name} has not translated: {name_some(untranslated)}.")
    return notes


def _outputs(
    system_id: str, texts: list[tuple[Entry, str]], earlier: dict[tuple[str, str], str]
) -> list[Output]:
    """Return the texts as outputs, or raise an error if the system already has other ones."""
    outputs = []
    differing = []
    for entry, text in texts:
        if earlier.get((entry.id, entry.source_digest), text) != text:
            differing.append(entry.origin if entry.is_update else entry.path)
        outputs.append(
            Output(system=system_id, entry=entry.id, source_digest=entry.source_digest, text=text)
        )
    if differing:
        raise UserError(
            f"An earlier import has another translation of {name_some(differing)}. Votes belong "
            "to texts, so import a new version under a new name.",
            "Nothing was imported.",
        )

    return outputs


def _read(path: Path, known_paths: set[str]) -> dict[str, Document]:
    """Return a folder's documents. One file needs no fitting name if only one path is known."""
    longest = TYPE_RULES["document"].max_translation_length
    if path.is_dir():
        return read_folder(path, longest)
    name = min(known_paths) if len(known_paths) == 1 else path.name
    return read_files({name: path}, longest)


def _subfolder(folder: Path, paths: set[str], known_paths: set[str]) -> str:
    """Return the subfolder of the documents that a folder translates, or "" if it is their top.

    `zh/guide/index.md` translates `guide/index.md`, even if there is also an `index.md`.
    """
    best = ""
    most_matches = len(paths & known_paths)
    subfolder = ""
    for name in reversed(folder.resolve().parts[1:]):
        subfolder = f"{composed(name)}/{subfolder}"
        matches = sum(subfolder + path in known_paths for path in paths)
        if matches and matches >= most_matches:
            best = subfolder
            most_matches = matches
    return best
