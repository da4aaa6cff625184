"""What the speech protocols share. A conversation is a `Provider`, so `Client` retries it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from transjury_providers.calls import Call, Model, Reply
from transjury_providers.endpoints import Endpoint, key_variable
from transjury_providers.error_text import error_for
from transjury_providers.errors import (
    LostReplyError,
    ProviderError,
    TransientError,
)

if TYPE_CHECKING:
    from transjury_providers.speech.audio import Audio

TURN_SECONDS = 60.0  # plus twice the length of the recording


@dataclass(frozen=True)
class Voicing:
    """A conversation's settings. `turn_detection` is in the Realtime API's own terms."""

    has_audio: bool = False
    temperature: float | None = None
    voice: str | None = None
    input_audio_format: str | None = None
    output_audio_format: str | None = None
    input_audio_transcription: str | None = None
    turn_detection: Mapping[str, Any] | None = field(default=None, hash=False)


@dataclass(frozen=True)
class SpokenCall(Call):
    """Only the last turn is sent, as `audio` if there is any; the conversation holds the rest."""

    audio: "Audio | None" = None
    source_language: str | None = None
    target_language: str | None = None

    @property
    def cacheable(self) -> bool:
        return False

    @property
    def text(self) -> str:
        return self.turns[-1].text


@dataclass(frozen=True)
class SpokenReply(Reply):
    """Its times are counted from when the input is sent, after connecting."""

    heard: str | None = None
    first_byte_ms: float | None = None
    total_ms: float | None = None


class Conversation(ABC):
    """One thread's turns with one model, in order. Close it when they are over."""

    takes: ClassVar[frozenset[str]]  # of Voicing's fields, and "system_instruction"

    def __init__(self, model: Model, url: str, key: str, voicing: Voicing) -> None:
        self._model, self._url, self._key, self._voicing = model, url, key, voicing
        self._endpoint = Endpoint(url, key, key_variable(model))
        self._loop = asyncio.Runner()
        self._opened: AsyncExitStack | None = None
        self._answered = False
        self._started = 0.0
        self._first_byte_ms: float | None = None

    def check(self, today: date) -> None:  # noqa: B027
        """These protocols have no free way to ask."""

    def send(self, call: Call) -> SpokenReply:
        assert isinstance(call, SpokenCall)
        seconds = TURN_SECONDS + (2 * call.audio.seconds if call.audio else 0)
        try:
            reply = self._loop.run(asyncio.wait_for(self._turn(call), seconds))
        except Exception as error:
            failure = self._failure(error, seconds)
            self._hang_up()
            if self._answered and isinstance(failure, TransientError):
                # A new connection would not remember the earlier turns.
                failure = LostReplyError(str(failure))
            raise failure from None
        self._answered = True
        return replace(reply, text=self._without_key(reply.text))

    def close(self) -> None:
        self._hang_up()
        self._loop.close()

    @abstractmethod
    async def _open(self, stack: AsyncExitStack, call: SpokenCall) -> None: ...

    @abstractmethod
    async def _exchange(self, call: SpokenCall) -> SpokenReply: ...

    async def _turn(self, call: SpokenCall) -> SpokenReply:
        if self._opened is None:
            self._opened = AsyncExitStack()
            await self._open(self._opened, call)
        self._started, self._first_byte_ms = time.perf_counter(), None
        reply = await self._exchange(call)
        total = reply.total_ms or self._elapsed_ms()
        return replace(reply, first_byte_ms=self._first_byte_ms, total_ms=total)

    def _note_output(self) -> None:
        if self._first_byte_ms is None:
            self._first_byte_ms = self._elapsed_ms()

    def _elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._started) * 1000, 1)

    def _hang_up(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            with suppress(Exception):  # the replies are paid for, however the line ends
                self._loop.run(opened.aclose())

    def _failure(self, error: Exception, seconds: float) -> ProviderError:
        match error:
            case ProviderError():
                return type(error)(self._without_key(str(error))[:400])
            case TimeoutError():
                return LostReplyError(f"No reply within {seconds:.0f} seconds.")
            case InvalidStatus():
                said = bytes(error.response.body).decode(errors="replace")
                return self._refusal(error.response.status_code, said)
            case ConnectionClosed():
                return LostReplyError(self._without_key(f"The connection closed: {error}"))
            case OSError() | WebSocketException():
                return TransientError(f"The server of {self._model.id} cannot be reached.")
        return LostReplyError(self._without_key(f"{type(error).__name__}: {error}")[:400])

    def _refusal(self, status: int, said: str) -> ProviderError:
        return error_for(status, said, self._model, self._endpoint)

    def _without_key(self, text: str) -> str:
        return self._endpoint.hide_key(text)
