"""`import qebench`: a whole checkout of qebench."""

from transjury.dataset.importers.qebench.importer import import_qebench

__all__ = ["import_qebench"]
