"""`import qebench`: a whole checkout. What is already here is never replaced."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from transjury.dataset.importers import Imported, add_entries, chunks, some
from transjury.dataset.importers.outputs import add_outputs
from transjury.dataset.importers.qebench.records import Checkout
from transjury.dataset.importers.qebench.settings import (
    bring_glossary,
    bring_prompts,
    merged_config,
    save_config,
)
from transjury.records.base import digest
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.setup.refresh import write_forms
from transjury.store import Store
from transjury.store.record_folder import RecordFolder

T = TypeVar("T")


def import_qebench(store: Store, path: Path, now: datetime) -> Imported:
    if path.resolve() == store.root.resolve():
        raise UserError(
            "A qebench checkout cannot be converted in place. Run 'transjury init DIR --empty', "
            "then 'transjury --root DIR import qebench PATH'."
        )
    if not ((path / "config.yaml").is_file() and (path / "data").is_dir()):
        raise UserError(f"{path} is not a qebench checkout: it needs config.yaml and data/.")
    store.config()
    held = store.entries()
    checkout = Checkout(path, now)
    save_config(store, merged_config(store, checkout, held))
    prompts, kept_prompts = bring_prompts(store, checkout)
    entries = [entry for entry in checkout.entries.values() if entry.id not in held]
    add_entries(store, "qebench", entries)
    for run in checkout.runs:
        store.runs.add(run.id, [run])
    added = {
        "entries": len(entries),
        "prompts": prompts,
        "systems": sum(store.systems.add(s.id, [s]) for s in checkout.systems.values()),
        "outputs": sum(add_outputs(store, *item) for item in checkout.outputs.items()),
        "judgments": _add_new(store.judgments, checkout.judgments, lambda vote: vote.pair),
        "translations": _add_new(store.translations, checkout.translations, lambda t: t.id),
        "reasons": _add_new(store.explanations, checkout.explanations, lambda e: e.translation),
    }
    notes = [*bring_glossary(store, checkout), *_entry_notes(checkout, held)]
    if kept_prompts:
        notes.append(f"Kept your prompts, which differ from qebench's: {some(kept_prompts)}.")
    write_forms(store)
    return Imported(added, notes)


def _add_new(folder: RecordFolder[T], records: list[T], key: Callable[[T], str]) -> int:
    held = set(map(key, folder))
    new = [record for record in records if key(record) not in held]
    for chunk in chunks(new):
        folder.add(f"qebench-{digest(*map(key, chunk))}", chunk)
    return len(new)


def _entry_notes(checkout: Checkout, held: dict[str, Entry]) -> list[str]:
    notes = []
    if differing := [
        theirs.id
        for theirs in checkout.entries.values()
        if (ours := held.get(theirs.id))
        and (ours.source, ours.reference) != (theirs.source, theirs.reference)
    ]:
        notes.append(f"Kept your entries, which differ from qebench's: {some(differing)}.")
    sources = {duplicate_key(entry.source) for entry in held.values()}
    if twins := [
        theirs.id
        for theirs in checkout.entries.values()
        if theirs.id not in held and duplicate_key(theirs.source) in sources
    ]:
        notes.append(
            f"Now here twice, under two ids: {some(twins)}. 'transjury validate' lists both."
        )
    digests = {entry.id: entry.source_digest for entry in (checkout.entries | held).values()}
    outputs = (output for outputs in checkout.outputs.values() for output in outputs)
    if stale := sum(digests.get(output.entry) != output.source_digest for output in outputs):
        notes.append(
            f"Outputs whose source has since changed or gone: {stale:,}. They are kept, "
            "but not scored or shown to voters."
        )
    return notes
