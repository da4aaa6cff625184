"""Putting a case's texts to a chat model, in order, as one conversation."""

from dataclasses import replace

from transjury.llm.executor import Executor
from transjury.llm.reply_limit import MOST_TOKENS
from transjury.suites.cases import Case
from transjury.suites.progress import RunningCase
from transjury.suites.results import Latency
from transjury_providers import Call, Model, ProviderError, Turn
from transjury_providers.error_text import rejects_parameter

_SETTINGS_TAKEN = frozenset({"system_instruction", "temperature"})
_THINKING_TOKENS = 4_096
# All cases start at once, so a limit that is too small would be paid for in every one.
_LEAST_LIMIT_AT_A_VENDOR = 8_192


def translate_by_chat(executor: Executor, case: Case, plain: Model, progress: RunningCase) -> None:
    """Add an output to `progress` for each input. `plain` is the model without a temperature."""
    progress.warn_of_unsent_settings(case, plain, _SETTINGS_TAKEN)
    model = with_temperature(plain, case)
    instruction = case.config.system_instruction or ""
    turns: list[Turn] = []
    for item in case.inputs:
        text = item.text_content or ""
        turns.append(Turn("user", text))
        call = Call(tuple(turns), instruction, max_tokens=_reply_limit(model, text))
        try:
            reply = executor.ask(model, call, progress.count_cost)
        except ProviderError as error:
            if model == plain or not rejects_parameter(error, "temperature"):
                raise
            progress.warnings.append(f"{model.id} refuses temperature; it ran without.")
            model = plain
            reply = executor.ask(model, call, progress.count_cost)
        progress.add_output(item, reply, Latency(total=reply.latency_ms))
        if reply.text.strip():  # vendors refuse an empty turn
            turns.append(Turn("assistant", reply.text))


def with_temperature(model: Model, case: Case) -> Model:
    """Return the model with the case's temperature, if the case sets one."""
    if case.config.temperature is None:
        return model
    return replace(model, parameters={"temperature": case.config.temperature})


def _reply_limit(model: Model, text: str) -> int:
    limit = min(_THINKING_TOKENS + len(text.encode()), MOST_TOKENS)
    return limit if model.base_url else max(limit, _LEAST_LIMIT_AT_A_VENDOR)
