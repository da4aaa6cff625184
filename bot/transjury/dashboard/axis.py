"""Where a value falls on a chart. The templates draw the SVG."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]
    logarithmic: bool = False

    def at(self, value: float) -> float:
        """Return how far along the axis a value falls, in per cent. It stops at either end."""
        low, high = self.low, self.high
        value = min(max(value, low), high)
        if self.logarithmic:
            low, high, value = math.log(low), math.log(high), math.log(value)
        return round(100 * (value - low) / (high - low), 1)


def linear(values: Iterable[float], most_ticks: int = 5) -> Axis:
    """Return an axis that holds the values, with round ticks."""
    finite = [value for value in values if math.isfinite(value)]
    low = min(finite, default=0)
    high = max(finite, default=0)
    margin = (high - low) * 0.03 or 1
    low -= margin
    high += margin
    step = _round_step((high - low) / most_ticks)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return Axis(low, high, tuple(step * multiple for multiple in multiples))


def logarithmic(values: Iterable[float]) -> Axis:
    """Return an axis for positive values that may differ a hundredfold, as prices do."""
    positive = list(values)
    low = min(positive) / 1.6
    high = max(positive) * 1.6
    first_digits = (1, 2, 5) if high / low < 100 else (1,)
    ticks = []
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1):
        for digit in first_digits:
            tick = digit * 10.0**power
            if low <= tick <= high:
                ticks.append(tick)
    return Axis(low, high, tuple(ticks), logarithmic=True)


def _round_step(at_least: float) -> float:
    """Return the smallest step of 1, 2 or 5 times a power of ten that is large enough."""
    power_of_ten = 10.0 ** math.floor(math.log10(at_least))
    for digit in (1, 2, 5):
        if digit * power_of_ten >= at_least:
            return digit * power_of_ten
    return 10 * power_of_ten
