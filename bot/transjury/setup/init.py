"""`init` writes the files of a benchmark repository. It never overwrites a user's edit."""

from dataclasses import dataclass, field
from pathlib import Path

from transjury.records.config import Config, LanguagePair
from transjury.records.errors import UserError
from transjury.setup.blank_issues import CHOOSER, CHOOSER_TEXT, blank_issues_problem, chooser_file
from transjury.setup.generated import has_text, is_edited, render
from transjury.setup.origin import Origin
from transjury.setup.pinning import SOURCE, find_origin
from transjury.setup.refresh import write_forms
from transjury.setup.starter_suite import copy_starter_suite
from transjury.setup.workflows import SPLIT_FROM_SYNC, has_old_sync, workflow_files
from transjury.store import Store
from transjury.store.files import read_text, write_text
from transjury.store.starter import empty_config, starter_store, starting_config
from transjury_scoring.languages import language

_GIT_IGNORES = (".env", "/evals/results/", "/glossary-review.*", "/results/.journal/", "/site/")


@dataclass
class InitResult:
    """What `init` did.

    `kept` lists the workflows that it left alone because the user had edited them. `origin` is the
    revision that it pinned, or None if one was pinned already.
    """

    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    starter_entries: int = 0
    origin: Origin | None = None
    problem: str | None = None  # in a file of the user's own

    def write(self, path: Path, text: str) -> None:
        """Write a file and note it, unless the file has this text already."""
        if not has_text(path, text):
            write_text(path, text)
            self.written.append(path)


def init(
    root: Path,
    *,
    empty: bool = False,
    pair: LanguagePair | None = None,
    install_from: str | None = None,
    upgrade: bool = False,
) -> InitResult:
    """Write the files that are missing. `upgrade` also renews the workflows that nobody edited."""
    store = Store(root)
    result = InitResult()
    if upgrade or install_from or not (root / SOURCE).exists():
        result.origin = find_origin(install_from)
    if not store.config_path.exists():
        _start_benchmark(store, result, pair, empty=empty)
    config = store.config()
    if pair and pair != config.language_pair:
        raise UserError(f"{store.config_path} has another language_pair; change it there.")
    _write_workflows(root, config, result, upgrade=upgrade)
    if result.origin and result.origin.url:
        result.write(root / SOURCE, f"git+{result.origin.url}@{result.origin.commit}\n")
    _write_readme(root, config.language_pair, result)
    _extend_gitignore(root / ".gitignore", result)
    result.written += write_forms(store)
    if chooser_file(root) is None:
        result.write(root / CHOOSER, CHOOSER_TEXT)
    result.problem = blank_issues_problem(root)
    return result


def _start_benchmark(
    store: Store, result: InitResult, pair: LanguagePair | None, *, empty: bool
) -> None:
    """Write the prompts, the starter data and `config.yaml`.

    This happens only once, so a prompt or an entry that the user deletes stays deleted.
    """
    defaults = empty_config() if empty else starting_config()
    starter = starter_store()
    config = defaults
    if pair and pair != defaults.language_pair:
        # The starter's domains go with its entries, and say nothing of another benchmark's subject.
        config = Config(language_pair=pair)
    missing_prompts = set(starter.prompt_names()) - set(store.prompt_names())
    for name in sorted(missing_prompts):
        result.write(store.prompts_folder / f"{name}.txt", starter.prompt(name))
    if not empty and not store.suite_folder.exists():
        copy_starter_suite(starter.suite_folder, store.suite_folder, config.language_pair)
        result.written.append(store.suite_folder)
    if not empty and config.language_pair == defaults.language_pair:
        _copy_starter_data(starter, store, config, result)
    else:
        config = config.model_copy(update={"glossary_path": None})
    result.write(store.config_path, render("config.yaml", config=config))


def _copy_starter_data(starter: Store, store: Store, config: Config, result: InitResult) -> None:
    """Copy the model-written entries and their glossary."""
    present = store.entries()
    entries = []
    for entry in starter.entries().values():
        if entry.model_written and entry.id not in present:
            entries.append(entry)
    store.language_of_entries.record(config.language_pair)
    store.add_seeded("starter", entries)
    result.starter_entries = len(entries)
    for path in (starter.root / str(config.glossary_path), starter.glossary_path):
        copy = store.root / path.relative_to(starter.root)
        if not copy.exists():
            result.write(copy, read_text(path))


def _write_workflows(root: Path, config: Config, result: InitResult, *, upgrade: bool) -> None:
    for name, text in workflow_files(config).items():
        path = root / name
        if name in SPLIT_FROM_SYNC and has_old_sync(root):
            continue  # the old sync.yml still does this job, and it must not be done twice
        if is_edited(path):
            result.kept.append(path)
        elif upgrade or not path.exists():
            result.write(path, text)


def _write_readme(root: Path, pair: LanguagePair, result: InitResult) -> None:
    if any(path.stem.upper() == "README" for path in root.iterdir()):
        return
    source = language(pair.source).name
    target = language(pair.target).name
    result.write(root / "README.md", render("README.md", source=source, target=target))


def _extend_gitignore(path: Path, result: InitResult) -> None:
    lines = read_text(path).splitlines() if path.exists() else []
    present = {line.strip().strip("/") for line in lines}
    missing = [pattern for pattern in _GIT_IGNORES if pattern.strip("/") not in present]
    if missing:
        result.write(path, "\n".join(lines + missing) + "\n")
