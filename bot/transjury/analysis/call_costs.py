"""What each stored call cost, with the one-time price of writing the prompt cache set apart."""

from collections.abc import Sequence
from typing import NamedTuple

from transjury.records.outputs import Output

# A batch costs half as much as a direct call. Systems are compared at the direct price.
BATCH_DISCOUNT = 2
# If this many direct calls all wrote the cache, it does not hold, and every call will pay.
_CALLS_TO_TRUST_A_MISS = 3
# Three prices are fitted to find unrecorded writes, and a fourth call has to confirm them.
_FEWEST_CALLS_TO_FIT = 4
_MOST_UNRECORDED_WRITES = 12
_FIT_TOLERANCE = 0.002  # as a share of the mean cost


class CallCost(NamedTuple):
    """`recurring` is what the same call would cost again, with its prompt already cached."""

    output: Output
    recurring: float
    cache_write: float


def call_costs(outputs: Sequence[Output]) -> list[CallCost]:
    """Split the cost of one system's outputs. Outputs with no known cost are left out."""
    calls = []
    for output in outputs:
        if output.cost is not None:
            factor = BATCH_DISCOUNT if output.batched else 1
            cache_write = factor * (output.cache_write_cost or 0.0)
            calls.append(CallCost(output, factor * output.cost - cache_write, cache_write))

    if _cache_never_holds(calls):
        return [CallCost(call.output, call.recurring + call.cache_write, 0.0) for call in calls]

    for index, extra in _unrecorded_writes(calls).items():
        call = calls[index]
        calls[index] = CallCost(call.output, call.recurring - extra, call.cache_write + extra)
    return calls


def _cache_never_holds(calls: list[CallCost]) -> bool:
    if len(calls) < _CALLS_TO_TRUST_A_MISS:
        return False
    return all(call.cache_write and not call.output.batched for call in calls)


def _unrecorded_writes(calls: list[CallCost]) -> dict[int, float]:
    """Find the calls that paid for a cache write without saying so, and how much they paid.

    Older and imported outputs do not record the write, and some vendors do not report it. The
    other calls' costs follow their token counts exactly, so a call that wrote stands out. If no
    few calls explain the misfit, nothing is set apart.
    """
    if len(calls) <= _FEWEST_CALLS_TO_FIT:
        return {}
    counts = [(1, call.output.input_tokens, call.output.output_tokens) for call in calls]
    if any(None in row for row in counts):
        return {}

    import numpy as np

    tokens = np.array(counts, float)
    paid = np.array([call.recurring for call in calls])
    is_reader = np.ones(len(calls), bool)
    most_writes = min(_MOST_UNRECORDED_WRITES, len(calls) - _FEWEST_CALLS_TO_FIT, len(calls) // 2)
    for _ in range(most_writes + 1):
        solver = np.linalg.pinv(tokens[is_reader])
        extra = paid - tokens @ (solver @ paid[is_reader])
        if np.abs(extra[is_reader]).max() <= _FIT_TOLERANCE * paid.mean():
            writers = np.flatnonzero(~is_reader & (extra > 0) & (extra < paid))
            return {int(index): float(extra[index]) for index in writers}
        # An unusually long call pulls the fit towards itself, so allow for its leverage.
        leverage = (tokens[is_reader] * solver.T).sum(axis=1)
        surprise = extra[is_reader] / np.sqrt(np.maximum(1 - leverage, 1e-9))
        is_reader[np.flatnonzero(is_reader)[surprise.argmax()]] = False
    return {}
