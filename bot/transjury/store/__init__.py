"""The files of one benchmark. Nothing else knows where a fact is kept."""

from transjury.store.store import Store

__all__ = ["Store"]
