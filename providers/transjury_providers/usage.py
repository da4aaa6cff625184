"""Reading the token counts in a reply. genai-prices knows where each protocol puts them."""

from collections.abc import Mapping
from typing import Any

import genai_prices

from transjury_providers.calls import Usage


def read_counts(
    body: Mapping[str, Any], price_list: str, api_flavor: str = "default"
) -> genai_prices.Usage | None:
    """Return the counts in a reply's body, or None if it has none that can be read.

    Leave the model's name out of `body`: genai-prices refuses a name that it does not list.
    """
    try:
        found = genai_prices.extract_usage(body, provider_id=price_list, api_flavor=api_flavor)
    except ValueError:
        return None
    return found.usage


def as_usage(counts: genai_prices.Usage | None) -> Usage | None:
    """Return the counts that we keep. Some servers report zeros, which say nothing."""
    if counts is None or not counts.reported_value("input_tokens"):
        return None
    return Usage(
        input=int(counts.reported_value("input_tokens")),
        output=int(counts.reported_value("output_tokens")),
        cache_read=int(counts.reported_value("cache_read_tokens")),
        cache_write=int(counts.reported_value("cache_write_tokens")),
        cache_write_for_an_hour=int(counts.reported_value("cache_write_1h_tokens")),
    )
