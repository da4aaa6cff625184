"""The files of one benchmark. Nothing else knows where a fact is kept."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from transjury.store.store import Store
else:

    def __getattr__(name: str) -> type:
        """Import `Store` when it is asked for. It loads every record, and `check` needs none."""
        if name != "Store":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from transjury.store.store import Store

        return Store


__all__ = ["Store"]
