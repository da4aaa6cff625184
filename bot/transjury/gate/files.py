"""Which files to check. A translation that cannot be read is refused, and never passed."""

import filecmp
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from transjury.records.errors import UserError
from transjury.store.folders import visible_files
from transjury_scoring.documents import CATALOGUE_FORMATS, FORMATS, catalogue_format_of, format_of

_PLAIN_TEXT = ("", ".txt")  # read as Markdown
# Formats that hold text for readers, and that no row of the table of formats reads.
_OTHER_TEXTS = {
    *(".adoc", ".asciidoc", ".dita", ".ipynb", ".rmd", ".rst", ".tex"),
    *(".doc", ".docx", ".epub", ".idml", ".odt", ".pptx", ".rtf", ".ass", ".srt", ".vtt"),
    *(".ftl", ".properties", ".resw", ".resx", ".strings", ".stringsdict", ".xcstrings"),
    *(".mqxliff", ".sdlxliff", ".tmx"),
}
# Formats that hold a translation in one project, and settings or data in another.
_TEXTS_OR_DATA = {
    *(".json", ".json5", ".jsonc", ".txt", ".yaml", ".yml", ".toml", ".ini", ".csv", ".tsv"),
    *(".htm", ".html", ".xml", ".ts", ".php", ".xlsx"),
}
_TOOL_FILES = (
    *("package*.json", "tsconfig*.json", "composer.json", "*baseline*.json", "*glossary*.json"),
    *("config.*", "environment*.y*ml", "mkdocs*.y*ml", "myst.yml", "crowdin.y*ml"),
    *("requirements*.txt", "robots.txt", "license*", "pyproject.toml", "netlify.toml"),
)


@dataclass(frozen=True)
class FileToCheck:
    name: str  # in a baseline: its path within the folder that was given
    source: Path | None  # None for a file that holds both languages
    translation: Path


@dataclass
class Selection:
    """The files to check, and the others."""

    files: list[FileToCheck] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # a sentence for each file
    left_out: list[str] = field(default_factory=list)  # the names of settings and data files


def select_files(first: Path, second: Path | None, excluded: tuple[str, ...] = ()) -> Selection:
    """Return what to check in one or two files or folders. `excluded` are patterns of names."""
    if second and first.is_dir() != second.is_dir():
        raise UserError("Give two files or two folders, not one of each.")
    if not first.is_dir():
        return Selection([_two_files(first, second) if second else _one_file(first)])
    selection = _two_folders(first, second, excluded) if second else _one_folder(first, excluded)
    if selection.files or selection.refused:
        return selection
    if second:
        raise UserError(f"{first} has no MyST files or catalogues. {_readable_formats()}")
    raise UserError(f"{first} has no gettext or XLIFF files. Give SOURCE and TRANSLATION.")


def _one_file(path: Path) -> FileToCheck:
    if _is_bilingual(path):
        return FileToCheck(path.name, None, path)
    if not _is_readable(path):
        raise UserError(_unreadable(path), _readable_formats())
    raise UserError(f"{path} holds one language. Give SOURCE and TRANSLATION.")


def _two_files(source: Path, translation: Path) -> FileToCheck:
    for path in (source, translation):
        if not _is_readable(path):
            raise UserError(_unreadable(path), _readable_formats())
    if catalogue_format_of(source) is not catalogue_format_of(translation):
        raise UserError(f"{source} and {translation} are not in the same format.")
    if _is_bilingual(source) and source.samefile(translation):
        return _one_file(translation)
    return FileToCheck(_shared_end(source, translation), source, translation)


def _shared_end(source: Path, translation: Path) -> str:
    """Return "guide/a.md" for "en/guide/a.md" and "fr/guide/a.md"."""
    name = [translation.name]
    folders = zip(source.parent.parts[::-1], translation.parent.parts[::-1], strict=False)
    for source_folder, folder in folders:
        if source_folder != folder or source.parent == translation.parent:
            break
        name.insert(0, folder)
    return "/".join(name)


def _one_folder(folder: Path, excluded: tuple[str, ...]) -> Selection:
    selection = Selection()
    for name, path in _listing(folder, None, excluded).items():
        suffix = path.suffix.lower()
        if suffix == ".pot":
            continue  # a template has no translations
        if _is_bilingual(path):
            selection.files.append(FileToCheck(name, None, path))
        elif suffix in _OTHER_TEXTS and not format_of(path):
            selection.refused.append(_unreadable(path))
        elif suffix in _TEXTS_OR_DATA or format_of(path) or catalogue_format_of(path):
            selection.left_out.append(name)
    return selection


def _two_folders(source_dir: Path, target_dir: Path, excluded: tuple[str, ...]) -> Selection:
    sources = _listing(source_dir, target_dir, excluded)
    translations = _listing(target_dir, source_dir, excluded)
    has_documents = any(format_of(name) for name in sources)
    selection = Selection()
    for source_name, source in sources.items():
        name = source_name.removesuffix("t") if source.suffix == ".pot" else source_name
        translation = translations.pop(name, target_dir / name)
        suffix = source.suffix.lower()
        if suffix in _TEXTS_OR_DATA:
            # Beside documents, such a file counts only if somebody has changed its copy.
            is_wanted = not has_documents and suffix != ".txt"
            if _is_tool_file(name) or not (is_wanted or _is_changed(source, translation)):
                selection.left_out.append(name)
                continue
        if suffix and _is_readable(source):
            selection.files.append(FileToCheck(name, source, translation))
        elif suffix in _OTHER_TEXTS or suffix in _TEXTS_OR_DATA:
            selection.refused.append(_unreadable(translation if translation.exists() else source))
    for name, path in translations.items():
        if _is_bilingual(path) and path.suffix != ".pot":
            selection.files.append(FileToCheck(name, None, path))
    return selection


def _listing(folder: Path, besides: Path | None, excluded: tuple[str, ...]) -> dict[str, Path]:
    files = sorted(visible_files(folder, besides))
    return {name: path for name, path in files if not _is_excluded(name, excluded)}


def _is_excluded(name: str, patterns: tuple[str, ...]) -> bool:
    """Say whether a pattern fits a file's path, its name, or a folder that it is in."""
    path = PurePosixPath(name)
    names = [name, *path.parts, *map(str, path.parents[:-1])]
    for pattern in patterns:
        plain = PurePosixPath(pattern.replace("\\", "/")).as_posix()
        if any(fnmatchcase(one, plain) for one in names):
            return True
    return False


def _is_tool_file(name: str) -> bool:
    """Say whether a file belongs to the program that builds a site, as `_toc.yml` does."""
    path = PurePosixPath(name.lower())
    if any(part.startswith("_") and part != "_locales" for part in path.parts):
        return True
    return any(fnmatchcase(path.name, pattern) for pattern in _TOOL_FILES)


def _is_changed(source: Path, translation: Path) -> bool:
    return translation.is_file() and not filecmp.cmp(source, translation, shallow=False)


def _is_readable(path: Path) -> bool:
    return bool(format_of(path) or catalogue_format_of(path) or path.suffix.lower() in _PLAIN_TEXT)


def _is_bilingual(path: Path) -> bool:
    row = catalogue_format_of(path)
    return row is not None and row.is_bilingual


def _unreadable(path: Path) -> str:
    return f"{path}: transjury cannot read {path.suffix.lower()} files."


def _readable_formats() -> str:
    formats = [(row.name, row.suffixes) for row in FORMATS]
    formats += [(row.name, row.suffixes) for row in CATALOGUE_FORMATS]
    names = [f"{name} ({', '.join(suffixes)})" for name, suffixes in formats]
    return f"It reads {', '.join(names)}."
