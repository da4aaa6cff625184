"""The published translations that `published.py` measures on, and their two halves."""

import json
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from published_faults import Passage

from transjury.store.catalogues import read_catalogue
from transjury_scoring.documents.catalogues import paired

HALVES = {"seen": (0,), "unseen": (1,), "both": (0, 1)}
DOCUMENT_SETS = [("fastapi", "de"), ("fastapi", "ja"), ("quantecon-programming", "fr")]
FIRST_LINE = 10  # of the first string in a written catalogue
LINES_PER_STRING = 4


class Strings(NamedTuple):
    """The translated strings of one published catalogue."""

    name: str
    language: str
    passages: list[Passage]
    lines: list[int]  # in the published file


def is_in(half: str, name: str) -> bool:
    """Say whether a document's file name, or a string's key, belongs to a half."""
    return sha256(name.encode()).digest()[0] % 2 in HALVES[half]


def documents(folder: Path, half: str) -> list[Path]:
    """Return the paths of the sources, from their folder."""
    paths = sorted(folder.rglob("*.md"))
    return [path.relative_to(folder) for path in paths if is_in(half, path.name)]


def catalogues(data: Path, half: str) -> Iterator[Strings]:
    """Yield the strings of each catalogue. There are few files, so their strings are halved."""
    english = read_catalogue(data / "excalidraw/en.json")
    for path in sorted([*data.glob("python-docs-fr/*.po"), *data.glob("excalidraw/*-*.json")]):
        is_gettext = path.suffix == ".po"
        language = "fr" if is_gettext else path.stem[:2]
        catalogue = read_catalogue(path)
        messages = catalogue.messages if is_gettext else paired(english, catalogue, language)
        strings = Strings(path.relative_to(data).as_posix(), language, [], [])
        for message in messages:
            if message.translation and is_in(half, message.source if is_gettext else message.key):
                strings.passages.append(Passage(message.source, message.translation, language))
                strings.lines.append(message.line)
        yield strings


def write_catalogue(passages: list[Passage], suffix: str, folder: Path) -> list[Path]:
    """Write strings in a format, four lines each, and return the files to give to `check`."""
    path = folder / f"translation{suffix}"
    if suffix == ".json":
        _write_json([passage.source for passage in passages], folder / "source.json")
        _write_json([passage.translation for passage in passages], path)
        return [folder / "source.json", path]
    if suffix == ".po":
        head = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"'
        _write(path, head, [_gettext_unit(*each) for each in enumerate(passages)], "")
    else:
        head = (
            '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
            '<file original="a" source-language="en" datatype="plaintext"><body>'
        )
        units = [_xliff_unit(*each) for each in enumerate(passages)]
        _write(path, head, units, "</body></file></xliff>")
    return [path]


def index_of_line(line: int) -> int:
    """Return which string of a written catalogue stands on a line."""
    return (line - FIRST_LINE) // LINES_PER_STRING


def _write(path: Path, head: str, units: list[str], tail: str) -> None:
    padding = "\n" * (FIRST_LINE - 1 - head.count("\n"))
    path.write_text(head + padding + "".join(units) + tail, encoding="utf-8")


def _write_json(texts: list[str], path: Path) -> None:
    units = [f'"k{index}": {_quoted(text)},\n\n\n\n' for index, text in enumerate(texts)]
    _write(path, "{", units, '"end": "1"}')


def _gettext_unit(index: int, passage: Passage) -> str:
    source = _quoted(passage.source)
    return f'msgctxt "{index}"\nmsgid {source}\nmsgstr {_quoted(passage.translation)}\n\n'


def _xliff_unit(index: int, passage: Passage) -> str:
    source = escape(passage.source, {"\n": "&#10;"})
    target = escape(passage.translation, {"\n": "&#10;"})
    return (
        f'<trans-unit id="{index}" xml:space="preserve">\n<source>{source}</source>\n'
        f"<target>{target}</target>\n</trans-unit>\n"
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
