"""A pull request's prompts and glossary, read as data. Nothing else in it is looked at."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import ValidationError

from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.glossary import Glossary
from transjury.store import Store
from transjury.store.field_errors import describe
from transjury.store.glossary_source import parse_glossary

_LAYOUT = Store(Path())
_SNAPSHOT = _LAYOUT.glossary_path.as_posix()


@dataclass(frozen=True)
class Changes:
    """The text of each prompt that a pull request changes, by name, and its glossary if new."""

    prompts: Mapping[str, str]
    glossary: Glossary | None

    def __bool__(self) -> bool:
        return bool(self.prompts or self.glossary)


def is_trial_file(path: str, config: Config) -> bool:
    """Say whether `/benchmark` can try out a change to this file."""
    return _prompt_name(path) is not None or path in (_SNAPSHOT, _glossary_source(config))


def read_changes(files: Mapping[str, str], config: Config) -> Changes:
    """Read a pull request's files, given as their texts by path."""
    prompts = {}
    for path, text in files.items():
        name = _prompt_name(path)
        if name:
            prompts[name] = text
    return Changes(prompts, _read_glossary(files, config))


def _prompt_name(path: str) -> str | None:
    file = PurePosixPath(path)
    is_in_folder = file.parent.as_posix() == _LAYOUT.prompts_folder.as_posix()
    return file.stem if is_in_folder and file.suffix == ".txt" else None


def _glossary_source(config: Config) -> str:
    return posixpath.normpath(config.glossary_path or _SNAPSHOT)


def _read_glossary(files: Mapping[str, str], config: Config) -> Glossary | None:
    """Return the changed snapshot, or else the changed file that the snapshot is made from."""
    if _SNAPSHOT in files:
        try:
            return Glossary.model_validate_json(files[_SNAPSHOT].removeprefix("\ufeff"))
        except ValidationError as error:
            raise UserError(f"{_SNAPSHOT} in this pull request: {describe(error)[:500]}") from None
    source = _glossary_source(config)
    if source in files:
        return parse_glossary(files[source].removeprefix("\ufeff"), config.language_pair)
    return None
