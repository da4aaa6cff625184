"""`init`: the files of a benchmark repository. No edit of the user's is ever overwritten."""

from dataclasses import dataclass, field
from pathlib import Path
from shutil import copytree, ignore_patterns

from transjury.bundled import bundled
from transjury.records.config import Config, LanguagePair
from transjury.records.errors import UserError
from transjury.setup.scaffold.forms import wanted_forms
from transjury.setup.scaffold.generated import holds, is_edited, render
from transjury.setup.scaffold.origin import Origin
from transjury.setup.scaffold.workflows import (
    SOURCE,
    SPLIT_FROM_SYNC,
    find_origin,
    predates_split,
    work_with_keys,
    workflow_files,
)
from transjury.store import Store
from transjury.store.files import read_text, read_yaml, write_text
from transjury_scoring.languages import language

_IGNORED = (".env", "/evals/results/", "/glossary-review.*", "/results/.journal/", "/site/")


@dataclass
class Scaffolded:
    """`kept` are files left as edited. `origin` is None if a revision was pinned before."""

    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    starter_entries: int = 0
    origin: Origin | None = None

    def write(self, path: Path, text: str) -> None:
        if not holds(path, text):
            write_text(path, text)
            self.written.append(path)


def starting_config() -> Config:
    """The settings of the starter entries, which are also the defaults of `init`."""
    return read_yaml(bundled("templates") / "scaffold" / "starter.yaml", Config)


def init(
    root: Path,
    *,
    empty: bool = False,
    pair: LanguagePair | None = None,
    install_from: str | None = None,
    upgrade: bool = False,
) -> Scaffolded:
    """Write what is missing. `upgrade` also moves unedited workflows to this revision."""
    store, done = Store(root), Scaffolded()
    if upgrade or install_from or not (root / SOURCE).exists():
        done.origin = find_origin(install_from)
    if not store.config_path.exists():
        _start(store, done, pair, empty=empty)
    config = store.config()
    if pair and pair != config.language_pair:
        raise UserError(f"{store.config_path} has another language_pair; change it there.")
    for name, text in workflow_files(config).items():
        if name in SPLIT_FROM_SYNC and predates_split(root):
            continue  # the old sync.yml still does this, and it must not be done twice
        if not (path := root / name).exists() or (upgrade and not is_edited(path)):
            done.write(path, text)
        elif is_edited(path):
            done.kept.append(path)
    if done.origin and done.origin.url:
        done.write(root / SOURCE, f"git+{done.origin.url}@{done.origin.commit}\n")
    if not any(path.stem.upper() == "README" for path in root.iterdir()):
        names = {key: language(code).name for key, code in config.language_pair}
        done.write(root / "README.md", render("README.md", **names))
    _ignore(root / ".gitignore", done)
    done.written += write_forms(store)
    return done


def stale_forms(store: Store) -> list[Path]:
    """Forms, and the keys in `work.yml`, that do not match `config.yaml`."""
    return [
        path for path, text in _following_config(store) if path.exists() and not holds(path, text)
    ]


def write_forms(store: Store) -> list[Path]:
    """Bring them up to date, and return those that changed."""
    done = Scaffolded()
    for path, text in _following_config(store):
        done.write(path, text)
    return done.written


def _following_config(store: Store) -> list[tuple[Path, str]]:
    return list((wanted_forms(store) | work_with_keys(store)).items())


def _start(store: Store, done: Scaffolded, pair: LanguagePair | None, *, empty: bool) -> None:
    """Happens once, so a prompt or starter entry that the user deletes stays deleted."""
    start, shipped = starting_config(), Store(bundled("data").parent)
    config = start.model_copy(update={"language_pair": pair or start.language_pair})
    for name in sorted(set(shipped.prompt_names()) - set(store.prompt_names())):
        done.write(store.prompts_folder / f"{name}.txt", shipped.prompt(name))
    if not empty and not store.suite_folder.exists():
        copytree(shipped.suite_folder, store.suite_folder, ignore=ignore_patterns("results"))
        done.written.append(store.suite_folder)
    if empty or config.language_pair != start.language_pair:
        config = config.model_copy(update={"glossary_path": None})
    else:
        held = store.entries()
        entries = [e for e in shipped.entries().values() if e.model_written and e.id not in held]
        store.language_of_entries.record(config.language_pair)
        store.add_seeded("starter", entries)
        done.starter_entries = len(entries)
        for path in (shipped.root / str(start.glossary_path), shipped.glossary_path):
            if not (copy := store.root / path.relative_to(shipped.root)).exists():
                done.write(copy, read_text(path))
    done.write(store.config_path, render("config.yaml", config=config))


def _ignore(path: Path, done: Scaffolded) -> None:
    lines = read_text(path).splitlines() if path.exists() else []
    present = {line.strip().strip("/") for line in lines}
    if missing := [pattern for pattern in _IGNORED if pattern.strip("/") not in present]:
        done.write(path, "\n".join([*lines, *missing, ""]))
