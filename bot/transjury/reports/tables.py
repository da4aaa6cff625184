"""A table of plain text, which a template or the terminal can show."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """The first column names each row. `subject` names the system that a whole table is about."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    subject: str = ""
