"""qebench's config, prompts and glossary. They replace only what `init` wrote."""

from pathlib import Path

from pydantic import ValidationError

from transjury.bundled import bundled
from transjury.dataset.importers.qebench.records import Checkout
from transjury.records.config import Config, LanguagePair
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.setup.generated import has_text
from transjury.store import Store
from transjury.store.field_errors import describe
from transjury.store.files import read_text, write_text
from transjury.store.glossary_source import ensure_glossary, is_url, parse_glossary
from transjury.store.starter import starting_config
from transjury.store.yaml_edit import set_key

GLOSSARY_COPY = "data/glossary-qebench.json"
_GLOSSARY_CACHE = Path(".cache", "glossary.json")


def merged_config(store: Store, checkout: Checkout, held: dict[str, Entry]) -> Config:
    """After the first import, only the domains of new entries are added."""
    ours, theirs, start = store.config(), checkout.config, starting_config()
    pair_is_chosen = held or ours.language_pair != start.language_pair
    if pair_is_chosen and ours.language_pair != theirs.language_pair:
        raise UserError(
            f"{checkout.path} translates {_pair(theirs.language_pair)}, "
            f"but this benchmark {_pair(ours.language_pair)}. "
            "Import it into a new one: transjury init DIR --empty"
        )
    merged, domains = dict(ours), list(ours.domains)
    if held.keys().isdisjoint(checkout.entries):
        merged["language_pair"] = theirs.language_pair
        domains = [*(domains if held or ours.domains != start.domains else ()), *theirs.domains]
        if ours.targets == start.targets:
            merged["targets"] = theirs.targets
        if (origin := theirs.glossary_path) and not _has_own_glossary(store, ours.glossary_path):
            merged["glossary_path"] = origin if is_url(origin) else GLOSSARY_COPY
    domains += [entry.domain for entry in checkout.entries.values() if entry.id not in held]
    try:
        return Config(**merged | {"domains": tuple(dict.fromkeys(domains))})
    except ValidationError as error:
        raise UserError(f"{checkout.path}: {describe(error)}") from None


def save_config(store: Store, config: Config) -> None:
    old, new = store.config().model_dump(mode="json"), config.model_dump(mode="json")
    text = read_text(store.config_path)
    for key in (key for key in new if new[key] != old[key]):
        text = set_key(text, key, new[key])
    if new != old:
        write_text(store.config_path, text)


def bring_prompts(store: Store, checkout: Checkout) -> tuple[int, list[str]]:
    """How many were written, and the names of those kept because they were edited here."""
    shipped = Store(bundled("prompts").parent)
    written, kept = 0, []
    for name, text in checkout.prompts.items():
        ours = store.prompt(name) if name in store.prompt_names() else None
        if ours == text:
            continue
        if ours is None or (name in shipped.prompt_names() and ours == shipped.prompt(name)):
            write_text(store.prompts_folder / f"{name}.txt", text)
            written += 1
        else:
            kept.append(name)
    return written, kept


def bring_glossary(store: Store, checkout: Checkout) -> list[str]:
    """Snapshot the glossary, or say why not. The rest of the import does not depend on it."""
    config, theirs = store.config(), checkout.config.glossary_path
    if not theirs:
        return []
    if config.glossary_path not in (theirs, GLOSSARY_COPY):
        return [f"Kept your glossary_path; qebench's is {theirs}."]
    try:
        if not is_url(theirs) and not (store.root / GLOSSARY_COPY).exists():
            write_text(store.root / GLOSSARY_COPY, read_text(checkout.path / theirs))
        ensure_glossary(store)
    except UserError as error:
        return [_fall_back(store, checkout, theirs, error)]
    return []


def _fall_back(store: Store, checkout: Checkout, origin: str, error: UserError) -> str:
    cache = checkout.path / _GLOSSARY_CACHE
    if is_url(origin) and cache.exists():
        try:
            text = read_text(cache)
            store.save_glossary(parse_glossary(text, store.config().language_pair, origin))
        except UserError as damage:
            error = UserError(*error.problems, f"{cache} is unusable too: {damage.problems[0]}")
        else:
            return f"{error.problems[0]}. Took qebench's cached copy of the glossary instead."
    reasons = "; ".join(error.problems[:3])
    return f"The glossary was not imported: {reasons}. Import again once that is put right."


def _has_own_glossary(store: Store, origin: str | None) -> bool:
    if origin is None or origin != starting_config().glossary_path:
        return origin is not None
    return not has_text(store.root / origin, read_text(bundled("data").parent / origin))


def _pair(languages: LanguagePair) -> str:
    return f"{languages.source} to {languages.target}"
