"""A case's inputs put to its model in order, in one conversation."""

import threading
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pydantic.alias_generators import to_camel

from transjury.runs.calling import Executor
from transjury.suites import models
from transjury.suites.cases import Case, Input
from transjury.suites.folder import Suite
from transjury.suites.results import Latency, Output, TokenUsage
from transjury_providers import Call, Model, ProviderError, Reply, Turn
from transjury_providers.error_text import rejects_parameter
from transjury_providers.errors import MissingExtraError
from transjury_providers.speech.calls import SpeechSettings, SpokenCall, SpokenReply
from transjury_providers.speech.client import SpeechClient
from transjury_providers.speech.protocols import load_protocol
from transjury_providers.vendors import SpeechProtocol

if TYPE_CHECKING:
    from transjury_providers.speech.conversation import Conversation

_SESSIONS = 64
_MOST_TOKENS = 32_000
_ROOM_TO_THINK = 8_192
_CHAT_TAKES = frozenset({"system_instruction", "temperature"})


@dataclass
class Progress:
    """What a case has so far. It is kept when a later step fails."""

    outputs: list[Output] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def count(self, call: Call, reply: Reply) -> None:
        self.costs.append(reply.cost)


@dataclass
class Translators:
    """Shared by all cases, so that each model has one client and one pace."""

    executor: Executor
    environ: Mapping[str, str]

    def __post_init__(self) -> None:
        self._sessions = threading.Semaphore(_SESSIONS)

    def prepare(self, case: Case, model: Model) -> None:
        """Import and open all that the case needs. Free, and instant the second time."""
        protocol = models.speech_protocol(case)
        if protocol is None:
            self.executor.client(_with_temperature(model, case))
        else:
            _conversation_class(protocol)

    def translate(self, suite: Suite, case: Case, model: Model, progress: Progress) -> None:
        protocol = models.speech_protocol(case)
        if protocol is None:
            progress.warnings += _not_sent(case, model, _CHAT_TAKES)
            self._chat(case, model, progress)
        else:
            with self._sessions:
                self._converse(suite, case, model, protocol, progress)

    def _chat(self, case: Case, plain: Model, progress: Progress) -> None:
        model = _with_temperature(plain, case)
        turns: list[Turn] = []
        for item in case.inputs:
            text = item.text_content or ""
            turns.append(Turn("user", text))
            limit = min(4_096 + len(text.encode()), _MOST_TOKENS)
            if not model.base_url:  # all cases start at once, so a small limit would cut off many
                limit = max(limit, _ROOM_TO_THINK)
            call = Call(tuple(turns), case.config.system_instruction or "", max_tokens=limit)
            try:
                reply = self.executor.ask(model, call, progress.count)
            except ProviderError as error:
                if model == plain or not rejects_parameter(error, "temperature"):
                    raise
                progress.warnings.append(f"{model.id} refuses temperature; it ran without.")
                model = plain
                reply = self.executor.ask(model, call, progress.count)
            _record(progress, item, reply, Latency(total=reply.latency_ms))
            if reply.text.strip():  # vendors refuse an empty turn
                turns.append(Turn("assistant", reply.text))

    def _converse(
        self, suite: Suite, case: Case, model: Model, protocol: SpeechProtocol, progress: Progress
    ) -> None:
        # Every recording is read before anything is paid for.
        calls = [_spoken_call(suite, case, item) for item in case.inputs]
        conversation = self._conversation(case, model, protocol)
        progress.warnings += _not_sent(case, model, conversation.takes)
        with closing(conversation):
            client = SpeechClient(model, conversation)
            client.check(self.executor.today)
            for item, call in zip(case.inputs, calls, strict=True):
                reply = self.executor.ask_once(client, call, progress.count)
                assert isinstance(reply, SpokenReply)
                latency = Latency(first_byte=reply.first_byte_ms, total=reply.total_ms)
                _record(progress, item, reply, latency, reply.heard)

    def _conversation(self, case: Case, model: Model, protocol: SpeechProtocol) -> "Conversation":
        config = case.config
        recogniser, detector = config.input_audio_transcription, config.turn_detection
        settings = SpeechSettings(
            has_audio=bool(case.recordings),
            temperature=config.temperature,
            voice=config.voice,
            input_audio_format=config.input_audio_format,
            output_audio_format=config.output_audio_format,
            input_audio_transcription=recogniser.model if recogniser else None,
            turn_detection=detector.settings() if detector else None,
        )
        return _conversation_class(protocol)(model, self.environ, settings)


def _spoken_call(suite: Suite, case: Case, item: Input) -> SpokenCall:
    from transjury_providers.speech.audio import read_audio

    is_audio = item.type == "audio"
    call = SpokenCall(
        (Turn("user", "" if is_audio else item.text_content or ""),),
        case.config.system_instruction or "",
        audio=read_audio(suite.recording(item.audio_file or "")) if is_audio else None,
        source_language=item.source_language,
        target_language=item.target_language,
    )
    return replace(call, max_tokens=min(call.max_tokens + call.most_input_tokens, _MOST_TOKENS))


def _record(
    progress: Progress, item: Input, reply: Reply, latency: Latency, heard: str | None = None
) -> None:
    usage = reply.usage and TokenUsage(
        input_tokens=reply.usage.input,
        output_tokens=reply.usage.output,
        total_tokens=reply.usage.input + reply.usage.output,
    )
    fault = reply.status if reply.status != "ok" else not reply.text.strip() and "empty"
    progress.outputs.append(
        Output(
            input_id=item.id,
            input_transcription=heard or item.said,
            output_transcription=reply.text,
            expected_transcription=item.expected_transcription,
            latency=latency,
            token_usage=usage,
            cost=reply.cost,
            fault=f"The reply to {item.id} was {fault}." if fault else None,
        )
    )


def _not_sent(case: Case, model: Model, takes: frozenset[str]) -> list[str]:
    given = [name for name, value in case.config if value not in (None, {}) and name != "model"]
    names = [to_camel(name) if "_" in name else name for name in given if name not in takes]
    if (detector := case.config.turn_detection) and "turn_detection" in takes:
        names += [f"turnDetection.{name}" for name in detector.idle_keys()]
    return [f"Not sent to {model.id}, which does not take it: {name}." for name in names]


def _with_temperature(model: Model, case: Case) -> Model:
    temperature = case.config.temperature
    return replace(model, parameters={} if temperature is None else {"temperature": temperature})


def _conversation_class(protocol: SpeechProtocol) -> type["Conversation"]:
    try:
        return load_protocol(protocol)
    except MissingExtraError as error:
        raise models.NotSetUpError(str(error)) from None
