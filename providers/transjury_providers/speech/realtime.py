"""OpenAI's Realtime API, on the GA protocol."""

import asyncio
import base64
import json
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import cache
from typing import Any

import genai_prices
import openai
from openai.resources.realtime import AsyncRealtime
from websockets.exceptions import ConnectionClosed

from transjury_providers.calls import Status
from transjury_providers.endpoints import Endpoint
from transjury_providers.error_text import status_in
from transjury_providers.errors import (
    BrokenReplyError,
    LostReplyError,
    ProviderError,
    RejectedError,
    TransientError,
)
from transjury_providers.prices import listed_cost
from transjury_providers.sdk_headers import openai_headers_for_another_server
from transjury_providers.speech.audio import Audio
from transjury_providers.speech.calls import SpokenCall, SpokenReply
from transjury_providers.speech.conversation import Conversation
from transjury_providers.speech.realtime_events import Received, audio_format, session
from transjury_providers.usage import as_usage, read_counts

# With no event for this long, the turn detector has heard everything.
QUIET_SECONDS = 1.0
TRANSCRIPT_SECONDS = 10.0
_MOST_OUTPUT_TOKENS = 4_096
_CHUNK_BYTES = 48_000
_INCOMPLETE: dict[str, Status] = {"max_output_tokens": "truncated", "content_filter": "refused"}


class Realtime(Conversation):
    takes = frozenset(
        {
            "system_instruction",
            "voice",
            "turn_detection",
            "input_audio_transcription",
            "input_audio_format",
            "output_audio_format",
        }
    )

    async def _open(self, resources: AsyncExitStack, call: SpokenCall) -> None:
        api = _shared_api(self._endpoint, is_at_openai=self._model.is_at("openai"))
        self._socket = await resources.enter_async_context(api.connect(model=self._model.id))
        self._received = Received()
        # If the server has closed the socket, its reason can still be read below.
        with suppress(ConnectionClosed):
            await self._send("session.update", session=session(self._settings, call.system))
        while await self._receive() != "session.updated":
            pass

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        received = self._received = Received()
        if call.audio:
            await self._send_audio(call.audio)
        else:
            await self._send_text(call.text)
        limit = min(call.max_tokens, _MOST_OUTPUT_TOKENS)
        await self._send("response.create", response={"max_output_tokens": limit})
        while received.response is None:
            await self._receive()
        total_ms = self._elapsed_ms()
        status = self._status_of(received.response)

        if self._settings.input_audio_transcription:
            await self._wait_for_transcripts()
        counts = read_counts({"response": received.response}, "openai", "realtime")
        return SpokenReply(
            text="".join(received.text_pieces),
            status=status,
            usage=as_usage(counts),
            cost=self._cost(counts, call),
            heard=received.heard(),
            total_ms=total_ms,
        )

    async def _send_text(self, text: str) -> None:
        content = [{"type": "input_text", "text": text}]
        item = {"type": "message", "role": "user", "content": content}
        await self._send("conversation.item.create", item=item)

    async def _send_audio(self, audio: Audio) -> None:
        detection = self._settings.turn_detection
        if detection:
            # The detector ends a turn only after this much silence.
            silence_seconds = detection.get("silence_duration_ms", 500) / 1000
            audio = audio.then_silence(silence_seconds + 0.5)
        input_format = audio_format(self._settings.input_audio_format)
        data = audio.encode(input_format.rate, input_format.coding)
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = base64.b64encode(data[start : start + _CHUNK_BYTES]).decode()
            await self._send("input_audio_buffer.append", audio=chunk)
        if detection:
            await self._wait_for_detector(audio)
        # The detector commits what it took for speech, and an empty commit is an error.
        if self._received.has_uncommitted_speech or not self._received.transcripts:
            await self._send("input_audio_buffer.commit")

    async def _wait_for_detector(self, audio: Audio) -> None:
        """Wait until the events stop. The detector never says that it has reached the end."""
        quiet_seconds = QUIET_SECONDS + audio.seconds / 10
        with suppress(TimeoutError):
            while True:
                await asyncio.wait_for(self._receive(), quiet_seconds)
        self._started += quiet_seconds  # this wait is ours, so it is no part of the latency

    async def _wait_for_transcripts(self) -> None:
        """Wait a while for the input's transcripts, which may come after the response."""
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(TRANSCRIPT_SECONDS):
                while None in self._received.transcripts.values():
                    await self._receive()

    async def _send(self, kind: str, **fields: Any) -> None:
        await self._socket.send_raw(json.dumps({"type": kind} | fields))

    async def _receive(self) -> str:
        """Take in the next event, and return its type."""
        event = json.loads(await self._socket.recv_bytes())
        kind: str = event["type"]
        if kind == "error":
            raise self._error_in_event(event["error"])
        if kind.startswith("response.") and kind.endswith(".delta"):
            self._note_output()
        self._received.add(event)
        return kind

    def _status_of(self, response: dict[str, Any]) -> Status:
        """Return the status of a response that has ended, or raise why the server ended it."""
        if response["status"] == "completed":
            return "ok"
        details = response.get("status_details") or {}
        if details.get("reason") in _INCOMPLETE:
            return _INCOMPLETE[details["reason"]]
        if not details.get("error"):
            raise LostReplyError(f"Realtime: It was {response['status']}.")
        error = self._error_in_event(details["error"])
        if type(error) is TransientError:  # the model had begun, so this may be billed
            raise BrokenReplyError(str(error))
        raise error

    def _error_in_event(self, error: dict[str, Any]) -> ProviderError:
        status = status_in(error)
        if status is None:
            return RejectedError(f"Realtime: {self._reason_in(error)}")
        return self._error_for(status, error)

    def _cost(self, counts: genai_prices.Usage | None, call: SpokenCall) -> float | None:
        """Return the cost of a turn, with that of transcribing its input."""
        if counts is None:
            return None
        dollars = listed_cost(self._model, counts)
        transcriber_id = self._settings.input_audio_transcription
        if dollars is None or call.audio is None or not transcriber_id:
            return dollars
        seconds = call.audio.seconds
        transcribed = genai_prices.Usage(audio_seconds=seconds, input_audio_seconds=seconds)
        transcriber = replace(self._model, id=transcriber_id)
        return dollars + (listed_cost(transcriber, transcribed) or 0)


@cache
def _shared_api(endpoint: Endpoint, *, is_at_openai: bool) -> AsyncRealtime:
    """Return the SDK's client. Event loops can share it, as long as it makes no HTTP request."""
    headers = {} if is_at_openai else openai_headers_for_another_server(endpoint.key)
    client = openai.AsyncOpenAI(
        api_key=endpoint.key, websocket_base_url=endpoint.url, default_headers=headers
    )
    return client.realtime
