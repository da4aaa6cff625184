"""Gemini through Google's SDK: audio in a request, and the Live API."""

import re
from contextlib import AsyncExitStack
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

from transjury_providers.calls import Model, Status, Usage
from transjury_providers.errors import ProviderError, TransientError
from transjury_providers.speech.conversation import Conversation, SpokenCall, SpokenReply
from transjury_providers.speech.prices import audio_cost

_RATE = 16_000
_CHUNK_BYTES = 32_000
_STATUS: dict[object, Status] = {
    types.FinishReason.STOP: "ok",
    types.FinishReason.MAX_TOKENS: "truncated",
}


class _Gemini(Conversation):
    def _client(self, stack: AsyncExitStack) -> genai.client.AsyncClient:
        host = re.sub(r"/v1\w*(/openai)?/?$", "", self._url)  # from the chat endpoint's URL
        options = types.HttpOptions(base_url=host, api_version="v1beta")
        self._api = genai.Client(api_key=self._key, vertexai=False, http_options=options)
        stack.push_async_callback(self._api.aio.aclose)
        return self._api.aio

    def _settings(self, call: SpokenCall) -> dict[str, Any]:
        return {"system_instruction": call.system or None, "temperature": self._voicing.temperature}

    def _failure(self, error: Exception, seconds: float) -> ProviderError:
        if isinstance(error, httpx2.ConnectError):
            return TransientError(f"The server of {self._model.id} cannot be reached.")
        if isinstance(error, errors.APIError):
            said = str(error.message or error.details)[:300]
            return self._refusal(401 if "API key" in said else error.code or 0, said)
        return super()._failure(error, seconds)


class GeminiAudio(_Gemini):
    takes = frozenset({"system_instruction", "temperature"})

    async def _open(self, stack: AsyncExitStack, call: SpokenCall) -> None:
        self._models = self._client(stack).models
        self._history: list[Any] = []

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        if call.audio:
            data = call.audio.encode(_RATE, container="WAV")
            part = types.Part.from_bytes(data=data, mime_type="audio/wav")
        else:
            part = types.Part(text=call.text)
        self._history.append(types.Content(role="user", parts=[part]))
        config = types.GenerateContentConfig(
            **self._settings(call),
            max_output_tokens=call.max_tokens,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        response = await self._models.generate_content(
            model=self._model.id, contents=self._history, config=config
        )
        answer = (response.candidates or [types.Candidate()])[0]
        self._history += [answer.content] if answer.content else []
        counts = response.usage_metadata
        bill = (
            _bill(self._model, counts, counts.candidates_token_count, None)
            if counts
            else (None, None)
        )
        return SpokenReply(response.text or "", _STATUS.get(answer.finish_reason, "refused"), *bill)


class GeminiLive(_Gemini):
    """Live models answer in audio alone, so the text is their own transcript of it."""

    takes = frozenset({"system_instruction", "temperature", "voice"})

    async def _open(self, stack: AsyncExitStack, call: SpokenCall) -> None:
        voice: Any = {
            "voice_config": {"prebuilt_voice_config": {"voice_name": self._voicing.voice}}
        }
        # One file is one turn, whatever its pauses.
        detection = types.AutomaticActivityDetection(disabled=self._voicing.has_audio)
        config = types.LiveConnectConfig(
            **self._settings(call),
            response_modalities=[types.Modality.AUDIO],
            speech_config=voice if self._voicing.voice else None,
            input_audio_transcription=types.AudioTranscriptionConfig(),
            output_audio_transcription=types.AudioTranscriptionConfig(),
            realtime_input_config=types.RealtimeInputConfig(automatic_activity_detection=detection),
        )
        connecting = self._client(stack).live.connect(model=self._model.id, config=config)
        self._session = await stack.enter_async_context(connecting)

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        await self._say(call)
        said, heard = "", ""
        bill: tuple[Usage | None, float | None] = (None, None)
        async for message in self._session.receive():
            content = message.server_content or types.LiveServerContent()
            if content.model_turn or content.output_transcription:
                self._note_output()
            said += _text(content.output_transcription)
            heard += _text(content.input_transcription)
            if counts := message.usage_metadata:
                spoken = counts.response_tokens_details
                bill = _bill(self._model, counts, counts.response_token_count, spoken)
        return SpokenReply(said.strip(), "ok", *bill, heard=heard.strip() or None)

    async def _say(self, call: SpokenCall) -> None:
        send = self._session.send_realtime_input
        if not self._voicing.has_audio:
            await send(text=call.text)
            return
        await send(activity_start=types.ActivityStart())
        if call.audio:
            data = call.audio.encode(_RATE)
            for start in range(0, len(data), _CHUNK_BYTES):
                chunk = data[start : start + _CHUNK_BYTES]
                await send(audio=types.Blob(data=chunk, mime_type=f"audio/pcm;rate={_RATE}"))
        else:
            await send(text=call.text)
        await send(activity_end=types.ActivityEnd())


def _text(transcription: types.Transcription | None) -> str:
    return (transcription.text or "") if transcription else ""


def _bill(
    model: Model,
    counts: types.UsageMetadata | types.GenerateContentResponseUsageMetadata,
    answered: int | None,
    spoken: list[types.ModalityTokenCount] | None,
) -> tuple[Usage, float | None]:
    usage = Usage(
        counts.prompt_token_count or 0,
        (answered or 0) + (counts.thoughts_token_count or 0),
        counts.cached_content_token_count or 0,
    )
    return usage, audio_cost(
        model,
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        input_audio_tokens=_audio_tokens(counts.prompt_tokens_details),
        output_audio_tokens=_audio_tokens(spoken),
        cache_audio_read_tokens=_audio_tokens(counts.cache_tokens_details),
    )


def _audio_tokens(details: list[types.ModalityTokenCount] | None) -> int:
    audio = (each for each in details or () if each.modality == types.MediaModality.AUDIO)
    return sum(each.token_count or 0 for each in audio)
