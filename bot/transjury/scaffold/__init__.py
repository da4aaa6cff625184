"""`init`: the files of a benchmark repository. No edit of the user's is ever overwritten."""

from pathlib import Path

from transjury.bundled import bundled
from transjury.domain.config import Config, LanguagePair
from transjury.scaffold.forms import stale_forms, write_forms
from transjury.scaffold.generated import render
from transjury.store import Store
from transjury.store.files import read_text, read_yaml, write_text

__all__ = ["init", "stale_forms", "starting_config", "write_forms"]


def starting_config() -> Config:
    """The settings of the starter entries, which are also the defaults of `init`."""
    return read_yaml(bundled("templates") / "scaffold" / "starter.yaml", Config)


def init(root: Path, *, empty: bool = False, pair: LanguagePair | None = None) -> None:
    store, start = Store(root), starting_config()
    if not store.config_path.exists():
        starter = not empty and pair in (None, start.language_pair)
        changes = {"language_pair": pair or start.language_pair}
        config = start.model_copy(update=changes | ({} if starter else {"glossary_path": None}))
        shipped = Store(bundled("data").parent)
        for name in shipped.prompt_names():
            if name not in store.prompt_names():
                write_text(store.prompts_folder / f"{name}.txt", shipped.prompt(name))
        if starter:
            store.add_seeded("starter", (e for e in shipped.entries().values() if e.model_written))
            for name in (str(start.glossary_path), "data/glossary.json"):
                if (shipped.root / name).exists():
                    write_text(root / name, read_text(shipped.root / name))
        write_text(store.config_path, render("config.yaml", config=config))
    write_forms(store)
