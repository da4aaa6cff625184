from transjury.records.entry_types import FORMS

__all__ = ["FORMS"]
