"""Translations that a system made elsewhere."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from transjury.dataset.importers import Imported, chunks, ignored_columns, language_headings
from transjury.dataset.importers.numbers import as_amount, as_count
from transjury.dataset.importers.progress import Progress, silent
from transjury.dataset.importers.table import Row, Table
from transjury.records.base import digest
from transjury.records.config import Config
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.records.outputs import Output, System
from transjury.store import Store

_NAME = re.compile(r"(\w[\w.+/: -]{0,79}?)(?::([\w.+-]{1,40}))?")


def import_outputs(
    store: Store,
    path: Path,
    name: str,
    now: datetime,
    *,
    shown_glossary: bool = False,
    progress: Progress = silent,
) -> Imported:
    """All rows or none. `name` is `model:prompt`, or any name for a system with no prompt."""
    config, entries = store.config(), store.entries()
    system = _system(name, now, shown_glossary=shown_glossary)
    by_source: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries.values():
        by_source[duplicate_key(entry.source)].append(entry)
    known = {
        (output.entry, output.source_digest): (output, "an earlier import")
        for output in store.outputs.under(system.id)
    }

    new: list[Output] = []

    def convert(row: Row, line: int) -> None:
        matching = _entries(row, entries, by_source)
        for entry in matching:
            output = _output(row, entry, system)
            key = output.entry, output.source_digest
            first, where = known.setdefault(key, (output, f"line {line}"))
            if first is output:
                new.append(output)
            elif first.text != output.text and len(matching) > 1:
                ids = f"{matching[0].id} and {matching[1].id}"
                raise UserError(f"{ids} both have this source; give the id or the reference")
            elif first.text != output.text:
                raise UserError(
                    f"{where} has another translation of {output.entry}. Votes belong to texts, "
                    "so import a new version under a new name."
                )

    table = Table(path, _columns(config), [["id", "source"], ["translation"]])
    table.read(convert, progress)
    store.systems.add(system.id, [system])
    notes = ignored_columns(table)
    if lacking := sum((entry.id, entry.source_digest) not in known for entry in entries.values()):
        notes.append(f"Entries that {system.name} has not translated: {lacking:,}.")
    return Imported({"outputs": add_outputs(store, system.id, new)}, notes)


def add_outputs(store: Store, system: str, outputs: list[Output]) -> int:
    """Store those not yet held. A further answer to the same source becomes the next repeat."""
    held: Counter[tuple[str, str, str, str]] = Counter()
    repeats: dict[tuple[str, str], int] = {}
    for output in store.outputs.under(system):
        held[output.entry, output.source_digest, output.run, output.text] += 1
        asked = output.entry, output.source_digest
        repeats[asked] = max(repeats.get(asked, 0), output.repeat + 1)
    new = []
    for output in outputs:
        asked = output.entry, output.source_digest
        if held[key := (*asked, output.run, output.text)]:
            held[key] -= 1
            continue
        repeat = repeats.get(asked, 0)
        repeats[asked] = repeat + 1
        new.append(replace(output, repeat=repeat) if repeat else output)
    for chunk in chunks(new):
        name = digest(
            *(f"{output.entry} {output.source_digest} {output.repeat}" for output in chunk)
        )
        store.outputs.add(f"{system}/{name}", chunk)
    return len(new)


def _system(name: str, now: datetime, *, shown_glossary: bool) -> System:
    if not (parts := _NAME.fullmatch(name.strip())):
        raise UserError("--system takes a short name such as deepl or qwen-3:default.")
    model, prompt = parts[1], parts[2] or ""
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


def _columns(config: Config) -> dict[str, list[str]]:
    pair = config.language_pair
    target = ["target", *language_headings(pair.target, pair.source)]
    return {
        "id": ["id", "entry", "entry id"],
        "translation": ["translation", "translated text", "output", "hypothesis", "text", *target],
        "source": ["source", "source text", "text", *language_headings(pair.source, pair.target)],
        # Not imported, but beside a `translation` column a `target` one is no ambiguity.
        "reference": ["reference", *target],
        "input_tokens": ["input tokens"],
        "output_tokens": ["output tokens"],
        "cost": ["cost", "cost usd"],
        "latency_ms": ["latency ms"],
    }


def _entries(row: Row, entries: dict[str, Entry], by_source: dict[str, list[Entry]]) -> list[Entry]:
    """Find the entries that a row translates.

    The id decides, or else the source: another tool's ids are often just row numbers.
    """
    matching = by_source.get(duplicate_key(row["source"]), [])
    entry = entries.get(row["id"])
    if entry:
        if row["source"] and entry not in matching:
            raise UserError(f"its source is not the present text of {entry.id}")
        return [entry]
    if not row["source"] and not row["id"]:
        raise UserError("the source is empty, and no id says which entry this translates")
    if not matching:
        named = "this source" if row["source"] else f"the id {row['id'][:80]!r}"
        raise UserError(f"no entry has {named}")
    # Several entries may share a source. Take those that the row fits best.
    same_source = [entry for entry in matching if entry.source == row["source"]] or matching
    same_reference = [entry for entry in same_source if entry.reference == row["reference"]]
    return same_reference or same_source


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
