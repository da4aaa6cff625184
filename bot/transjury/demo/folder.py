"""The benchmark that the demo plays on: our samples, or a copy of a real one."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from transjury.bundled import bundled
from transjury.demo.cast import Script
from transjury.git import git
from transjury.records.entries import Entry, duplicate_key
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.store.files import read_text, write_text
from transjury.store.starter import starting_config
from transjury.store.yaml_edit import set_key

_MARK = Path(".git") / "transjury-demo"
_OPEN_PAIRS = 4
_MADE_UP_PRICES = (5, 2, 0.5)


@contextmanager
def fresh(root: Path, copy_of: Path | None) -> Iterator[None]:
    """An empty folder. An earlier demo is removed, but only one that is exactly as it was left."""
    if copy_of and copy_of.resolve().is_relative_to(root.resolve()):
        raise UserError("--dir must be another folder than --from, which is only read.")
    is_demo = (root / _MARK).exists() and read_text(root / _MARK) == _state(root)
    if root.exists() and any(root.iterdir()) and not is_demo:
        raise UserError(f"{root} holds files that the demo did not make. Choose another --dir.")
    root.mkdir(parents=True, exist_ok=True)
    _empty(root)
    write_text(root / ".gitignore", "/site/\n")
    try:
        yield
    except BaseException:
        _empty(root)
        raise
    write_text(root / _MARK, _state(root))


def sample_benchmark(root: Path) -> Script:
    shipped, store = Store(bundled("data").parent), Store(root)
    samples = json.loads(read_text(bundled("templates") / "demo" / "translations.json"))["systems"]
    starter = shipped.entries()
    entries = [starter[name] for name in next(iter(samples.values()))]
    new_term = next(entry for entry in entries if entry.type == "term")
    store.add_seeded("starter", (entry for entry in entries if entry is not new_term))
    store.save_glossary(shipped.glossary())
    shutil.copytree(shipped.prompts_folder, store.prompts_folder)
    models = {f"sample-{name}": texts for name, texts in samples.items()}
    _configure(
        store,
        **starting_config().model_dump(mode="json", include={"language_pair", "domains"}),
        models={
            name: {"provider": "openai", "id": name, "price": {"input": price, "output": price}}
            for name, price in zip(models, _MADE_UP_PRICES, strict=True)
        },
    )
    by_source = {
        name: {starter[entry].source: text for entry, text in texts.items()}
        for name, texts in models.items()
    }
    return Script(new_term, f"/benchmark model={','.join(models)} prompt=action-basic", by_source)


def copy_benchmark(original: Path, root: Path) -> Script:
    source, store = Store(original), Store(root)
    source.config()
    for path in (source.prompts_folder, source.glossary_path.parent, source.results_folder):
        if path.exists():
            shutil.copytree(path, root / path.name, copy_function=shutil.copyfile)
    shutil.copyfile(source.config_path, store.config_path)
    # These speak of real issues and of paid work, which the rehearsal must not take up.
    for shelf in (store.pairs, store.requests, store.reports, store.batches, store.exercises):
        shutil.rmtree(shelf.folder, ignore_errors=True)
    _configure(store, schedule={}, glossary_path=None)
    floor = "glossary" if store.glossary().terms else "copy"
    return Script(_new_term(store), f"/benchmark model={floor}")


def _configure(store: Store, **settings: object) -> None:
    text = read_text(store.config_path) if store.config_path.exists() else "voting: {}\n"
    excluded = store.config().voting.excluded if store.config_path.exists() else ()
    voting = {"open_pairs": _OPEN_PAIRS, "excluded": list(excluded)}
    for key, value in {**settings, "voting": voting}.items():
        text = set_key(text, key, value)
    write_text(store.config_path, text)


def _new_term(store: Store) -> Entry:
    """A glossary term that is not an entry yet, or else a placeholder."""
    held = {duplicate_key(entry.source) for entry in store.entries().values()}
    unused = (t for t in store.glossary().terms if duplicate_key(t.source) not in held)
    source, reference = next(((t.source, t.target) for t in unused), ("transjury", "transjury"))
    domain = store.config().domains[0]
    return Entry(id="new", type="term", source=source, reference=reference, domain=domain)


def _empty(root: Path) -> None:
    for path in root.iterdir():
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _state(root: Path) -> str:
    return git(root, "status", "--porcelain=2", "--branch", "--ignored")
