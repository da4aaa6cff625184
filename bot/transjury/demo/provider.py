"""The demo's stand-in for a model."""

from dataclasses import dataclass
from datetime import date

from transjury_providers import Call, Model, Reply


@dataclass(frozen=True)
class SampleProvider:
    """A provider that answers from a table. `translations` maps each source to its answer."""

    model: Model
    translations: dict[str, str]

    def check(self, today: date) -> None:
        """Do nothing: there is no key to check, and a sample never retires."""

    def send(self, call: Call) -> Reply:
        prompt = call.turns[-1].text.rstrip()
        # The prompt ends with the source. One source can be the end of another.
        candidates = [source for source in self.translations if prompt.endswith(source)]
        answer = self.translations[max(candidates, key=len)]
        assert self.model.price is not None
        characters = len(call.system or "") + len(prompt) + len(answer)
        return Reply(answer, cost=characters * self.model.price.input / 1e6)
