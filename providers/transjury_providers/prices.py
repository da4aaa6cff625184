"""What a call cost, and the most that one can cost."""

from functools import lru_cache

from transjury_providers.calls import Call, Model, Price, Usage

# Caps count a model of unknown price at the rate of the dearest current ones.
UNKNOWN_PRICE = Price(input=10, output=50)
_PRICE_LIST_IDS = {"anthropic": "anthropic", "openai": "openai", "gemini": "google"}
_FRAMING_TOKENS = 32


@lru_cache(maxsize=8_192)
def cost(model: Model, usage: Usage, *, batch: bool = False) -> float | None:
    """Dollars, or None when the model's price is unknown."""
    if model.price is not None:
        return _at(model.price, usage) / (2 if batch else 1)
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        cache_write_1h_tokens=usage.cache_write_for_an_hour,
    )
    context = {"processing": "batch"} if batch else None
    try:
        if model.base_url:
            found = genai_prices.calc_price(counts, model.id, provider_api_url=model.base_url)
        else:
            vendor = _PRICE_LIST_IDS[model.provider]
            found = genai_prices.calc_price(
                counts, model.id, provider_id=vendor, price_context=context
            )
    except (LookupError, ValueError):  # not listed; or counts that contradict each other
        return None
    return float(found.total_price)


def cache_write_cost(model: Model, usage: Usage, *, batch: bool = False) -> float | None:
    """How much more a call cost because it wrote the cached prompt instead of reading it."""
    if not usage.cache_write or usage.cache_read:
        return None
    reading = Usage(usage.input, usage.output, cache_read=usage.cache_write)
    paid = cost(model, usage, batch=batch)
    paid_by_a_reader = cost(model, reading, batch=batch)
    if paid is None or paid_by_a_reader is None:
        return None
    return max(paid - paid_by_a_reader, 0.0)


def is_priced(model: Model) -> bool:
    return cost(model, Usage(0, 0)) is not None


def counted(model: Model, usage: Usage, *, batch: bool = False) -> float:
    """The dollars that a cap counts: an unknown price is never zero."""
    known = cost(model, usage, batch=batch)
    return _at(UNKNOWN_PRICE, usage) if known is None else known


def worst_case(
    model: Model, call: Call, *, batch: bool = False, system_tokens: int | None = None
) -> float:
    """A cache miss and a reply to the limit. Text not yet counted is taken as a token a byte."""
    shared = system_tokens or len(call.system.encode())
    texts = [*(turn.text for turn in call.turns), str(call.schema or "")]
    own = sum(len(text.encode()) + _FRAMING_TOKENS for text in texts)
    usage = Usage(
        input=shared + own,
        output=model.max_tokens or call.max_tokens,
        cache_write=shared,
        cache_write_for_an_hour=shared if call.cache_for_an_hour else 0,
    )
    return counted(model, usage, batch=batch)


@lru_cache(maxsize=256)
def tokens(text: str) -> int:
    """About 3.5 ASCII characters make a token, and so do 2.7 bytes of anything else."""
    plain = len(text.encode("ascii", errors="ignore"))
    return round(plain / 3.5 + (len(text.encode(errors="replace")) - plain) / 2.7) + 8


def listed_models() -> list[str]:
    """The ids that the three vendors' price lists know."""
    from genai_prices.data_snapshot import get_snapshot

    vendors = (each for each in get_snapshot().providers if each.id in _PRICE_LIST_IDS.values())
    return sorted({model.id for vendor in vendors for model in vendor.models})


def _at(price: Price, usage: Usage) -> float:
    # Both vendors that charge for a cache write add a quarter, or the whole price for an hour.
    surcharge = 0.25 * usage.cache_write + 0.75 * usage.cache_write_for_an_hour
    read = price.input if price.cache_read is None else price.cache_read
    fresh = usage.input - usage.cache_read + surcharge
    return max(fresh * price.input + usage.cache_read * read + usage.output * price.output, 0) / 1e6
