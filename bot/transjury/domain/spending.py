"""Money paid to providers, which the caps count."""

from pydantic import AwareDatetime

from transjury.domain.base import Record


class Spend(Record):
    """A batch is entered at its worst case, then corrected by a negative line when collected."""

    cause: str
    dollars: float
    at: AwareDatetime
    shard: str = ""
