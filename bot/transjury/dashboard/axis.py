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
        """Per cent of the way along."""
        low, high, point = (
            math.log(number) if self.logarithmic else number
            for number in (self.low, self.high, min(max(value, self.low), self.high))
        )
        return round(100 * (point - low) / (high - low), 1)


def linear(values: Iterable[float], most_ticks: int = 5) -> Axis:
    """An axis that holds the values, with round ticks."""
    finite = [value for value in values if math.isfinite(value)] or [0]
    low, high = min(finite), max(finite)
    margin = (high - low) * 0.03 or 1
    low, high = low - margin, high + margin
    rough = (high - low) / most_ticks
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    steps = range(math.ceil(low / step), math.floor(high / step) + 1)
    return Axis(low, high, tuple(step * number for number in steps))


def logarithmic(values: Iterable[float]) -> Axis:
    """For positive values that may differ a hundredfold, as prices do."""
    positive = list(values)
    low, high = min(positive) / 1.6, max(positive) * 1.6
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    sizes = (1, 2, 5) if high / low < 100 else (1,)
    ticks = (size * 10.0**power for power in powers for size in sizes)
    return Axis(low, high, tuple(tick for tick in ticks if low <= tick <= high), logarithmic=True)
