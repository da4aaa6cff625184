"""The client of one spoken conversation."""

from transjury_providers import prices
from transjury_providers.calls import Call, Model, Provider, Reply, Usage
from transjury_providers.client import Client, Pay, uncounted
from transjury_providers.speech.calls import SpokenCall


class SpeechClient(Client):
    """Knows that every turn pays again for the earlier ones, and that audio costs more."""

    def __init__(self, model: Model, provider: Provider) -> None:
        super().__init__(model, provider)
        self._earlier_tokens = 0

    def ask(self, call: Call, pay: Pay = uncounted) -> Reply:
        reply = super().ask(call, pay)
        if reply.usage:
            self._earlier_tokens = reply.usage.input + reply.usage.output
        return reply

    def worst_case(self, call: Call, *, batch: bool = False) -> float:
        """Return the cost if all is billed as audio, nothing is cached, and the reply runs on."""
        import genai_prices

        assert isinstance(call, SpokenCall)
        input_tokens = self._earlier_tokens + len(call.system.encode()) + call.most_input_tokens
        all_audio = genai_prices.Usage(
            input_tokens=input_tokens,
            input_audio_tokens=input_tokens,
            output_tokens=call.max_tokens,
            output_audio_tokens=call.max_tokens,
        )
        dollars = prices.listed_cost(self.model, all_audio)
        if dollars is None:
            return prices.counted(self.model, Usage(input_tokens, call.max_tokens))
        return dollars
