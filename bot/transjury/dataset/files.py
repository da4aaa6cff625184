"""The documents in a folder, and which files of two folders belong together."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from transjury.records.errors import UserError
from transjury.store.files import read_text
from transjury.store.folders import visible_files
from transjury_scoring import documents
from transjury_scoring.documents import Block

MAX_FILE_BYTES = 5_000_000
SURROGATE = re.compile("[\ud800-\udfff]")
_OTHER_DOCUMENTS = (".txt", ".rst", ".ipynb", ".tex", ".adoc", ".html", ".docx")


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
    # Python reads the bytes of such a name as surrogates, which no file can store.
    if SURROGATE.search(name):
        shown = SURROGATE.sub("?", str(path))
        raise UserError(f"The name of {shown} is not UTF-8; rename it.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes; split or move it.")
    return Document(name, read_text(path))


def find_documents(folder: Path, besides: Path | None = None) -> dict[str, Path]:
    """Return a folder's documents by their paths within it, in the same order on every system.

    `besides` is the folder of the other language, which may be inside this one.
    """
    found = {
        name: path for name, path in visible_files(folder, besides) if documents.format_of(path)
    }
    if not found:
        kinds = [f"{row.name} files ({', '.join(row.suffixes)})" for row in documents.FORMATS]
        raise UserError(f"{folder} has no {' or '.join(kinds)}.")
    return dict(sorted(found.items()))


def find_documents_and_texts(folder: Path, besides: Path | None = None) -> dict[str, Path]:
    """Return a folder's documents, with the other files that can be read as Markdown.

    Plain text counts only where there is nothing else. Beside Markdown it is seldom for readers.
    """
    found = {}
    plain = {}
    for name, path in visible_files(folder, besides):
        if documents.format_of(path):
            found[name] = path
        elif path.suffix.lower() == ".txt":
            plain[name] = path
    if not found and not plain:
        raise UserError(f"{folder} has no Markdown, MyST or plain text files.")
    return dict(sorted((found or plain).items()))


def find_other_documents(folder: Path) -> list[str]:
    """Return the files that look like documents, but are in none of the known formats."""
    names = []
    for name, path in visible_files(folder):
        if path.suffix.lower() in _OTHER_DOCUMENTS and not documents.format_of(path):
            names.append(name)
    return names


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
