"""The price of a turn, whose audio tokens cost many times what text does."""

import genai_prices

from transjury_providers.calls import Call, Model, Reply, Usage
from transjury_providers.client import Client, Pay, uncounted
from transjury_providers.prices import counted
from transjury_providers.speech.conversation import SpokenCall

_AUDIO_TOKENS_A_SECOND = 32  # Gemini's rate; Realtime counts fewer
_PRICE_LIST_IDS = {"openai": "openai", "gemini": "google"}


def audio_cost(model: Model, **units: float) -> float | None:
    """`units` are genai-prices' own, in which each total includes its audio and cached parts."""
    if model.base_url:
        return None
    try:
        usage = genai_prices.Usage(**units)
        found = genai_prices.calc_price(
            usage, model.id, provider_id=_PRICE_LIST_IDS[model.provider]
        )
    except (LookupError, ValueError):
        return None
    return float(found.total_price)


def tokens_in(call: SpokenCall) -> int:
    """A generous count of the new input alone."""
    spoken = call.audio.seconds * _AUDIO_TOKENS_A_SECOND if call.audio else 0
    return round(spoken) + len(call.text.encode())


class SpeechClient(Client):
    """The client of one conversation, in which every turn pays again for the earlier ones."""

    _earlier_tokens = 0

    def ask(self, call: Call, pay: Pay = uncounted) -> Reply:
        reply = super().ask(call, pay)
        if reply.usage:
            self._earlier_tokens = reply.usage.input + reply.usage.output
        return reply

    def worst_case(self, call: Call, *, batch: bool = False) -> float:
        """Everything billed as audio, nothing cached, and a reply to the limit."""
        assert isinstance(call, SpokenCall)
        heard = self._earlier_tokens + len(call.system.encode()) + tokens_in(call)
        known = audio_cost(
            self.model,
            input_tokens=heard,
            input_audio_tokens=heard,
            output_tokens=call.max_tokens,
            output_audio_tokens=call.max_tokens,
        )
        return counted(self.model, Usage(heard, call.max_tokens)) if known is None else known
