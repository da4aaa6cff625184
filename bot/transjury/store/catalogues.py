"""Reading catalogue files, with errors that name the file and line."""

import re
from collections.abc import Callable
from pathlib import Path

from transjury.records.config import LanguagePair
from transjury.records.errors import DamagedFileError, UserError
from transjury_scoring.documents import catalogue_format_of
from transjury_scoring.documents.catalogues import Catalogue, CatalogueError, paired

MAX_CATALOGUE_BYTES = 20_000_000
# The end of a name such as "fr", "pt-BR", "messages.zh_Hans" or "app_de".
_LANGUAGE_IN_NAME = re.compile(
    r"(?:^|[._-])(?P<code>(?P<language>[a-z]{2,3})(?:[_-](?:[A-Z][a-z]{3}|[A-Za-z]{2}|\d{3}))*)$"
)


def read_catalogue(path: Path) -> Catalogue:
    """Return the messages of a gettext, XLIFF or JSON file."""
    catalogue_format = catalogue_format_of(path)
    if catalogue_format is None:
        raise UserError(f"{path} is not a gettext, XLIFF or JSON catalogue.")
    if path.stat().st_size > MAX_CATALOGUE_BYTES:
        raise UserError(f"{path} is larger than {MAX_CATALOGUE_BYTES:,} bytes; split it.")
    try:
        return catalogue_format.read(path.read_bytes())
    except CatalogueError as error:
        raise DamagedFileError(f"{path}:{error.line}: {error}") from None


def read_translated(
    source: Path | None, translation: Path, choose_languages: Callable[[str, str], LanguagePair]
) -> Catalogue:
    """Return the sources with their translations, from a bilingual file or from two files.

    The languages are those that the files declare or are named for, and may be empty.
    `choose_languages` turns those into the pair that is used.
    """
    translations = read_catalogue(translation)
    source_code = _declared(translations.source_language)
    target_code = _declared(translations.target_language) or _named(translation, source)
    if source is None:
        messages = [message for message in translations.messages if message.source.strip()]
        if not translations.messages and not translations.target_language:
            raise UserError(f"{translation} has no strings.")
        return Catalogue(messages, source_code, target_code)
    sources = read_catalogue(source)
    is_bilingual = any(message.source for message in sources.messages)
    if not is_bilingual:
        source_code = _declared(sources.target_language) or _named(source, translation)
    languages = choose_languages(source_code, target_code)
    if is_bilingual and _is_translated(sources, languages.source):
        raise UserError(f"{source} is a translation itself. Give it alone, or give its folder.")
    messages = paired(sources, translations, languages.target)
    if not messages:
        raise UserError(f"{source} has no strings.")
    return Catalogue(messages, source_code, target_code)


def _is_translated(catalogue: Catalogue, source_language: str) -> bool:
    """Say whether a bilingual file holds another language, unlike a template or an `en.po`."""
    if is_same_language(catalogue.target_language, source_language):
        return False
    return any(message.text != message.source for message in catalogue.messages)


def is_same_language(one: str, other: str) -> bool:
    """Say whether two codes name one language, whatever their regions."""
    return _without_region(one) == _without_region(other)


def _without_region(code: str) -> str:
    return re.split(r"[_@-]", code.strip().lower())[0]


def _declared(code: str) -> str:
    """Return the code in a file's header, or "" if it is a template's blank or no code at all."""
    is_code = re.fullmatch(r"[A-Za-z]{2,3}([_@-][A-Za-z0-9]{2,8})*", code.strip())
    return code.strip() if is_code else ""


def _named(path: Path, other: Path | None) -> str:
    """Return the language that a file or a folder around it is named for, or "".

    A name that the other language's path has too, as in "en/id.json", names no language.
    """
    from translate.lang.data import languages

    shared = {other.stem, *other.parts} if other else set()
    for name in (path.stem, *path.parent.parts[::-1][:3]):
        found = _LANGUAGE_IN_NAME.search(name)
        if found and name not in shared and found["language"] in {*languages, "zh"}:
            return found["code"]
    return ""
