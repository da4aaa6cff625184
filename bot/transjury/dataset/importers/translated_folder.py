"""`import outputs DIR`: a folder of translated documents, matched to the entries by path."""

from datetime import datetime
from pathlib import Path

from transjury.dataset.importers.documents import read_folder
from transjury.dataset.importers.outputs import imported_system
from transjury.dataset.importers.storing import add_outputs
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.wording import name_some
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.records.outputs import Output
from transjury.store import Store


def import_translated_folder(
    store: Store, folder: Path, name: str, now: datetime, *, shown_glossary: bool = False
) -> ImportSummary:
    """Store all the files of a folder as one system's outputs, or none of them."""
    store.config()  # This raises the error for a folder that is not a benchmark.
    system = imported_system(name, now, shown_glossary=shown_glossary)
    by_path = {entry.path: entry for entry in store.entries().values() if entry.path}
    if not by_path:
        raise UserError("There are no documents yet. Run 'transjury import documents DIR' first.")
    translations = read_folder(folder, TYPE_RULES["document"].max_translation_length)
    matched = [path for path in translations if path in by_path]
    if not matched:
        raise UserError(
            f"No file in {folder} has the path of a document: the folder holds "
            f"{next(iter(translations))}, and the benchmark {min(by_path)}."
        )

    earlier = {}
    for output in store.outputs.under(system.id):
        earlier[output.entry, output.source_digest] = output.text
    outputs = []
    differing = []
    for path in matched:
        entry = by_path[path]
        text = translations[path].text
        if earlier.get((entry.id, entry.source_digest), text) != text:
            differing.append(path)
        outputs.append(
            Output(system=system.id, entry=entry.id, source_digest=entry.source_digest, text=text)
        )
    if differing:
        raise UserError(
            f"An earlier import has another translation of {name_some(differing)}. Votes belong "
            "to texts, so import a new version under a new name.",
            "Nothing was imported.",
        )

    store.systems.add(system.id, [system])
    added = add_outputs(store, system.id, outputs)
    notes = []
    unmatched = sorted(translations.keys() - by_path.keys())
    if unmatched:
        notes.append(f"Left out, as no document has their path: {name_some(unmatched)}.")
    untranslated = []
    for path, entry in sorted(by_path.items()):
        if path not in translations and (entry.id, entry.source_digest) not in earlier:
            untranslated.append(path)
    if untranslated:
        notes.append(f"Documents that {system.name} has not translated: {name_some(untranslated)}.")
    return ImportSummary({"outputs": added}, notes)
