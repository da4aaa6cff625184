"""How many tokens a reply may take, and how that limit grows when a reply is cut off.

A model's thinking counts against the limit, and nobody knows beforehand how long it thinks.
`llm.executor` asks again with the larger limit.
"""

import json

from transjury_providers import Call, Model, prices

MOST_TOKENS = 32_000
# The caps hold a call's whole limit while it is in flight, so limits start small.
_LARGER_LIMITS = (8_192, 16_384, MOST_TOKENS)
_LEAST_GROWTH = 1.5
_THINKING_TOKENS = 2_048
_TOKENS_PER_CHARACTER = 2
_LARGEST_FIRST_LIMIT = 16_384
# A document is costly to ask for twice, so it starts with more room to think.
_THINKING_TOKENS_FOR_A_DOCUMENT = 8_192
_MARGIN_WITHOUT_THINKING = 256
# The tokens of a translation, for each token of its source: at most, and as a rule at most.
_MOST_GROWTH = 2
_USUAL_GROWTH = 1.5
# No translation is longer than this many times its request, plus these characters.
_RUNAWAY_FACTOR = 4
_RUNAWAY_MARGIN = 1_000


def first_limit(model: Model, source: str, *, is_document: bool) -> int:
    """Return the limit of a first try: an allowance for thinking, and room for a translation."""
    if not model.vendor.takes_prompt:  # it is sent no limit, but the caps hold this much
        return _MARGIN_WITHOUT_THINKING + _MOST_GROWTH * prices.tokens(source)
    if is_document:
        limit = _THINKING_TOKENS_FOR_A_DOCUMENT + _MOST_GROWTH * prices.tokens(source)
        return min(limit, longest_reply(model) or limit)
    return min(_THINKING_TOKENS + _TOKENS_PER_CHARACTER * len(source), _LARGEST_FIRST_LIMIT)


def larger_limit(model: Model, call: Call, reply: str) -> int | None:
    """Return the limit for another try, after the reply to a call was cut off.

    Returns None if there is no larger limit, or if more room cannot help.
    """
    limit = call.max_tokens
    is_repeating_itself = len(reply) > _RUNAWAY_FACTOR * len(call.turns[-1].text) + _RUNAWAY_MARGIN
    if is_repeating_itself or not model.vendor.takes_prompt:
        return None
    if model.max_tokens or call.is_document:  # a limit from config.yaml is never exceeded
        longest = longest_reply(model) or limit
        return longest if longest > limit else None
    for larger in _LARGER_LIMITS:
        if larger >= limit * _LEAST_GROWTH:
            return larger
    return None


def longest_reply(model: Model) -> int | None:
    """Return the most tokens of a document that a model can write at once. None is no limit."""
    if model.max_tokens:
        return model.max_tokens
    if not model.vendor.takes_prompt:
        return None
    return MOST_TOKENS if model.base_url else model.vendor.longest_reply


def fits(model: Model, source: str, room: int | None) -> bool:
    """Say whether one call should be able to translate a text within `room` tokens."""
    longest_source = model.vendor.longest_source
    if longest_source and len(json.dumps(source)) > longest_source:
        return False
    return room is None or prices.tokens(source) * _USUAL_GROWTH <= room


def is_worth_dividing(source: str, room: int | None) -> bool:
    """Say whether a text's length can be why its translation did not end within `room` tokens."""
    return room is not None and prices.tokens(source) * _RUNAWAY_FACTOR >= room
