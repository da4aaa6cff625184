"""Listing the files of a user's folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from transjury_scoring.text import composed

_SKIPPED_FOLDERS = ("_build", "node_modules")


def visible_files(folder: Path, besides: Path | None = None) -> Iterator[tuple[str, Path]]:
    """Yield each visible file with its path in the folder.

    The paths are composed, because macOS stores a letter and its accent as two characters.
    `besides` is the folder of the other language, which may be inside this one.
    """
    other_language = besides.resolve() if besides else None
    for parent, subfolders, file_names in os.walk(folder):
        for name in list(subfolders):
            is_skipped = name.startswith(".") or name in _SKIPPED_FOLDERS
            if is_skipped or Path(parent, name).resolve() == other_language:
                subfolders.remove(name)  # This keeps os.walk out of it.
        for name in file_names:
            path = Path(parent, name)
            if not name.startswith(".") and path.is_file():
                yield composed(path.relative_to(folder).as_posix()), path
