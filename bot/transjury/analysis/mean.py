"""An average, with the number of values behind it."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Mean:
    """`value` is None when there was nothing to average."""

    value: float | None
    count: int

    @classmethod
    def of(cls, values: Iterable[float | None]) -> "Mean":
        """Average the values that are not None. True counts as 1, and False as 0."""
        known = [value for value in values if value is not None]
        return cls(sum(known) / len(known) if known else None, len(known))
