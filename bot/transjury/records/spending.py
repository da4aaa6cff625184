"""Money paid to providers, which the caps count."""

from typing import Literal

from pydantic import AwareDatetime

from transjury.records.base import Record


class Spend(Record):
    """A batch or a reservation enters at its worst case, and a negative line corrects that."""

    cause: str
    dollars: float
    at: AwareDatetime
    shard: str = ""
    reserved: Literal[True] | None = None
