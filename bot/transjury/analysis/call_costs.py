"""What each stored call cost, with the one-time price of writing the prompt cache set apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transjury.records.outputs import Output

# A batch costs half as much as a direct call. Systems are compared at the direct price.
BATCH_DISCOUNT = 2
# If this many direct calls all wrote the cache, it does not hold, and every call will pay.
_CALLS_TO_TRUST_A_MISS = 3
# Three prices are fitted to find unrecorded writes, and a fourth call has to confirm them.
_FEWEST_CALLS_TO_FIT = 4
_MOST_UNRECORDED_WRITES = 12
_FIT_TOLERANCE = 0.002  # as a share of the mean cost


Floats = NDArray[np.float64]


class CallCosts(NamedTuple):
    """One system's priced outputs, and the two parts of each one's cost, in the same order."""

    outputs: list[Output]
    recurring: Floats  # what the same call would cost again, with its prompt already cached
    cache_write: Floats


def call_costs(outputs: Sequence[Output]) -> CallCosts:
    """Split the cost of one system's outputs. Outputs with no known cost are left out."""
    priced = [output for output in outputs if output.cost is not None]
    is_batched = np.array([bool(output.batched) for output in priced], bool)
    factor = np.where(is_batched, BATCH_DISCOUNT, 1)
    paid = factor * np.array([output.cost for output in priced], float)
    cache_write = factor * np.array([output.cache_write_cost or 0 for output in priced], float)

    cache_never_holds = cache_write.all() and not is_batched.any()
    if cache_never_holds and len(priced) >= _CALLS_TO_TRUST_A_MISS:
        return CallCosts(priced, paid, np.zeros(len(priced)))

    cache_write += _unrecorded_writes(priced, paid - cache_write)
    return CallCosts(priced, paid - cache_write, cache_write)


def _unrecorded_writes(outputs: list[Output], paid: Floats) -> Floats:
    """Return what each call paid for a cache write that its output does not record.

    Older and imported outputs do not record the write, and some vendors do not report it. The
    other calls' costs follow their token counts exactly, so a call that wrote stands out. If no
    few calls explain the misfit, nothing is set apart.
    """
    count = len(outputs)
    nothing = np.zeros(count)
    sent = np.array([output.input_tokens for output in outputs], float)  # None becomes NaN
    received = np.array([output.output_tokens for output in outputs], float)
    tokens = np.column_stack([np.ones(count), sent, received])
    if count <= _FEWEST_CALLS_TO_FIT or np.isnan(tokens).any():
        return nothing

    is_reader = np.ones(count, bool)
    most_writes = min(_MOST_UNRECORDED_WRITES, count - _FEWEST_CALLS_TO_FIT, count // 2)
    for _ in range(most_writes + 1):
        solver = np.linalg.pinv(tokens[is_reader])
        extra = paid - tokens @ (solver @ paid[is_reader])
        if np.abs(extra[is_reader]).max() <= _FIT_TOLERANCE * paid.mean():
            is_writer = ~is_reader & (extra > 0) & (extra < paid)
            return np.where(is_writer, extra, 0)
        # An unusually long call pulls the fit towards itself, so allow for its leverage.
        leverage = (tokens[is_reader] * solver.T).sum(axis=1)
        surprise = extra[is_reader] / np.sqrt(np.maximum(1 - leverage, 1e-9))
        is_reader[np.flatnonzero(is_reader)[surprise.argmax()]] = False
    return nothing
