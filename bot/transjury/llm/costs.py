"""What calls should cost before they are made, and what the caps count for them afterwards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from transjury_providers import Call, Model, Reply, Usage, prices


@dataclass(frozen=True)
class PlannedCall:
    """A call that has not been made. `likely_reply` is a text about as long as its reply."""

    model: Model
    call: Call
    likely_reply: str


@dataclass(frozen=True)
class Estimate:
    """`counted` is what the caps would count, which includes a rate for each unknown price."""

    calls: int
    counted: float
    unpriced: tuple[str, ...]

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.counted


def estimate(direct: Sequence[PlannedCall], batched: Sequence[PlannedCall] = ()) -> Estimate:
    """Estimate some calls. The first with each prompt writes the cache, and the others read it."""
    cached: set[tuple[Model, str]] = set()
    total = 0.0
    for is_batch, calls in ((False, direct), (True, batched)):
        for planned in calls:
            prompt = (planned.model, planned.call.system)
            usage = likely_usage(planned, "read" if prompt in cached else "write")
            cached.add(prompt)
            total += prices.counted(planned.model, usage, batch=is_batch)

    models = dict.fromkeys(planned.model for planned in (*direct, *batched))
    unpriced = tuple(model.id for model in models if not prices.is_priced(model))
    return Estimate(len(direct) + len(batched), total, unpriced)


def likely_usage(planned: PlannedCall, cache: Literal["read", "write"]) -> Usage:
    """Guess a call's tokens from the length of its texts. Thinking cannot be foreseen."""
    model = planned.model
    call = planned.call
    if model.vendor.bills_characters:
        return prices.characters_of(call)
    shared = prices.tokens(call.system)
    own = sum(prices.tokens(turn.text) for turn in call.turns)
    if call.schema:
        own += prices.tokens(str(call.schema))
    usage = Usage(shared + own, prices.tokens(planned.likely_reply))

    shortest_cached = model.vendor.shortest_cached_tokens
    if model.base_url or shortest_cached is None or shared < shortest_cached:
        return usage
    if cache == "read":
        return replace(usage, cache_read=shared)
    if call.cache_for_an_hour and model.vendor.caches_for_an_hour:
        return replace(usage, cache_write=shared, cache_write_for_an_hour=shared)
    return replace(usage, cache_write=shared)


def counted_cost(model: Model, reply: Reply, *, otherwise: float, batch: bool = False) -> float:
    """Return what the caps count for a reply, or `otherwise` if nothing tells what it used."""
    if reply.cost is not None:
        return reply.cost
    if reply.usage:
        return prices.counted(model, reply.usage, batch=batch)
    if reply.guessed_usage:
        return min(prices.counted(model, reply.guessed_usage), otherwise)
    return otherwise


def is_paid_program(model: Model) -> bool:
    """Say whether this is a user's program that is not known to be free."""
    return model.program is not None and prices.counted(model, Usage(1, 1)) > 0


def total_cost(costs: Iterable[float | None]) -> float | None:
    """Add up costs. The total is unknown if any part is."""
    total = 0.0
    for cost in costs:
        if cost is None:
            return None
        total += cost
    return total
