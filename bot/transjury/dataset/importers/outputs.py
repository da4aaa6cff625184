"""`import outputs`: translations that a system made elsewhere."""

import re
from datetime import datetime
from pathlib import Path

from transjury.analysis.progress import Progress, silent
from transjury.dataset.importers.columns import Columns, language_headings
from transjury.dataset.importers.numbers import as_amount, as_count
from transjury.dataset.importers.parallel import ParallelOutputs, is_parallel
from transjury.dataset.importers.sheet import Row, Sheet
from transjury.dataset.importers.storing import add_outputs
from transjury.dataset.importers.summary import ImportSummary
from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.records.outputs import Output, System
from transjury.store import Store

_SYSTEM_NAME = re.compile(r"(?P<model>\w[\w.+/: -]{0,79}?)(?::(?P<prompt>[\w.+-]{1,40}))?")


def import_outputs(
    store: Store,
    path: Path,
    name: str,
    now: datetime,
    *,
    source: Path | None = None,
    shown_glossary: bool = False,
    progress: Progress = silent,
) -> ImportSummary:
    """Store all the rows of a sheet as one system's outputs, or none of them.

    `name` is `model:prompt`, or any name for a system with no prompt. With `source`, `path`
    holds only the translations of that file.
    """
    config = store.config()
    system = imported_system(name, now, shown_glossary=shown_glossary)
    collector = _OutputCollector(store, system)
    columns = _columns(config.language_pair)
    sheet = Sheet(path, columns)
    if is_parallel(source, path):
        entries = collector.entries_by_source
        sheet = ParallelOutputs(source, path, columns, config.language_pair, entries)
    sheet.read(collector.add_row, progress)

    store_system(store, system)
    added = add_outputs(store, system.id, collector.new)
    notes = sheet.notes()
    untranslated = collector.count_untranslated()
    if untranslated:
        notes.append(f"Entries that {system.name} has not translated: {untranslated:,}.")
    return ImportSummary({"outputs": added}, notes)


class _OutputCollector:
    """Turns rows into outputs. `new` holds those that are not yet stored."""

    def __init__(self, store: Store, system: System) -> None:
        self.new: list[Output] = []
        self._system = system
        self._entries = store.entries()
        self.entries_by_source: dict[str, list[Entry]] = {}
        for entry in self._entries.values():
            self.entries_by_source.setdefault(duplicate_key(entry.source), []).append(entry)
        # For each entry id and source digest: the translation, and where it was seen.
        self._known: dict[tuple[str, str], tuple[str, str]] = {}
        for output in store.outputs.under(system.id):
            self._known[output.entry, output.source_digest] = (output.text, "an earlier import")

    def add_row(self, row: Row, line: int) -> None:
        entries = self._find_entries(row)
        for entry in entries:
            output = _output(row, entry, self._system)
            key = (output.entry, output.source_digest)
            if key not in self._known:
                self._known[key] = (output.text, f"line {line}")
                self.new.append(output)
                continue
            known_text, place = self._known[key]
            if known_text == output.text:
                continue
            if len(entries) > 1:
                ids = f"{entries[0].id} and {entries[1].id}"
                raise UserError(f"{ids} both have this source; give the id or the reference")
            raise UserError(
                f"{place} has another translation of {entry.id}. Votes belong to texts, "
                "so import a new version under a new name."
            )

    def count_untranslated(self) -> int:
        entries = [entry for entry in self._entries.values() if not entry.deleted]
        return sum((entry.id, entry.source_digest) not in self._known for entry in entries)

    def _find_entries(self, row: Row) -> list[Entry]:
        """Return the entries that a row translates.

        The id decides, or else the source: another tool's ids are often just row numbers.
        """
        matching = self.entries_by_source.get(duplicate_key(row["source"]), [])
        entry_with_id = self._entries.get(row["id"])
        if entry_with_id:
            if row["source"] and entry_with_id not in matching:
                raise UserError(f"its source is not the present text of {entry_with_id.id}")
            return [entry_with_id]
        if not row["source"] and not row["id"]:
            raise UserError("the source is empty, and no id says which entry this translates")
        if not matching:
            wanted = "this source" if row["source"] else f"the id {row['id'][:80]!r}"
            raise UserError(f"no entry has {wanted}")
        # Several entries may share a source. Take those that the row fits best.
        same_source = [entry for entry in matching if entry.source == row["source"]] or matching
        same_reference = [entry for entry in same_source if entry.reference == row["reference"]]
        return same_reference or same_source


def imported_system(name: str, now: datetime, *, shown_glossary: bool) -> System:
    """Return the system that a name given to `--system` stands for."""
    parts = _SYSTEM_NAME.fullmatch(name.strip())
    if parts is None:
        raise UserError("--system takes a short name such as deepl or qwen-3:default.")
    model = parts["model"]
    prompt = parts["prompt"] or ""
    if model.casefold() in ("reference", "human-reference"):
        raise UserError("The reference is not a competitor; choose another name for --system.")
    return System(
        id=digest("imported", model, prompt),
        model=model,
        prompt=prompt,
        kind="imported",
        shown_glossary=shown_glossary,
        created=now,
    )


def store_system(store: Store, system: System) -> None:
    """Store an imported system. A later import may add that it was shown the glossary."""
    is_new = store.systems.add(system.id, [system])
    if system.shown_glossary and not is_new:
        [stored] = store.systems.get(system.id)
        store.systems.replace(system.id, [stored.model_copy(update={"shown_glossary": True})])


def _columns(pair: LanguagePair) -> Columns:
    source = language_headings(pair.source, pair.target)
    target = ["target", *language_headings(pair.target, pair.source)]
    headings = {
        "id": ["id", "entry", "entry id"],
        "translation": ["translation", "translated text", "output", "hypothesis", "text", *target],
        "source": ["source", "source text", "text", *source],
        # Beside a `translation` column, a `target` column is the reference.
        "reference": ["reference", *target],
        "input_tokens": ["input tokens"],
        "output_tokens": ["output tokens"],
        "cost": ["cost", "cost usd"],
        "latency_ms": ["latency ms"],
    }
    return Columns(headings, required=[["id", "source"], ["translation"]])


def _output(row: Row, entry: Entry, system: System) -> Output:
    if not row["translation"]:
        raise UserError("the translation is empty")
    return Output(
        system=system.id,
        entry=entry.id,
        source_digest=entry.source_digest,
        text=row["translation"],
        input_tokens=as_count(row, "input_tokens"),
        output_tokens=as_count(row, "output_tokens"),
        cost=as_amount(row, "cost"),
        latency_ms=as_amount(row, "latency_ms"),
    )
