"""What each chart of the ratings plots. Only systems that votes link share a chart."""

from collections import defaultdict
from typing import NamedTuple

from transjury.analysis.standings import Rated, Scope, Snapshot, Standings
from transjury.dashboard.axis import Axis, linear, logarithmic

MAX_ROWS = 20
MAX_TRACES = 8
MAX_HEAD_TO_HEAD = 12
_LABEL_HEIGHT = 7.5  # per cent of a chart
_LOGARITHMIC_ABOVE = 20  # the ratio of the highest price to the lowest


class Scatter(NamedTuple):
    """Ratings against cost. `unpriced` are the systems that cannot be drawn."""

    x: Axis
    y: Axis
    points: list[tuple[Rated, float]]
    unpriced: list[Rated]


class Trace(NamedTuple):
    """One system's line. Positions are per cent of the chart, from its top left corner."""

    system: str
    points: list[tuple[float, float]]
    label_at: float


class History(NamedTuple):
    y: Axis
    traces: list[Trace]
    first: Snapshot
    last: Snapshot


def rating_axis(rows: list[Rated]) -> Axis:
    """Return an axis that holds the intervals of these ratings."""
    return linear(_interval_ends(rows))


def costs(scope: Scope) -> dict[str, float | None]:
    """Return each system's dollars, by name."""
    return {candidate.name: candidate.cost for candidate in scope.candidates}


def against_cost(scope: Scope) -> Scatter:
    """Lay out the best systems' ratings against their costs."""
    dollars = costs(scope)
    points = []
    unpriced = []
    for row in scope.by_system[:MAX_ROWS]:
        if row.group != 1 or row.is_floor:
            continue
        cost = dollars[row.system]
        if cost is None:
            unpriced.append(row)
        else:
            points.append((row, cost))
    x = _cost_axis([cost for _, cost in points])
    y = rating_axis([row for row, _ in points])
    return Scatter(x, y, points, unpriced)


def over_time(standings: Standings) -> History | None:
    """Lay out the leaders' ratings as votes came in. It takes two snapshots to draw a line."""
    snapshots = standings.history
    if len(snapshots) < 2:
        return None
    last = snapshots[-1]
    leaders = [row for row in last.by_system if row.group == 1][:MAX_TRACES]
    series = _ratings_by_system(snapshots)

    # With today's intervals in view, a drift of a few points does not look like a trend.
    in_view = _interval_ends(leaders)
    for leader in leaders:
        in_view += [rating for _, rating in series[leader.system]]
    y = linear(in_view)

    lines = []
    for leader in leaders:
        lines.append([(x, round(100 - y.at(rating), 1)) for x, rating in series[leader.system]])
    label_heights = _spread_labels([line[-1][1] for line in lines])
    traces = []
    for leader, line, label_height in zip(leaders, lines, label_heights, strict=True):
        traces.append(Trace(leader.system, line, label_height))
    return History(y, traces, snapshots[0], last)


def _interval_ends(rows: list[Rated]) -> list[float]:
    return [row.low for row in rows] + [row.high for row in rows]


def _cost_axis(prices: list[float]) -> Axis:
    lowest = min(prices, default=0)
    highest = max(prices, default=0)
    if lowest > 0 and highest > _LOGARITHMIC_ABOVE * lowest:
        return logarithmic(prices)
    return linear([0, 1.05 * highest or 1])


def _ratings_by_system(snapshots: list[Snapshot]) -> dict[str, list[tuple[float, float]]]:
    """Return each system's ratings, each with its per cent of the way through the votes."""
    first, last = snapshots[0], snapshots[-1]
    series: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for snapshot in snapshots:
        x = round(100 * (snapshot.votes - first.votes) / (last.votes - first.votes), 1)
        for row in snapshot.by_system:
            if row.group == 1:
                series[row.system].append((x, row.rating))
    return series


def _spread_labels(heights: list[float]) -> list[float]:
    """Move labels, given top first, just enough that none covers another."""
    placed = []
    highest_free = 0.0
    for index, wanted in enumerate(heights):
        labels_below = len(heights) - 1 - index
        lowest_allowed = 100 - _LABEL_HEIGHT * labels_below
        height = min(max(wanted, highest_free), lowest_allowed)
        placed.append(round(height, 1))
        highest_free = height + _LABEL_HEIGHT
    return placed
