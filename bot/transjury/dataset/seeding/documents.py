"""The MyST files of a folder, and which of two folders' files belong together."""

import os
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from transjury.records.errors import UserError
from transjury.store.files import read_text
from transjury_scoring import documents

MAX_FILE_BYTES = 5_000_000
_NOT_SOURCES = ("_build", "node_modules")


@dataclass(frozen=True)
class Document:
    name: str
    text: str

    @cached_property
    def blocks(self) -> list[documents.Block]:
        return documents.parse(self.text, documents.format_of(self.name) or documents.MYST)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def following(self) -> dict[documents.Block, documents.Block]:
        return dict(pairwise(self.blocks))

    def cut(self, blocks: list[documents.Block]) -> str:
        """The lines from the first of these blocks to the last, as they were written."""
        last = max(block.last_line for block in blocks)
        return "\n".join(self.lines[blocks[0].line - 1 : last]).strip()


def find_documents(folder: Path, besides: Path | None = None) -> dict[str, Path]:
    """By path within the folder, in the same order on every system.

    `besides` is the folder of the other language, which may be inside this one.
    """
    found, other = {}, besides and besides.resolve()
    for place, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_SOURCES)
            and Path(place, name).resolve() != other
        ]
        for path in (Path(place, name) for name in files if not name.startswith(".")):
            if documents.format_of(path) and path.is_file():
                found[path.relative_to(folder).as_posix()] = path
    if not found:
        kinds = [f"{row.name} files ({', '.join(row.suffixes)})" for row in documents.FORMATS]
        raise UserError(f"{folder} has no {' or '.join(kinds)}.")
    return dict(sorted(found.items()))


def read_document(name: str, path: Path) -> Document:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes; split or move it.")
    return Document(name, read_text(path))


def pair_files(sources: Path, targets: Path) -> tuple[dict[str, tuple[Path, Path]], list[str]]:
    """The files that have the same path in both folders, and the names of the others."""
    if sources.resolve() == targets.resolve():
        raise UserError("The lectures and their translations must be in two different folders.")
    ours, theirs = find_documents(sources, targets), find_documents(targets, sources)
    pairs = {name: (path, theirs[name]) for name, path in ours.items() if name in theirs}
    if not pairs:
        raise UserError(
            f"No file has the same path in {sources} and {targets}: the first holds "
            f"{next(iter(ours))}, the second {next(iter(theirs))}."
        )
    return pairs, sorted(ours.keys() ^ theirs.keys())
