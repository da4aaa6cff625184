"""Shutdowns that the vendors' SDKs listed in January 2027. The successors are our pick."""

import re
from dataclasses import dataclass
from datetime import date

from transjury_providers.calls import Model

_LARGE = "gpt-6.2-sol"
_SMALL = "gpt-6-luna"
# Each row has the last day, the successor, and the models that end on that day.
_ANNOUNCED = (
    ("2026-05-07", "gpt-realtime-2.1-mini", "gpt-4o-realtime-preview gpt-4o-mini-realtime-preview"),
    ("2026-10-23", _LARGE, "gpt-4 gpt-4-turbo o1"),
    ("2026-10-23", _SMALL, "gpt-3.5-turbo gpt-4.1-nano o3-mini o4-mini"),
    ("2026-12-11", _LARGE, "gpt-5 o3"),
    ("2026-12-11", _SMALL, "gpt-5-mini gpt-5-nano"),
    ("2027-01-14", _LARGE, "gpt-4o gpt-4.1"),
    ("2027-01-14", _SMALL, "gpt-4o-mini gpt-4.1-mini"),
    ("2027-01-20", "gpt-realtime-2.1", "gpt-realtime"),
    ("2027-01-20", "gpt-realtime-2.1-mini", "gpt-realtime-mini"),
    ("2027-01-22", "claude-opus-5-6", "claude-opus-4-5"),
    ("2027-02-26", "gpt-transcribe", "whisper-1 gpt-4o-transcribe"),
    ("2027-04-01", _LARGE, "gpt-5.1"),
    ("2027-04-01", _SMALL, "gpt-5.4-nano"),
    ("2027-06-01", "gpt-realtime-2.1", "gpt-realtime-2"),
)
_SNAPSHOT_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")


@dataclass(frozen=True)
class Retirement:
    model: str
    on: date
    successor: str

    def sentence(self, today: date) -> str:
        """Return the sentence that tells the user, and names the successor."""
        verb = "was retired" if self.on <= today else "retires"
        return f"{self.model} {verb} on {self.on}; use {self.successor}."


def retirement(model_id: str) -> Retirement | None:
    """Return the announced end of the model with this id, if there is one."""
    name = _SNAPSHOT_DATE.sub("", model_id)
    for day, successor, models in _ANNOUNCED:
        if name in models.split():
            return Retirement(model_id, date.fromisoformat(day), successor)
    return None


def retirement_of(model: Model) -> Retirement | None:
    """Return the announced end of a model. Only its maker's server is sure to drop it."""
    is_at_its_maker = model.base_url is None and model.vendor.id_pattern is not None
    return retirement(model.id) if is_at_its_maker else None
