"""Whether a translation kept everything that it must. Each family of faults has its own file."""

from transjury_scoring.checks.checker import Report, check, check_string, compare
from transjury_scoring.checks.rules import Rules

__all__ = ["Report", "Rules", "check", "check_string", "compare"]
