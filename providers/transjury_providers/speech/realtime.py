"""OpenAI's Realtime API, on the GA protocol."""

import asyncio
import base64
import json
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import openai
from openai.resources.realtime import AsyncRealtime
from websockets.exceptions import ConnectionClosed

from transjury_providers.calls import Status, Usage
from transjury_providers.errors import ProviderError
from transjury_providers.speech.conversation import Conversation, SpokenCall, SpokenReply
from transjury_providers.speech.prices import audio_cost

if TYPE_CHECKING:
    from transjury_providers.speech.audio import Audio

QUIET_SECONDS = 1.0  # with no event for this long, the turn detector has heard everything
TRANSCRIPT_SECONDS = 10.0
_MAX_OUTPUT_TOKENS = 4_096
_CHUNK_BYTES = 48_000
# A case's name for a format: the API's description, the sample rate and libsndfile's coding.
_FORMATS: dict[str | None, tuple[dict[str, Any], int, str]] = {
    "g711_ulaw": ({"type": "audio/pcmu"}, 8_000, "ULAW"),
    "g711_alaw": ({"type": "audio/pcma"}, 8_000, "ALAW"),
}
_PCM = ({"type": "audio/pcm", "rate": 24_000}, 24_000, "PCM_16")
_INCOMPLETE: dict[str, Status] = {"max_output_tokens": "truncated", "content_filter": "refused"}
_HTTP_TWINS = {"invalid_api_key": 401, "rate_limit_exceeded": 429, "server_error": 500}
_TRANSCRIBED = (
    "conversation.item.input_audio_transcription.completed",
    "conversation.item.input_audio_transcription.failed",
)


@dataclass
class _Turn:
    """What the server has said since the input began. A transcript is None until it arrives."""

    said: list[str] = field(default_factory=list)
    transcripts: dict[str, str | None] = field(default_factory=dict)
    speaking: bool = False
    response: dict[str, Any] | None = None


