"""Reading a JSON file of one language's strings: flat, nested, i18next, WebExtension or ARB."""

import json
import re

from transjury_scoring.documents.catalogues.messages import (
    PLURAL_FORMS,
    Catalogue,
    CatalogueError,
    Message,
)

MAX_DEPTH = 50
_Path = tuple[str | int, ...]  # the keys and list positions that lead to a value
_TOKEN = re.compile(r'(?P<string>"(?>(?:[^"\\]++|\\.)*)")(?P<colon>\s*+:)?|[{}\[\],\n]')
_PLURAL_KEY = re.compile(rf"(?P<key>.+)[_.](?P<form>{'|'.join(PLURAL_FORMS)}|plural)")
_TEXT_FIELDS = ("message", "defaultMessage")
_NOTE_FIELDS = ("description", "placeholders")


def read(data: bytes) -> Catalogue:
    """Return the file's strings as translations. A key is the dotted path to its string."""
    texts = _texts(data)
    lines = _lines(data.decode("utf-8-sig"))
    paths = [path for path in texts if path in lines and not _is_metadata(path)]
    has_descriptions = _has_descriptions(paths)
    paths_by_name = {}
    for path in paths:
        if not has_descriptions:
            paths_by_name[".".join(map(str, path))] = path
        elif path[1] in _TEXT_FIELDS:
            paths_by_name[str(path[0])] = path
    messages = []
    for name, path in paths_by_name.items():
        key, form = _key_and_form(name, paths_by_name)
        owner = path[0] if has_descriptions else f"@{path[0]}"
        message = Message(
            key=key,
            form=form,
            translation=texts[path] or None,
            line=lines[path],
            source_line=lines[path],
            context=f"{name}\n{texts.get((owner, 'description'), '')}".strip(),
        )
        messages.append(message)
    return Catalogue(messages, target_language=texts.get(("@@locale",), ""))


def _texts(data: bytes) -> dict[_Path, str]:
    from translate.storage.base import ParseError
    from translate.storage.jsonl10n import JsonNestedFile

    file = JsonNestedFile()
    try:
        file.parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CatalogueError("not UTF-8; save the file as UTF-8", line) from None
    except RecursionError:
        raise CatalogueError(f"it is nested more than {MAX_DEPTH} levels deep") from None
    except ParseError as error:
        line = getattr(error.__cause__, "lineno", 1)
        raise CatalogueError(f"not valid JSON: {error.__cause__}", line) from None
    texts = {}
    for unit in file.units:
        path = tuple(part for _, part in unit.get_unitid().parts)
        # JSON can spell half of a character, which could then be neither printed nor stored.
        texts[path] = str(unit.target or "").encode(errors="replace").decode()
    return texts


def _lines(text: str) -> dict[_Path, int]:
    """Return the line of each string in valid JSON. The toolkit does not keep them."""
    lines = {}
    line = 1
    path: list[str | int] = []
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if token["colon"]:
            path[-1] = json.loads(token["string"])
        elif token["string"]:
            lines[tuple(path)] = line
        elif mark in "{[":
            path.append("" if mark == "{" else 0)
        elif mark in "}]":
            path.pop()
        elif mark == "," and isinstance(path[-1], int):
            path[-1] += 1
        if len(path) > MAX_DEPTH:
            raise CatalogueError(f"it is nested more than {MAX_DEPTH} levels deep", line)
        line += mark.count("\n")
    return lines


def _is_metadata(path: _Path) -> bool:
    first = str(path[0])
    return first.startswith("@") or first == "$schema"


def _has_descriptions(paths: list[_Path]) -> bool:
    """Say whether each key holds a message and notes on it, as in a browser extension."""
    if not all(len(path) > 1 and path[1] in _TEXT_FIELDS + _NOTE_FIELDS for path in paths):
        return False
    return {path[0] for path in paths} == {path[0] for path in paths if path[1] in _TEXT_FIELDS}


def _key_and_form(name: str, names: dict[str, _Path]) -> tuple[str, str]:
    """Split "file_one" into "file" and "one", if the names beside it show that it is a plural."""
    plural = _PLURAL_KEY.fullmatch(name)
    if plural is None:
        return name, ""
    key, form = plural["key"], plural["form"]
    stem = name.removesuffix(form)
    if form in PLURAL_FORMS:
        is_plural = f"{stem}other" in names or f"{stem}one" in names
    else:
        is_plural = key in names  # as older i18next writes it
    return (key, form) if is_plural else (name, "")
