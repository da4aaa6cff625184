"""Reading catalogue files, with errors that name the file and line."""

from pathlib import Path

from transjury.records.errors import DamagedFileError, UserError
from transjury_scoring.documents import catalogue_format_of
from transjury_scoring.documents.catalogues import Catalogue, CatalogueError

MAX_CATALOGUE_BYTES = 20_000_000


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
