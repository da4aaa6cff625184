"""How many tokens a reply may take, and how that limit grows when a reply is cut off.

A model's thinking counts against the limit, and nobody knows beforehand how long it thinks.
"""

from transjury_providers import Model

MOST_TOKENS = 32_000
# The caps hold a call's whole limit while it is in flight, so limits start small.
_LARGER_LIMITS = (8_192, 16_384, MOST_TOKENS)
_LEAST_GROWTH = 1.5
_THINKING_TOKENS = 2_048
_TOKENS_PER_CHARACTER = 2
_LARGEST_FIRST_LIMIT = 16_384
# No translation is longer than this many times its request, plus these characters.
_RUNAWAY_FACTOR = 4
_RUNAWAY_MARGIN = 1_000


def first_limit(source: str) -> int:
    """Return a fixed allowance for thinking, plus two tokens for each source character."""
    return min(_THINKING_TOKENS + _TOKENS_PER_CHARACTER * len(source), _LARGEST_FIRST_LIMIT)


def larger_limit(model: Model, limit: int, request: str, reply: str) -> int | None:
    """Return the limit for another try after `reply` was cut off at `limit`.

    Returns None if there is no larger limit, or if more room cannot help.
    """
    if len(reply) > _RUNAWAY_FACTOR * len(request) + _RUNAWAY_MARGIN:
        return None  # the model is repeating itself
    if model.max_tokens:  # a limit from config.yaml is never exceeded
        return model.max_tokens if model.max_tokens > limit else None
    for larger in _LARGER_LIMITS:
        if larger >= limit * _LEAST_GROWTH:
            return larger
    return None
