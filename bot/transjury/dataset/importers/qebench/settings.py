"""qebench's config, prompts and glossary. They replace only what `init` wrote."""

from pathlib import Path

from pydantic import ValidationError

from transjury.dataset.importers.qebench.checkout import Checkout
from transjury.records.config import Config, LanguagePair
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.field_errors import describe
from transjury.store.files import read_text, write_text
from transjury.store.glossary_source import ensure_glossary, is_url, parse_glossary
from transjury.store.starter import empty_config, starter_store, starting_config
from transjury.store.yaml_edit import set_key

GLOSSARY_COPY = "data/glossary-qebench.json"
_GLOSSARY_CACHE = Path(".cache", "glossary.json")


def merged_config(store: Store, checkout: Checkout, stored_entries: dict[str, Entry]) -> Config:
    """Return the benchmark's settings, with the checkout's where the user has chosen none.

    After the first import, only the domains of new entries are added.
    """
    current = store.config()
    imported = checkout.config
    default = starting_config()
    pair_is_chosen = bool(stored_entries) or current.language_pair != default.language_pair
    if pair_is_chosen and current.language_pair != imported.language_pair:
        raise UserError(
            f"{checkout.path} translates {_describe_pair(imported.language_pair)}, "
            f"but this benchmark {_describe_pair(current.language_pair)}. "
            "Import it into a new one: transjury init DIR --empty"
        )

    settings = dict(current)
    domains = list(current.domains)
    is_first_import = stored_entries.keys().isdisjoint(checkout.entries)
    if is_first_import:
        settings["language_pair"] = imported.language_pair
        if not stored_entries and current.domains in (default.domains, empty_config().domains):
            domains.clear()
        domains += imported.domains
        if current.targets == default.targets:
            settings["targets"] = imported.targets
        origin = imported.glossary_path
        if origin and not _has_own_glossary(store, current.glossary_path):
            settings["glossary_path"] = origin if is_url(origin) else GLOSSARY_COPY
    for entry in checkout.entries.values():
        if entry.id not in stored_entries:
            domains.append(entry.domain)
    settings["domains"] = tuple(dict.fromkeys(domains))
    try:
        return Config(**settings)
    except ValidationError as error:
        raise UserError(f"{checkout.path}: {describe(error)}") from None


def save_config(store: Store, config: Config) -> None:
    """Write the changed keys to `config.yaml`, and leave the rest of it as typed."""
    old = store.config().model_dump(mode="json")
    new = config.model_dump(mode="json")
    if new == old:
        return
    text = read_text(store.config_path)
    for key, value in new.items():
        if value != old[key]:
            text = set_key(text, key, value)
    write_text(store.config_path, text)


def import_prompts(store: Store, checkout: Checkout) -> tuple[int, list[str]]:
    """Copy the prompts. Return how many were written, and the names of edited ones left alone."""
    shipped = starter_store()
    written = 0
    kept = []
    for name, text in checkout.prompts.items():
        current = _prompt_if_any(store, name)
        if current == text:
            continue
        if current is None or current == _prompt_if_any(shipped, name):
            write_text(store.prompts_folder / f"{name}.txt", text)
            written += 1
        else:
            kept.append(name)
    return written, kept


def import_glossary(store: Store, checkout: Checkout) -> list[str]:
    """Take a snapshot of the glossary, or return notes that say why not.

    A failure is only a note, because the rest of the import does not depend on the glossary.
    """
    origin = checkout.config.glossary_path
    if not origin:
        return []
    if store.config().glossary_path not in (origin, GLOSSARY_COPY):
        return [f"Kept your glossary_path; qebench's is {origin}."]
    copy = store.root / GLOSSARY_COPY
    try:
        if not is_url(origin) and not copy.exists():
            write_text(copy, read_text(checkout.path / origin))
        ensure_glossary(store)
    except UserError as error:
        return [_try_cached_glossary(store, checkout, origin, list(error.problems))]
    return []


def _try_cached_glossary(store: Store, checkout: Checkout, origin: str, problems: list[str]) -> str:
    """Use qebench's cached copy of a glossary that could not be fetched. Return a note."""
    cache = checkout.path / _GLOSSARY_CACHE
    if is_url(origin) and cache.exists():
        try:
            glossary = parse_glossary(read_text(cache), store.config().language_pair, origin)
            store.save_glossary(glossary)
        except UserError as error:
            problems = [*problems, f"{cache} is unusable too: {error.problems[0]}"]
        else:
            return f"{problems[0]}. Took qebench's cached copy of the glossary instead."
    reasons = "; ".join(problems[:3])
    return f"The glossary was not imported: {reasons}. Import again once that is put right."


def _has_own_glossary(store: Store, origin: str | None) -> bool:
    """Return whether `glossary_path` names anything other than the unedited starter glossary."""
    if origin is None:
        return False
    path = store.root / origin
    if origin != starting_config().glossary_path or not path.exists():
        return True
    return read_text(path) != read_text(starter_store().root / origin)


def _prompt_if_any(store: Store, name: str) -> str | None:
    return store.prompt(name) if name in store.prompt_names() else None


def _describe_pair(languages: LanguagePair) -> str:
    return f"{languages.source} to {languages.target}"
