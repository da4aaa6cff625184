"""What the two SDKs have in common: their settings and their errors."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx2

from transjury_providers.calls import Call, Model, Reply, Status, Usage
from transjury_providers.connection import key_variable, without_key
from transjury_providers.errors import (
    BrokenReplyError,
    FatalError,
    ForbiddenError,
    LostReplyError,
    NotFoundError,
    ProviderError,
    RateLimitError,
    TransientError,
)
from transjury_providers.prices import cache_write_cost, cost, tokens

TIMEOUT = httpx2.Timeout(900, connect=10)
CHECK_TIMEOUT_SECONDS = 20
_NEVER_SENT = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.PoolTimeout,
    httpx2.ProxyError,
    httpx2.UnsupportedProtocol,
)
_OUT_OF_CREDIT = ("insufficient_quota", "credit balance", "usage limits")
# Our own additions to a request, and the fields by which a refusal names each.
_EXTRAS = {
    "schema": "response_format|json_schema|output_config",
    "cache": "cache_control|prompt_cache",
}
_ENDINGS: dict[str, Status] = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "eos", "eos_token"), "ok"),
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded"), "truncated"),
}


class SdkProvider(ABC):
    def __init__(self, model: Model, key: str, sdk: Any) -> None:
        self._model = model
        self._key = key
        self._sdk = sdk
        self._refused: frozenset[str] = frozenset()

    def send(self, call: Call) -> Reply:
        """A refusal is free, so the call goes again without an extra that the server rejects."""
        while True:
            refused = self._refused
            try:
                with self._errors():
                    return self._measured(call, self._post(call))
            except ProviderError as error:
                named = {name for name, fields in _EXTRAS.items() if re.search(fields, str(error))}
                if type(error) is not ProviderError or named <= refused:
                    raise
                self._refused |= named

    @abstractmethod
    def _post(self, call: Call) -> Reply: ...

    @abstractmethod
    def _reply(self, body: dict[str, Any], *, batch: bool = False) -> Reply: ...

    def _batched_reply(self, body: dict[str, Any]) -> Reply | ProviderError:
        try:
            with self._errors():
                return self._reply(body, batch=True)
        except ProviderError as error:
            return error

    @contextmanager
    def _errors(self) -> Iterator[None]:
        """The SDK's error is never chained to ours: it holds the request, and so the key."""
        try:
            yield
        except self._sdk.APIStatusError as error:
            raise self._refusal(error) from None
        except self._sdk.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ReadTimeout):
                raise LostReplyError(f"No reply within {TIMEOUT.read:.0f} seconds.") from None
            if isinstance(error.__cause__, _NEVER_SENT):
                raise TransientError(f"The server of {self._model.id} cannot be reached.") from None
            raise BrokenReplyError(f"The connection to {self._model.id} broke.") from None
        except httpx2.TransportError:
            raise BrokenReplyError("The connection broke during a download.") from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise LostReplyError("The server's reply does not follow the protocol.") from None

    def _priced(self, text: str, status: Status, usage: Usage | None, *, batch: bool) -> Reply:
        price = cost(self._model, usage, batch=batch) if usage else None
        for_cache = cache_write_cost(self._model, usage, batch=batch) if usage else None
        return Reply(self._without_key(text), status, usage, price, cache_write_cost=for_cache)

    def _measured(self, call: Call, reply: Reply) -> Reply:
        """Only a finished answer shows how long it was; any other counts at its worst case."""
        if reply.usage or reply.status != "ok" or not reply.text:
            return reply
        sent = tokens(call.system) + sum(tokens(turn.text) for turn in call.turns)
        return replace(reply, guessed_usage=Usage(sent, tokens(reply.text)))

    def _without_key(self, text: str) -> str:
        return without_key(text, self._key)

    def _explain(self, body: object) -> str:
        """The message in an error's body, which the vendors nest to different depths."""
        while isinstance(body, dict | list) and body:
            inner = body[0] if isinstance(body, list) else body.get("error") or body.get("message")
            body = inner or str(body)
        return " ".join(self._without_key(str(body or "no reason given")).split())[:300]

    def _refusal(self, error: Any) -> ProviderError:
        status, said = error.status_code, str(error.body)
        if status == 401 or (status == 400 and "API key" in said):  # Gemini answers 400
            # The server's own words quote part of the key.
            name = key_variable(self._model)
            return FatalError(
                f"The key in {name} was refused (HTTP {status})."
                if name
                else f"{self._model.id} needs a key: give it a key_variable in config.yaml."
            )
        message = f"HTTP {status}: {self._explain(error.body)}"
        if status in (404, 405, 501):
            return NotFoundError(message)
        if status == 403:
            return ForbiddenError(message)
        if status == 402 or any(sign in said for sign in _OUT_OF_CREDIT):
            return FatalError(message)
        if status == 429:
            return RateLimitError(message, _retry_after(error.response.headers))
        if status in (408, 409) or status >= 500:
            return TransientError(message, _retry_after(error.response.headers))
        return ProviderError(message)


def text_of(content: Any) -> str:
    """A message's content is a string, or blocks of which some are thinking."""
    if isinstance(content, str):
        return content
    return "".join(block["text"] for block in content if block.get("type", "text") == "text")


def status_of(reason: str | None) -> Status:
    """Compatible servers borrow either vendor's word for an ending, or give none."""
    return _ENDINGS.get((reason or "stop").casefold(), "refused")


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) / per_second
    return None
