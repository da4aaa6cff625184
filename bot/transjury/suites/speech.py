"""Putting a case's recordings and texts to a speech model, in order, as one conversation."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from transjury.llm.executor import Executor
from transjury.llm.models import NotSetUpError
from transjury.llm.reply_limit import MOST_TOKENS
from transjury.suites.cases import Case, Input
from transjury.suites.folder import Suite
from transjury.suites.progress import RunningCase
from transjury.suites.results import Latency
from transjury_providers import Model, Turn
from transjury_providers.errors import MissingExtraError
from transjury_providers.speech.calls import SpeechSettings, SpokenCall, SpokenReply
from transjury_providers.speech.client import SpeechClient
from transjury_providers.speech.protocols import load_protocol
from transjury_providers.vendors import SpeechProtocol

if TYPE_CHECKING:
    from transjury_providers.speech.conversation import Conversation


def translate_by_speech(
    executor: Executor,
    suite: Suite,
    case: Case,
    model: Model,
    protocol: SpeechProtocol,
    environ: Mapping[str, str],
    progress: RunningCase,
) -> None:
    """Add an output to `progress` for each input."""
    # Every recording is read before anything is paid for.
    calls = [_spoken_call(suite, case, item) for item in case.inputs]
    conversation = conversation_class(protocol)(model, environ, _settings(case))
    progress.warn_of_unsent_settings(case, model, conversation.takes)
    with closing(conversation):
        client = SpeechClient(model, conversation)
        client.check(executor.clients.today)
        for item, call in zip(case.inputs, calls, strict=True):
            reply = executor.ask_once(client, call, progress.count_cost)
            assert isinstance(reply, SpokenReply)
            latency = Latency(first_byte=reply.first_byte_ms, total=reply.total_ms)
            progress.add_output(item, reply, latency, reply.heard)


def conversation_class(protocol: SpeechProtocol) -> type["Conversation"]:
    """Import a protocol's class. Raises `NotSetUpError` if its SDK is not installed."""
    try:
        return load_protocol(protocol)
    except MissingExtraError as error:
        raise NotSetUpError(str(error)) from None


def _settings(case: Case) -> SpeechSettings:
    config = case.config
    recogniser = config.input_audio_transcription
    detector = config.turn_detection
    return SpeechSettings(
        has_audio=bool(case.recordings),
        temperature=config.temperature,
        voice=config.voice,
        input_audio_format=config.input_audio_format,
        output_audio_format=config.output_audio_format,
        input_audio_transcription=recogniser.model if recogniser else None,
        turn_detection=detector.settings() if detector else None,
    )


def _spoken_call(suite: Suite, case: Case, item: Input) -> SpokenCall:
    from transjury_providers.speech.audio import read_audio

    if item.type == "audio":
        text = ""
        audio = read_audio(suite.recording(item.audio_file or ""))
    else:
        text = item.text_content or ""
        audio = None
    call = SpokenCall(
        (Turn("user", text),),
        case.config.system_instruction or "",
        audio=audio,
        source_language=item.source_language,
        target_language=item.target_language,
    )
    return replace(call, max_tokens=min(call.max_tokens + call.most_input_tokens, MOST_TOKENS))
