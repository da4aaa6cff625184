"""Storing what a qebench checkout holds. What is already in the benchmark is never replaced."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from transjury.dataset.importers.qebench.checkout import Checkout
from transjury.dataset.importers.qebench.settings import (
    import_glossary,
    import_prompts,
    merged_config,
    save_config,
)
from transjury.dataset.importers.storing import add_entries, add_outputs, chunks
from transjury.dataset.importers.summary import ImportSummary
from transjury.records.base import digest
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.record_folder import RecordFolder
from transjury_scoring.text import name_some

T = TypeVar("T")


def import_qebench(store: Store, path: Path, now: datetime) -> ImportSummary:
    """Import a checkout. It may add domains, so the caller should then write the forms again."""
    _check_is_checkout(path, store)
    store.config()  # This refuses a folder that is not a benchmark.
    stored_entries = store.entries()
    checkout = Checkout(path, now)

    save_config(store, merged_config(store, checkout, stored_entries))
    prompts_written, prompts_kept = import_prompts(store, checkout)
    new_entries = [entry for entry in checkout.entries.values() if entry.id not in stored_entries]
    add_entries(store, "qebench", new_entries)
    added = {"entries": len(new_entries), "prompts": prompts_written}
    added |= _add_results(store, checkout)

    notes = import_glossary(store, checkout)
    notes += _entry_notes(checkout, stored_entries)
    stale = _count_stale_outputs(checkout, stored_entries)
    if stale:
        notes.append(
            f"Outputs whose source has since changed or gone: {stale:,}. They are kept, "
            "but not scored or shown to voters."
        )
    if prompts_kept:
        notes.append(f"Kept your prompts, which differ from qebench's: {name_some(prompts_kept)}.")
    return ImportSummary(added, notes)


def _check_is_checkout(path: Path, store: Store) -> None:
    if path.resolve() == store.root.resolve():
        raise UserError(
            "A qebench checkout cannot be converted in place. Run 'transjury init DIR --empty', "
            "then 'transjury --root DIR import qebench PATH'."
        )
    if not (path / "config.yaml").is_file() or not (path / "data").is_dir():
        raise UserError(f"{path} is not a qebench checkout: it needs config.yaml and data/.")


def _add_results(store: Store, checkout: Checkout) -> dict[str, int]:
    """Store the checkout's results, and count the new ones of each kind."""
    for run in checkout.runs:
        store.runs.add(run.id, [run])
    added = {"systems": 0, "outputs": 0}
    for system in checkout.systems.values():
        if store.systems.add(system.id, [system]):
            added["systems"] += 1
    for system_id, outputs in checkout.outputs.items():
        added["outputs"] += add_outputs(store, system_id, outputs)
    added["judgments"] = _add_new(store.judgments, checkout.judgments, lambda vote: vote.pair)
    added["translations"] = _add_new(store.translations, checkout.translations, lambda one: one.id)
    added["reasons"] = _add_new(
        store.explanations, checkout.explanations, lambda reason: reason.translation
    )
    return added


def _add_new(folder: RecordFolder[T], records: list[T], key: Callable[[T], str]) -> int:
    """Store the records whose key is new to the folder, and return how many those were."""
    stored_keys = {key(record) for record in folder}
    new = [record for record in records if key(record) not in stored_keys]
    for chunk in chunks(new):
        keys = [key(record) for record in chunk]
        folder.add(f"qebench-{digest(*keys)}", chunk)
    return len(new)


def _entry_notes(checkout: Checkout, stored_entries: dict[str, Entry]) -> list[str]:
    """Name the entries that differ from stored ones, and those that repeat a stored source."""
    stored_sources = {duplicate_key(entry.source) for entry in stored_entries.values()}
    differing = []
    repeated = []
    for entry in checkout.entries.values():
        stored = stored_entries.get(entry.id)
        if stored is None:
            if duplicate_key(entry.source) in stored_sources:
                repeated.append(entry.id)
        elif (stored.source, stored.reference) != (entry.source, entry.reference):
            differing.append(entry.id)
    notes = []
    if differing:
        notes.append(f"Kept your entries, which differ from qebench's: {name_some(differing)}.")
    if repeated:
        ids = name_some(repeated)
        notes.append(f"Now here twice, under two ids: {ids}. 'transjury validate' lists both.")
    return notes


def _count_stale_outputs(checkout: Checkout, stored_entries: dict[str, Entry]) -> int:
    """Count the outputs that translate a source which no entry has any more."""
    entries = checkout.entries | stored_entries
    digests = {entry.id: entry.source_digest for entry in entries.values()}
    stale = 0
    for outputs in checkout.outputs.values():
        stale += sum(digests.get(output.entry) != output.source_digest for output in outputs)
    return stale
