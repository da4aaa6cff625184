"""Whether a translation kept everything that it must. Each family of faults has its own file."""

from typing import TYPE_CHECKING

from transjury_scoring.checks.rules import Rules

if TYPE_CHECKING:
    from transjury_scoring.checks.checker import Report, check, check_string, compare
else:

    def __getattr__(name: str) -> object:
        """Import the checker when it is asked for. It loads every family of faults."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from transjury_scoring.checks import checker

        return getattr(checker, name)


__all__ = ["Report", "Rules", "check", "check_string", "compare"]
