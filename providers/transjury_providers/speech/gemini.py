"""Gemini through Google's SDK: audio in a request, and the Live API."""

import re
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

from transjury_providers.calls import Status
from transjury_providers.errors import ProviderError
from transjury_providers.prices import listed_cost
from transjury_providers.speech.audio import Audio
from transjury_providers.speech.calls import SpokenCall, SpokenReply
from transjury_providers.speech.conversation import Conversation
from transjury_providers.usage import as_usage, read_counts

_RATE = 16_000
_CHUNK_BYTES = 32_000
_STATUS: dict[object, Status] = {
    types.FinishReason.STOP: "ok",
    types.FinishReason.MAX_TOKENS: "truncated",
}
# The Live API has its own names for two counts. genai-prices reads those of a plain request.
_PLAIN_NAMES = {
    "responseTokenCount": "candidatesTokenCount",
    "responseTokensDetails": "candidatesTokensDetails",
}

_Counts = types.UsageMetadata | types.GenerateContentResponseUsageMetadata


class _Gemini(Conversation):
    def _new_client(self, resources: AsyncExitStack) -> genai.client.AsyncClient:
        # The vendor's URL is that of its chat protocol. This SDK wants only the host.
        host = re.sub(r"/v1\w*(/openai)?/?$", "", self._endpoint.url)
        options = types.HttpOptions(base_url=host, api_version="v1beta")
        self._api = genai.Client(api_key=self._endpoint.key, vertexai=False, http_options=options)
        resources.push_async_callback(self._api.aio.aclose)
        return self._api.aio

    def _priced(self, reply: SpokenReply, metadata: _Counts | None) -> SpokenReply:
        """Return the reply with its usage and cost."""
        if metadata is None:
            return reply
        reported = metadata.model_dump(mode="json", by_alias=True, exclude_none=True)
        renamed = {_PLAIN_NAMES.get(name, name): value for name, value in reported.items()}
        counts = read_counts({"usageMetadata": renamed}, "google")
        if counts is None:
            return reply
        return replace(reply, usage=as_usage(counts), cost=listed_cost(self._model, counts))

    def _our_error(self, error: Exception, time_limit: float) -> ProviderError:
        if isinstance(error, httpx2.ConnectError):
            return self._unreachable()
        if isinstance(error, errors.APIError):
            return self._error_for(error.code or 0, error.message or error.details)
        return super()._our_error(error, time_limit)


class GeminiAudio(_Gemini):
    """Plain requests, each of which carries the whole conversation so far."""

    takes = frozenset({"system_instruction", "temperature"})

    async def _open(self, resources: AsyncExitStack, call: SpokenCall) -> None:
        self._models = self._new_client(resources).models
        self._history: list[Any] = []

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        if call.audio:
            data = call.audio.encode(_RATE, container="WAV")
            part = types.Part.from_bytes(data=data, mime_type="audio/wav")
        else:
            part = types.Part(text=call.text)
        self._history.append(types.Content(role="user", parts=[part]))
        config = types.GenerateContentConfig(
            system_instruction=call.system or None,
            temperature=self._settings.temperature,
            max_output_tokens=call.max_tokens,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        response = await self._models.generate_content(
            model=self._model.id, contents=self._history, config=config
        )
        answer = response.candidates[0] if response.candidates else types.Candidate()
        if answer.content:
            self._history.append(answer.content)
        status = _STATUS.get(answer.finish_reason, "refused")
        return self._priced(SpokenReply(response.text or "", status), response.usage_metadata)


class GeminiLive(_Gemini):
    """The Live API. Its models answer in audio alone, so the text is their transcript of that."""

    takes = frozenset({"system_instruction", "temperature", "voice"})

    async def _open(self, resources: AsyncExitStack, call: SpokenCall) -> None:
        # One file is one turn, whatever its pauses.
        detection = types.AutomaticActivityDetection(disabled=self._settings.has_audio)
        config = types.LiveConnectConfig(
            system_instruction=call.system or None,
            temperature=self._settings.temperature,
            response_modalities=[types.Modality.AUDIO],
            speech_config=_speech_config(self._settings.voice),
            input_audio_transcription=types.AudioTranscriptionConfig(),
            output_audio_transcription=types.AudioTranscriptionConfig(),
            realtime_input_config=types.RealtimeInputConfig(automatic_activity_detection=detection),
        )
        connecting = self._new_client(resources).live.connect(model=self._model.id, config=config)
        self._session = await resources.enter_async_context(connecting)

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        await self._send_input(call)
        said = ""
        heard = ""
        metadata = None
        async for message in self._session.receive():
            content = message.server_content or types.LiveServerContent()
            if content.model_turn or content.output_transcription:
                self._note_output()
            said += _text_of(content.output_transcription)
            heard += _text_of(content.input_transcription)
            metadata = message.usage_metadata or metadata
        return self._priced(SpokenReply(said.strip(), heard=heard.strip() or None), metadata)

    async def _send_input(self, call: SpokenCall) -> None:
        send = self._session.send_realtime_input
        if not self._settings.has_audio:
            await send(text=call.text)
            return
        # The server's detection is off, so we mark where the turn starts and ends.
        await send(activity_start=types.ActivityStart())
        if call.audio:
            await self._send_audio(call.audio)
        else:
            await send(text=call.text)
        await send(activity_end=types.ActivityEnd())

    async def _send_audio(self, audio: Audio) -> None:
        data = audio.encode(_RATE)
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = data[start : start + _CHUNK_BYTES]
            blob = types.Blob(data=chunk, mime_type=f"audio/pcm;rate={_RATE}")
            await self._session.send_realtime_input(audio=blob)


def _speech_config(voice: str | None) -> types.SpeechConfig | None:
    if not voice:
        return None
    named_voice = types.PrebuiltVoiceConfig(voice_name=voice)
    return types.SpeechConfig(voice_config=types.VoiceConfig(prebuilt_voice_config=named_voice))


def _text_of(transcription: types.Transcription | None) -> str:
    if transcription is None:
        return ""
    return transcription.text or ""
