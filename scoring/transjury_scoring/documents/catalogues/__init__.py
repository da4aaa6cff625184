"""Catalogues: files of separate strings, such as gettext's. Each is read into messages."""

from transjury_scoring.documents.catalogues.messages import Catalogue, CatalogueError, Message
from transjury_scoring.documents.catalogues.pairs import paired

__all__ = ["Catalogue", "CatalogueError", "Message", "paired"]
