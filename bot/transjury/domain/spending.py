"""Money paid to providers, which the monthly cap counts."""

from pydantic import AwareDatetime

from transjury.domain.base import Record


class Spend(Record):
    cause: str
    dollars: float
    at: AwareDatetime
