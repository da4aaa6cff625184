"""Which entries a prompt fits. One that shows the old texts fits only updates."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from transjury.llm.prompts import Prompt
from transjury.records.entries import Entry
from transjury.records.entry_filter import EntryFilter
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury_providers import Model

_UPDATES = ("update",)


def fit_to_prompts(
    entry_filter: EntryFilter, prompts: Iterable[Prompt], entries: Iterable[Entry]
) -> EntryFilter:
    """Return the filter, narrowed to updates if one of the prompts needs their old texts."""
    names = [prompt.name for prompt in prompts if prompt.needs_update]
    if not names:
        return entry_filter
    if entry_filter.types and set(entry_filter.types) != set(_UPDATES):
        raise UserError(phrase("run.only_for_updates", prompt=names[0]))
    if not any(entry.is_update for entry in entries):
        raise UserError(phrase("run.no_updates", prompt=names[0]))
    return replace(entry_filter, types=_UPDATES)


def notes_on_fit(grid: Iterable[tuple[Model, Prompt]], entries: Sequence[Entry]) -> list[str]:
    """Name the systems that are run on updates, but are not shown the old translations."""
    if not any(entry.is_update for entry in entries):
        return []
    names = []
    for model, prompt in grid:
        if not model.program and "old_translation" not in prompt.placeholders:
            names.append(f"Prompt '{prompt.name}'" if prompt.name else model.id)
    return [phrase("run.translates_afresh", name=name) for name in dict.fromkeys(names)]
