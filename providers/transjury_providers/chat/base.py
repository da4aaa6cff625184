"""What the Anthropic and OpenAI protocols have in common, since their SDKs are built alike."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx2

from transjury_providers import error_text, prices
from transjury_providers.calls import Call, Model, Reply, Usage
from transjury_providers.chat.endings import status_of
from transjury_providers.chat.streams import StreamedReply
from transjury_providers.endpoints import find_endpoint
from transjury_providers.errors import (
    BrokenReplyError,
    LostReplyError,
    ProviderError,
    RejectedError,
    TransientError,
)
from transjury_providers.reply_text import LONGEST_REPLY, cleaned_without_call

TIMEOUT = httpx2.Timeout(900, connect=10)
CHECK_TIMEOUT_SECONDS = 20
LONGEST_STREAM_SECONDS = 3_600
# After one of these, the server never had the request, and cannot have billed it.
_NEVER_SENT = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.PoolTimeout,
    httpx2.ProxyError,
    httpx2.UnsupportedProtocol,
)
_BAD_GATEWAY = 502


class SdkChat(ABC):
    """A provider that sends its calls through one of the two SDKs."""

    sdk: Any
    streamed_reply: type[StreamedReply]
    _api: Any

    def __init__(self, model: Model, environ: Mapping[str, str]) -> None:
        self._model = model
        self._endpoint = find_endpoint(model, environ)
        self._left_out: frozenset[error_text.Feature] = frozenset()

    def send(self, call: Call) -> Reply:
        return self._ask(call, on_begin=None)

    def stream(self, call: Call, on_begin: Callable[[], object]) -> Reply:
        try:
            return self._ask(call, on_begin)
        except RejectedError as error:
            if not error_text.says_too_long(error):
                raise
            raise RejectedError(
                f"{error} Set the model's max_tokens in config.yaml to what it can write, and "
                "longer documents are sent in parts."
            ) from None

    def _ask(self, call: Call, on_begin: Callable[[], object] | None) -> Reply:
        """Return the reply to a call. It is streamed if there is an `on_begin`.

        If the server rejects a feature that we added, the call goes again without it, as do all
        later calls. A rejected call costs nothing.
        """
        while True:
            left_out = self._left_out
            try:
                with self._our_errors():
                    if on_begin and "stream" not in left_out:
                        body = self._read_stream(self._post(call, stream=True), on_begin)
                    else:
                        body = self._post(call, stream=False).json()
                    reply = self._read_reply(body, batch=False)
            except RejectedError as error:
                rejected = error_text.rejected_features(error)
                if rejected <= left_out:
                    raise
                self._left_out |= rejected
            else:
                return _with_guessed_usage(reply, call, self._read_reasoning(body))

    @abstractmethod
    def _post(self, call: Call, *, stream: bool) -> httpx2.Response:
        """Send a call. The body of a streamed response is still to be read."""

    @abstractmethod
    def _read_answer(self, body: dict[str, Any]) -> tuple[str, str | None]:
        """Return the text in a reply's body, and the server's word for how it ended."""

    @abstractmethod
    def _read_reasoning(self, body: dict[str, Any]) -> str:
        """Return the reasoning that a reply's body shows beside its answer."""

    @abstractmethod
    def _read_usage(self, body: dict[str, Any]) -> Usage | None:
        """Return the token counts in a reply's body."""

    def _sdk_options(self) -> dict[str, Any]:
        """Return the arguments of the SDK's client. It must not retry, because `Client` does."""
        return {
            "api_key": self._endpoint.key,
            "base_url": self._endpoint.url,
            "max_retries": 0,
            "timeout": TIMEOUT,
        }

    def _read_stream(
        self, response: httpx2.Response, on_begin: Callable[[], object]
    ) -> dict[str, Any]:
        """Return the body of the whole reply. A stream that just stops is a broken reply."""
        if "json" in response.headers.get("content-type", ""):  # the server does not stream
            response.read()
            return dict(response.json())

        reply = self.streamed_reply()
        deadline = time.monotonic() + LONGEST_STREAM_SECONDS
        has_begun = False
        with self.sdk.Stream(cast_to=object, response=response, client=self._api) as events:
            try:
                for event in events:
                    if not has_begun:
                        has_begun = True
                        on_begin()
                    reply.add(event)
                    if reply.length > LONGEST_REPLY:
                        reply.ending = "length"
                        break
                    if time.monotonic() > deadline:
                        raise LostReplyError("The reply did not end within an hour.")
            except self.sdk.APIConnectionError:
                raise BrokenReplyError("The connection broke during the reply.") from None
            except self.sdk.APIError as error:
                if has_begun:
                    raise self._failure_while_answering(error.body) from None
                raise self._failure_in_a_200({"error": _inner_error(error.body)}) from None
        if reply.ending is None:
            raise self._failure_while_answering("the stream stopped before the reply's end")
        return reply.body()

    def _read_reply(self, body: dict[str, Any], *, batch: bool) -> Reply:
        if body.get("error"):
            raise self._failure_in_a_200(body)
        text, ending = self._read_answer(body)
        status = status_of(ending, has_text=bool(text))
        if status is None:
            raise self._failure_while_answering(f"it ended with '{ending}'")
        reply = Reply(self._endpoint.hide_key(text), status, self._read_usage(body))
        if reply.usage is None:
            return reply
        return replace(
            reply,
            cost=prices.cost(self._model, reply.usage, batch=batch),
            cache_write_cost=prices.cache_write_cost(self._model, reply.usage, batch=batch),
        )

    def _read_batched_reply(self, body: dict[str, Any]) -> Reply | ProviderError:
        try:
            with self._our_errors():
                return cleaned_without_call(self._read_reply(body, batch=True))
        except ProviderError as error:
            return error

    def _failure_in_a_200(self, body: dict[str, Any]) -> ProviderError:
        """Return the error for a gateway that sent its status before it knew the outcome."""
        has_begun = body.get("choices") or body.get("content") or body.get("usage")
        if has_begun:
            return self._failure_while_answering(body["error"])
        status = error_text.status_in(body["error"]) or _BAD_GATEWAY
        return error_text.error_for(status, body["error"], self._model, self._endpoint)

    def _failure_while_answering(self, error: object) -> BrokenReplyError:
        return BrokenReplyError(f"The server failed while answering: {self._reason_in(error)}")

    def _reason_in(self, body: object) -> str:
        return error_text.reason_in(body, self._endpoint)

    @contextmanager
    def _our_errors(self) -> Iterator[None]:
        """Turn the SDK's errors into ours. They are not chained, because they hold the key."""
        try:
            yield
        except self.sdk.APIStatusError as error:
            retry_after = _retry_after(error.response.headers)
            raise error_text.error_for(
                error.status_code, error.body, self._model, self._endpoint, retry_after
            ) from None
        except self.sdk.APIConnectionError as error:
            raise self._connection_failure(error.__cause__) from None
        except httpx2.TransportError:
            raise BrokenReplyError("The connection broke during a download.") from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise LostReplyError("The server's reply does not follow the protocol.") from None

    def _connection_failure(self, cause: BaseException | None) -> ProviderError:
        if isinstance(cause, _NEVER_SENT):
            return TransientError(f"The server of {self._model.id} cannot be reached.")
        if isinstance(cause, httpx2.ReadTimeout):
            return LostReplyError(f"No reply within {TIMEOUT.read:.0f} seconds.")
        return BrokenReplyError(f"The connection to {self._model.id} broke.")


def _inner_error(body: object) -> object:
    """Return the error in a stream's event. One SDK passes on the event, and one the error."""
    return body.get("error", body) if isinstance(body, dict) else body


def _with_guessed_usage(reply: Reply, call: Call, reasoning: str) -> Reply:
    """Guess the usage from the texts, if the server reported none.

    Only a finished answer shows how long it was. Any other is counted at its worst case.
    """
    if reply.usage or reply.status != "ok" or not reply.text:
        return reply
    sent = prices.tokens(call.system) + sum(prices.tokens(turn.text) for turn in call.turns)
    return replace(reply, guessed_usage=Usage(sent, prices.tokens(reasoning + reply.text)))


def _retry_after(headers: httpx2.Headers) -> float | None:
    """Return how many seconds the server asks us to wait, if it says."""
    for name, units_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = headers.get(name, "")
        is_number = value.replace(".", "", 1).isdecimal()
        if is_number:
            return float(value) / units_a_second
    return None
