"""What the speech protocols share. A conversation is a `Provider`, so `Client` retries it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from datetime import date
from typing import ClassVar

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from transjury_providers.calls import Call, Model
from transjury_providers.endpoints import find_endpoint
from transjury_providers.error_text import error_for, reason_in
from transjury_providers.errors import (
    BrokenReplyError,
    LostReplyError,
    ProviderError,
    TransientError,
)
from transjury_providers.speech.calls import SpeechSettings, SpokenCall, SpokenReply

# A turn may take this long, plus twice the length of its recording.
TURN_SECONDS = 60.0


class Conversation(ABC):
    """One thread's turns with one model, in order. Close it when they are over."""

    # What the protocol can send: fields of `SpeechSettings`, and "system_instruction".
    takes: ClassVar[frozenset[str]]

    def __init__(self, model: Model, environ: Mapping[str, str], settings: SpeechSettings) -> None:
        self._model = model
        self._endpoint = find_endpoint(model, environ)
        self._settings = settings
        self._loop = asyncio.Runner()
        self._resources = AsyncExitStack()
        self._is_open = False
        self._has_answered = False
        self._started = 0.0
        self._first_byte_ms: float | None = None

    def check(self, today: date) -> None:  # noqa: B027
        """Do nothing, because these protocols have no free way to ask about a model."""

    def send(self, call: Call) -> SpokenReply:
        """Return the reply to the next turn. The first turn also connects."""
        assert isinstance(call, SpokenCall)
        time_limit = TURN_SECONDS
        if call.audio:
            time_limit += 2 * call.audio.seconds
        try:
            reply = self._loop.run(asyncio.wait_for(self._take_turn(call), time_limit))
        except Exception as error:
            failure = self._our_error(error, time_limit)
            self._disconnect()
            if self._has_answered and isinstance(failure, TransientError):
                # A new connection would not remember the earlier turns, so do not try again.
                failure = LostReplyError(str(failure))
            raise failure from None
        self._has_answered = True
        return replace(reply, text=self._endpoint.hide_key(reply.text))

    def close(self) -> None:
        """End the conversation."""
        self._disconnect()
        self._loop.close()

    @abstractmethod
    async def _open(self, resources: AsyncExitStack, call: SpokenCall) -> None:
        """Connect and send the settings. Put whatever must be closed into `resources`."""

    @abstractmethod
    async def _exchange(self, call: SpokenCall) -> SpokenReply:
        """Send one turn, and wait for the whole reply."""

    async def _take_turn(self, call: SpokenCall) -> SpokenReply:
        if not self._is_open:
            await self._open(self._resources, call)
            self._is_open = True
        self._started = time.perf_counter()
        self._first_byte_ms = None
        reply = await self._exchange(call)
        total_ms = reply.total_ms or self._elapsed_ms()
        return replace(reply, first_byte_ms=self._first_byte_ms, total_ms=total_ms)

    def _note_output(self) -> None:
        """Record the time, if this is the first piece of the reply."""
        if self._first_byte_ms is None:
            self._first_byte_ms = self._elapsed_ms()

    def _elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._started) * 1000, 1)

    def _disconnect(self) -> None:
        self._is_open = False
        # The replies are paid for, so an error while closing must not lose them.
        with suppress(Exception):
            self._loop.run(self._resources.aclose())

    def _our_error(self, error: Exception, time_limit: float) -> ProviderError:
        """Return the `ProviderError` for anything that a turn raised."""
        match error:
            case ProviderError():
                return error
            case TimeoutError():
                return LostReplyError(f"No reply within {time_limit:.0f} seconds.")
            case InvalidStatus():
                body = bytes(error.response.body).decode(errors="replace")
                return self._error_for(error.response.status_code, body)
            case ConnectionClosed():
                return LostReplyError(f"The connection closed: {self._reason_in(error)}")
            case OSError() | WebSocketException() if self._is_open:
                return BrokenReplyError(f"The connection to {self._model.id} broke.")
            case OSError() | WebSocketException():
                return self._unreachable()
        return LostReplyError(f"{type(error).__name__}: {self._reason_in(error)}")

    def _unreachable(self) -> TransientError:
        return TransientError(f"The server of {self._model.id} cannot be reached.")

    def _error_for(self, status: int, body: object) -> ProviderError:
        return error_for(status, body, self._model, self._endpoint)

    def _reason_in(self, body: object) -> str:
        return reason_in(body, self._endpoint)