class Realtime(Conversation):
    """It speaks only when a voice is set; text is a tenth of the price."""

    takes = frozenset(
        {"system_instruction", "voice", "turn_detection", "input_audio_transcription"}
        | {"input_audio_format", "output_audio_format"}
    )

    async def _open(self, stack: AsyncExitStack, call: SpokenCall) -> None:
        api = _api(self._url, self._key, elsewhere=bool(self._model.base_url))
        self._line = await stack.enter_async_context(api.connect(model=self._model.id))
        self._now = _Turn()
        with suppress(ConnectionClosed):  # the reason for closing is still there to be read
            await self._send("session.update", session=self._session(call))
        while await self._receive() != "session.updated":
            pass

    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        self._now = turn = _Turn()
        if call.audio:
            await self._play(call.audio)
        else:
            content = [{"type": "input_text", "text": call.text}]
            item = {"type": "message", "role": "user", "content": content}
            await self._send("conversation.item.create", item=item)
        limit = min(call.max_tokens, _MAX_OUTPUT_TOKENS)
        await self._send("response.create", response={"max_output_tokens": limit})
        while turn.response is None:
            await self._receive()
        total_ms = self._elapsed_ms()
        status = self._status(turn.response)
        await self._await_transcripts()
        usage, cost = self._bill(turn.response.get("usage"), call)
        heard = " ".join(filter(None, turn.transcripts.values())) or None
        return SpokenReply("".join(turn.said), status, usage, cost, heard=heard, total_ms=total_ms)

    def _session(self, call: SpokenCall) -> dict[str, Any]:
        voicing = self._voicing
        listening: dict[str, Any] = {
            "format": _FORMATS.get(voicing.input_audio_format, _PCM)[0],
            # Left to answer by itself, the detector would cut the reply at a pause in the file.
            "turn_detection": voicing.turn_detection
            and {**voicing.turn_detection, "create_response": False, "interrupt_response": False},
        }
        if voicing.input_audio_transcription:
            listening["transcription"] = {"model": voicing.input_audio_transcription}
        speaking: dict[str, Any] = {"format": _FORMATS.get(voicing.output_audio_format, _PCM)[0]}
        if voicing.voice:
            speaking["voice"] = voicing.voice
        return {
            "type": "realtime",
            "instructions": call.system,
            "output_modalities": ["audio" if voicing.voice else "text"],
            "audio": {"input": listening, "output": speaking},
        }

    async def _play(self, audio: "Audio") -> None:
        if detector := self._voicing.turn_detection:
            audio = audio.then_silence(detector.get("silence_duration_ms", 500) / 1000 + 0.5)
        data = audio.encode(*_FORMATS.get(self._voicing.input_audio_format, _PCM)[1:])
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = base64.b64encode(data[start : start + _CHUNK_BYTES]).decode()
            await self._send("input_audio_buffer.append", audio=chunk)
        if detector:
            # It works through a file faster than real time, and reports only starts and stops.
            quiet = QUIET_SECONDS + audio.seconds / 10
            with suppress(TimeoutError):
                while True:
                    await asyncio.wait_for(self._receive(), quiet)
            self._started += quiet  # our wait, not the model's
        # The detector commits what it took for speech, and an empty commit is an error.
        if self._now.speaking or not self._now.transcripts:
            await self._send("input_audio_buffer.commit")

    async def _await_transcripts(self) -> None:
        """Recognition runs beside the response, and may end after it."""
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(TRANSCRIPT_SECONDS):
                while (
                    self._voicing.input_audio_transcription
                    and None in self._now.transcripts.values()
                ):
                    await self._receive()

    async def _send(self, kind: str, **fields: Any) -> None:
        await self._line.send_raw(json.dumps({"type": kind} | fields))

    async def _receive(self) -> str:
        event = json.loads(await self._line.recv_bytes())
        kind: str = event["type"]
        turn = self._now
        if kind == "error":
            raise self._error(event["error"])
        if kind.startswith("response.") and kind.endswith(".delta"):
            self._note_output()
        if kind in ("response.output_text.delta", "response.output_audio_transcript.delta"):
            turn.said.append(event["delta"])
        elif kind == "response.done":
            turn.response = event["response"]
        elif kind == "input_audio_buffer.speech_started":
            turn.speaking = True
        elif kind == "input_audio_buffer.committed" and event.get("item_id"):
            turn.speaking, turn.transcripts[event["item_id"]] = False, None
        elif kind in _TRANSCRIBED and event["item_id"] in turn.transcripts:  # not an earlier turn's
            turn.transcripts[event["item_id"]] = event.get("transcript", "").strip()
        return kind

    def _status(self, response: dict[str, Any]) -> Status:
        details = response.get("status_details") or {}
        if response["status"] == "completed":
            return "ok"
        if details.get("reason") in _INCOMPLETE:
            return _INCOMPLETE[details["reason"]]
        raise self._error(details.get("error") or {"message": f"It was {response['status']}."})

    def _error(self, error: dict[str, Any]) -> ProviderError:
        said = str(error.get("message") or error.get("code"))
        status = _HTTP_TWINS.get(error.get("code") or error.get("type", ""))
        return self._refusal(status, said) if status else ProviderError(f"Realtime: {said}")

    def _bill(self, counts: Any, call: SpokenCall) -> tuple[Usage | None, float | None]:
        if not counts:
            return None, None
        heard = counts.get("input_token_details") or {}
        usage = Usage(
            counts["input_tokens"], counts["output_tokens"], heard.get("cached_tokens", 0)
        )
        cost = audio_cost(
            self._model,
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            input_audio_tokens=heard.get("audio_tokens", 0),
            output_audio_tokens=(counts.get("output_token_details") or {}).get("audio_tokens", 0),
            cache_audio_read_tokens=(heard.get("cached_tokens_details") or {}).get(
                "audio_tokens", 0
            ),
        )
        if call.audio and cost is not None and self._voicing.input_audio_transcription:
            recogniser = replace(self._model, id=self._voicing.input_audio_transcription)
            seconds = call.audio.seconds
            cost += audio_cost(recogniser, audio_seconds=seconds, input_audio_seconds=seconds) or 0
        return usage, cost


@cache
def _api(url: str, key: str, *, elsewhere: bool) -> AsyncRealtime:
    """Shared between event loops, which is safe as long as it makes no HTTP request."""
    api = openai.AsyncOpenAI(api_key=key, websocket_base_url=url)
    if elsewhere:
        api.organization = api.project = None
        api._custom_headers = {}  # OPENAI_CUSTOM_HEADERS can hold a gateway's key
    return api.realtime
