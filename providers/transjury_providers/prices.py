"""What a call cost, and the most that one can cost.

genai-prices takes a while to import, so each function that needs it imports it.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from transjury_providers.calls import Call, Model, Usage, reply_limit
from transjury_providers.vendors import VENDORS, Price

if TYPE_CHECKING:
    import genai_prices

# The caps count a model of unknown price at the rate of the dearest current models.
UNKNOWN_PRICE = Price(input=10, output=50)
_BATCH_DISCOUNT = 0.5
# Both vendors that charge for a cache write add a quarter, or the whole price for an hour.
_CACHE_WRITE_SURCHARGE = 0.25
_FURTHER_SURCHARGE_FOR_AN_HOUR = 0.75
# What a chat template may add around each message.
_MOST_FRAMING_TOKENS = 32
_USUAL_FRAMING_TOKENS = 8
_ASCII_CHARACTERS_A_TOKEN = 3.5
_OTHER_BYTES_A_TOKEN = 2.7


@lru_cache(maxsize=8_192)
def cost(model: Model, usage: Usage, *, batch: bool = False) -> float | None:
    """Return the dollars that a call with this usage costs, or None if the price is unknown."""
    price = model.price or model.vendor.fixed_price
    if price is not None:
        dollars = _cost_at(price, usage)
        return dollars * _BATCH_DISCOUNT if batch else dollars

    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        cache_write_1h_tokens=usage.cache_write_for_an_hour,
    )
    return listed_cost(model, counts, batch=batch)


def listed_cost(model: Model, counts: "genai_prices.Usage", *, batch: bool = False) -> float | None:
    """Return the dollars by the list of genai-prices, or None if the model is not in it."""
    import genai_prices

    try:
        if model.base_url:
            found = genai_prices.calc_price(counts, model.id, provider_api_url=model.base_url)
        elif model.vendor.price_list:
            found = genai_prices.calc_price(
                counts,
                model.id,
                provider_id=model.vendor.price_list,
                price_context={"processing": "batch"} if batch else None,
            )
        else:
            return None
    except (LookupError, ValueError):  # not listed, or the counts contradict each other
        return None
    return float(found.total_price)


def cache_write_cost(model: Model, usage: Usage, *, batch: bool = False) -> float | None:
    """Return how much more a call cost because it wrote the cached prompt, and did not read it."""
    if not usage.cache_write or usage.cache_read:
        return None
    reading = Usage(usage.input, usage.output, cache_read=usage.cache_write)
    paid = cost(model, usage, batch=batch)
    paid_by_a_reader = cost(model, reading, batch=batch)
    if paid is None or paid_by_a_reader is None:
        return None
    return max(paid - paid_by_a_reader, 0.0)


def is_priced(model: Model) -> bool:
    """Say whether the model's price is known."""
    return cost(model, Usage(0, 0)) is not None


def counted(model: Model, usage: Usage, *, batch: bool = False) -> float:
    """Return the dollars that a cap counts. An unknown price never counts as zero."""
    dollars = cost(model, usage, batch=batch)
    if dollars is None:
        return _cost_at(UNKNOWN_PRICE, usage)
    return dollars


def worst_case(
    model: Model, call: Call, *, batch: bool = False, system_tokens: int | None = None
) -> float:
    """Return the most that a call can cost: a cache miss, and a reply that runs to its limit.

    Each byte of the texts is taken as a token, unless `system_tokens` gives a real count.
    """
    if model.vendor.bills_characters:
        return counted(model, characters_of(call))
    shared_tokens = system_tokens or len(call.system.encode())
    own_texts = [turn.text for turn in call.turns]
    own_texts.append(str(call.schema or ""))
    own_tokens = sum(len(text.encode()) + _MOST_FRAMING_TOKENS for text in own_texts)
    usage = Usage(
        input=shared_tokens + own_tokens,
        output=reply_limit(model, call),
        cache_write=shared_tokens,
        cache_write_for_an_hour=shared_tokens if call.cache_for_an_hour else 0,
    )
    return counted(model, usage, batch=batch)


def characters_of(call: Call) -> Usage:
    """Return the usage of a call to a vendor that counts the characters of the source."""
    return Usage(input=len(call.turns[-1].text), output=0)


@lru_cache(maxsize=256)
def tokens(text: str) -> int:
    """Return about how many tokens a message with this text has."""
    ascii_characters = len(text.encode("ascii", errors="ignore"))
    other_bytes = len(text.encode(errors="replace")) - ascii_characters
    estimate = ascii_characters / _ASCII_CHARACTERS_A_TOKEN + other_bytes / _OTHER_BYTES_A_TOKEN
    return round(estimate) + _USUAL_FRAMING_TOKENS


def listed_models() -> list[str]:
    """Return the ids of the models in our vendors' price lists."""
    from genai_prices.data_snapshot import get_snapshot

    our_lists = {vendor.price_list for vendor in VENDORS.values()}
    ids: set[str] = set()
    for price_list in get_snapshot().providers:
        if price_list.id in our_lists:
            ids.update(model.id for model in price_list.models)
    return sorted(ids)


def _cost_at(price: Price, usage: Usage) -> float:
    read_price = price.input if price.cache_read is None else price.cache_read
    fresh_tokens = usage.input - usage.cache_read
    surcharge_tokens = (
        usage.cache_write * _CACHE_WRITE_SURCHARGE
        + usage.cache_write_for_an_hour * _FURTHER_SURCHARGE_FOR_AN_HOUR
    )
    per_million = (
        (fresh_tokens + surcharge_tokens) * price.input
        + usage.cache_read * read_price
        + usage.output * price.output
    )
    return max(per_million, 0) / 1e6
