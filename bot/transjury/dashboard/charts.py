"""What each chart of the ratings plots. Only systems that votes link share a chart."""

from collections import defaultdict
from typing import NamedTuple

from transjury.analysis.standings import Rated, Scope, Snapshot, Standings
from transjury.dashboard.axis import Axis, linear, logarithmic

MAX_ROWS = 20
MAX_TRACES = 8
MAX_HEAD_TO_HEAD = 12
_LABEL_HEIGHT = 7.5  # per cent of a chart


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    points: list[tuple[Rated, float]]
    unpriced: list[Rated]


class Trace(NamedTuple):
    system: str
    points: list[tuple[float, float]]
    label_at: float


class History(NamedTuple):
    y: Axis
    traces: list[Trace]
    first: Snapshot
    last: Snapshot


def rating_axis(rows: list[Rated]) -> Axis:
    return linear(end for row in rows for end in (row.low, row.high))


def costs(scope: Scope) -> dict[str, float | None]:
    return {candidate.name: candidate.cost for candidate in scope.candidates}


def against_cost(scope: Scope) -> Scatter:
    prices = costs(scope)
    rows = [row for row in scope.by_system[:MAX_ROWS] if row.group == 1 and not row.is_floor]
    points = [(row, cost) for row in rows if (cost := prices[row.system]) is not None]
    paid = [cost for _, cost in points]
    far_apart = paid and 0 < 20 * min(paid) < max(paid)
    return Scatter(
        logarithmic(paid) if far_apart else linear([0, 1.05 * max(paid, default=0) or 1]),
        rating_axis([row for row, _ in points]),
        points,
        [row for row in rows if prices[row.system] is None],
    )


def over_time(standings: Standings) -> History | None:
    snapshots = standings.history
    if len(snapshots) < 2:
        return None
    first, last = snapshots[0], snapshots[-1]
    leaders = [row.system for row in last.by_system if row.group == 1][:MAX_TRACES]
    series: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for snapshot in snapshots:
        along = round(100 * (snapshot.votes - first.votes) / (last.votes - first.votes), 1)
        for row in snapshot.by_system:
            if row.group == 1:
                series[row.system].append((along, row.rating))
    # With today's intervals in view, a drift of a few points does not look like a trend.
    ends = [end for row in last.by_system[: len(leaders)] for end in (row.low, row.high)]
    y = linear([*ends, *(rating for name in leaders for _, rating in series[name])])
    lines = [[(x, round(100 - y.at(rating), 1)) for x, rating in series[name]] for name in leaders]
    labels = _apart([line[-1][1] for line in lines])
    return History(y, list(map(Trace, leaders, lines, labels)), first, last)


def _apart(heights: list[float]) -> list[float]:
    """Move labels, given top first, just enough that none covers another."""
    placed: list[float] = []
    for index, height in enumerate(heights):
        lowest = 100 - _LABEL_HEIGHT * (len(heights) - 1 - index)
        placed.append(min(max(height, placed[-1] + _LABEL_HEIGHT if placed else 0), lowest))
    return [round(height, 1) for height in placed]
