"""The documents in a folder, and which files of two folders belong together."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from transjury.records.errors import UserError
from transjury.store.files import read_text
from transjury_scoring import documents
from transjury_scoring.documents import Block
from transjury_scoring.text import composed

MAX_FILE_BYTES = 5_000_000
_SKIPPED_FOLDERS = ("_build", "node_modules")
_OTHER_DOCUMENTS = (".txt", ".rst", ".mdx", ".qmd", ".ipynb", ".tex", ".adoc", ".html", ".docx")


@dataclass(frozen=True)
class Document:
    """The text of one file. `name` is its path within its folder."""

    name: str
    text: str

    @cached_property
    def blocks(self) -> list[Block]:
        return documents.parse(self.text, documents.format_of(self.name) or documents.MYST)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def next_block(self) -> dict[Block, Block]:
        """The block that comes after each block."""
        return dict(pairwise(self.blocks))

    def text_of(self, blocks: list[Block]) -> str:
        """Return the lines from the first of these blocks to the last, as they were written."""
        last_line = max(block.last_line for block in blocks)
        return "\n".join(self.lines[blocks[0].line - 1 : last_line]).strip()


def read_document(name: str, path: Path) -> Document:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes; split or move it.")
    return Document(name, read_text(path))


def find_documents(folder: Path, besides: Path | None = None) -> dict[str, Path]:
    """Return a folder's documents by their paths within it, in the same order on every system.

    `besides` is the folder of the other language, which may be inside this one.
    """
    found = {name: path for name, path in _walk(folder, besides) if documents.format_of(path)}
    if not found:
        kinds = [f"{row.name} files ({', '.join(row.suffixes)})" for row in documents.FORMATS]
        raise UserError(f"{folder} has no {' or '.join(kinds)}.")
    return dict(sorted(found.items()))


def find_unreadable(folder: Path) -> list[str]:
    """Return the files that look like documents, but are in a format that cannot be read."""
    names = []
    for name, path in _walk(folder, None):
        if path.suffix.lower() in _OTHER_DOCUMENTS and not documents.format_of(path):
            names.append(name)
    return names


def _walk(folder: Path, besides: Path | None) -> Iterator[tuple[str, Path]]:
    """Yield each visible file with its path in the folder. macOS spells accents apart in names."""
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


def pair_files(
    source_dir: Path, target_dir: Path
) -> tuple[dict[str, tuple[Path, Path]], list[str]]:
    """Return the files that have the same path in both folders, and the names of the others."""
    if source_dir.resolve() == target_dir.resolve():
        raise UserError("The lectures and their translations must be in two different folders.")
    sources = find_documents(source_dir, besides=target_dir)
    targets = find_documents(target_dir, besides=source_dir)
    pairs = {name: (path, targets[name]) for name, path in sources.items() if name in targets}
    if not pairs:
        raise UserError(
            f"No file has the same path in {source_dir} and {target_dir}: the first holds "
            f"{next(iter(sources))}, the second {next(iter(targets))}."
        )
    return pairs, sorted(sources.keys() ^ targets.keys())
