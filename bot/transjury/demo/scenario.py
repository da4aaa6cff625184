"""The benchmark that the demo uses: our samples, or a copy of a real benchmark."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from transjury.bundled import bundled
from transjury.records.entries import Entry, duplicate_key
from transjury.store import Store
from transjury.store.files import read_text, write_text
from transjury.store.starter import starting_config
from transjury.store.yaml_edit import set_key

_OPEN_PAIRS = 2
_MADE_UP_PRICES = (5, 2, 0.5)

# For each sample model, its translation of each source.
Translations = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Scenario:
    """`new_term` is what the contributor proposes, and `command` is what the maintainer types."""

    new_term: Entry
    command: str
    translations: Translations = field(default_factory=dict)


def sample_benchmark(root: Path) -> Scenario:
    """Write a benchmark of starter entries, with sample models that translate them."""
    starter = Store(bundled("data").parent)
    store = Store(root)
    starter_entries = starter.entries()
    samples_file = bundled("templates") / "demo" / "translations.json"
    samples = json.loads(read_text(samples_file))["systems"]

    entry_ids = next(iter(samples.values()))  # every model has the same entries
    entries = [starter_entries[entry_id] for entry_id in entry_ids]
    new_term = next(entry for entry in entries if entry.type == "term")
    entries.remove(new_term)  # it arrives through the form
    store.add_seeded("starter", entries)
    store.save_glossary(starter.glossary())
    shutil.copytree(starter.prompts_folder, store.prompts_folder)

    models = {}
    translations: Translations = {}
    for (name, texts), price in zip(samples.items(), _MADE_UP_PRICES, strict=True):
        alias = f"sample-{name}"
        prices = {"input": price, "output": price}
        models[alias] = {"provider": "openai", "id": alias, "price": prices}
        translations[alias] = {starter_entries[key].source: text for key, text in texts.items()}
    defaults = starting_config().model_dump(mode="json", include={"language_pair", "domains"})
    careful, literal, hasty = [f"{alias}:action-basic" for alias in models]
    _configure(store, **defaults, models=models, production=literal)
    command = f"/compare {careful} {hasty} judge=false"
    return Scenario(new_term, command, translations)


def copy_benchmark(original_root: Path, root: Path) -> Scenario:
    """Copy a real benchmark. The demo then runs a floor on it, which needs no model."""
    original = Store(original_root)
    store = Store(root)
    original.config()  # refuses a folder that is not a benchmark
    for folder in (original.prompts_folder, original.glossary_path.parent, original.results_folder):
        if folder.exists():
            shutil.copytree(folder, root / folder.name, copy_function=shutil.copyfile)
    shutil.copyfile(original.config_path, store.config_path)
    # These are about real issues and paid work, which the demo must not take up.
    live = (store.pairs, store.requests, store.reports, store.cancellations, store.batches)
    for records in (*live, store.exercises, store.comparisons, store.decisions):
        shutil.rmtree(records.folder, ignore_errors=True)
    _configure(store, schedule={}, glossary_path=None)
    floor = "glossary" if store.glossary().terms else "copy"
    return Scenario(_new_term(store), f"/benchmark model={floor}")


def _configure(store: Store, **settings: object) -> None:
    """Change these settings in `config.yaml`, and let the scripted people vote."""
    text = "voting: {}\n"
    excluded = []
    if store.config_path.exists():
        text = read_text(store.config_path)
        excluded = list(store.config().voting.excluded)
    settings["voting"] = {"open_pairs": _OPEN_PAIRS, "excluded": excluded}
    for key, value in settings.items():
        text = set_key(text, key, value)
    write_text(store.config_path, text)


def _new_term(store: Store) -> Entry:
    """Return a glossary term that is not an entry yet, or else a placeholder."""
    taken = {duplicate_key(entry.source) for entry in store.entries().values()}
    source = reference = "transjury"
    for term in store.glossary().terms:
        if duplicate_key(term.source) not in taken:
            source, reference = term.source, term.target
            break
    domain = store.config().domains[0]
    return Entry(id="new", type="term", source=source, reference=reference, domain=domain)
