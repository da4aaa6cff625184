"""Which calls of a run go in a batch, and which are made directly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from transjury.llm.clients import Clients
from transjury.llm.costs import estimate, likely_usage
from transjury.reports import phrase
from transjury.runs.missing import MissingCall
from transjury.runs.options import Batching
from transjury_providers import Model, prices


@dataclass(frozen=True)
class Routes:
    """`notes` say why calls that were meant for a batch are not in one."""

    direct: list[MissingCall] = field(default_factory=list)
    batched: list[MissingCall] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def calls(self) -> list[MissingCall]:
        return self.direct + self.batched


def route(calls: Sequence[MissingCall], batching: Batching) -> Routes:
    """Divide calls between the two routes. Those with one model and prompt go the same way."""
    if not batching:
        return Routes(direct=list(calls))
    groups: dict[tuple[Model, str], list[MissingCall]] = defaultdict(list)
    for call in calls:
        groups[call.model, call.call.system].append(call)

    routes = Routes()
    batched: dict[str, MissingCall] = {}
    for (model, _), group in groups.items():
        if not model.takes_batches:
            routes.notes.append(phrase("run.no_batch_api", model=model.id))
        elif batching == "always" and group[0].call.cacheable:
            # One direct call writes the cache, for long enough to serve the batch.
            first, *rest = [_cached_for_an_hour(call) for call in group]
            routes.direct.append(first)
            batched.update((call.key, call) for call in rest)
        elif _batch_may_cost_more(group):
            routes.notes.append(phrase("run.batch_may_miss_cache", model=model.id))
        else:
            batched.update((call.key, call) for call in group)

    # Keep the calls in their order, which goes entry by entry.
    cache_writers = {call.key for call in routes.direct}
    for call in calls:
        if call.key in batched:
            routes.batched.append(batched[call.key])
        elif call.key not in cache_writers:
            routes.direct.append(call)
    return routes


def calls_that_do_not_fit(
    calls: Sequence[MissingCall], clients: Clients, dollars: float
) -> list[MissingCall]:
    """Return the cheapest calls to leave out, so that a batch's worst case fits `dollars`."""
    held = {each.key: clients.get(each.model).worst_case(each.call, batch=True) for each in calls}
    excess = sum(held.values()) - dollars
    left_out = []
    for call in sorted(calls, key=_direct_cost):
        if excess <= 0:
            break
        left_out.append(call)
        excess -= held[call.key] - _direct_cost(call)
    return left_out


def _cached_for_an_hour(missing: MissingCall) -> MissingCall:
    return replace(missing, call=replace(missing.call, cache_for_an_hour=True))


def _batch_may_cost_more(group: Sequence[MissingCall]) -> bool:
    """Say whether a batch that misses the prompt cache costs more than cached direct calls."""
    model = group[0].model
    if not likely_usage(group[0], "read").cache_read:
        return False
    if not prices.is_priced(model):
        return True
    misses = [likely_usage(call, "write") for call in group]
    cost_of_misses = sum(prices.counted(model, usage, batch=True) for usage in misses)
    return cost_of_misses > estimate(group).counted


def _direct_cost(call: MissingCall) -> float:
    return prices.counted(call.model, likely_usage(call, "read"))
