"""DeepL's text translation, through its own SDK. It is billed by the characters of the source."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date

import deepl
import requests
from urllib3.exceptions import MaxRetryError

from transjury_providers import error_text, prices
from transjury_providers.calls import Call, Model, Reply, Usage, entry_of
from transjury_providers.endpoints import find_endpoint
from transjury_providers.errors import (
    BrokenReplyError,
    FatalError,
    LostReplyError,
    ProviderError,
    RateLimitError,
    TransientError,
)

TIMEOUT_SECONDS = 300
_UNAUTHORIZED = 401
_TOO_MANY_REQUESTS = (429, 529)
# DeepL takes a region or a script only in these targets, and insists on one for `en` and `pt`.
_TARGETS = {
    "en": "EN-US",
    "en-gb": "EN-GB",
    "es-419": "ES-419",
    "pt": "PT-PT",
    "pt-br": "PT-BR",
    "zh": "ZH-HANS",
    "zh-hant": "ZH-HANT",
    "zh-hk": "ZH-HANT",
    "zh-mo": "ZH-HANT",
    "zh-tw": "ZH-HANT",
}
_OTHER_NAMES = {"no": "nb"}


class DeepL:
    def __init__(self, model: Model, environ: Mapping[str, str]) -> None:
        self._model = model
        self._endpoint = find_endpoint(model, environ)
        # The SDK has these settings only as globals. It must not retry, because `Client` does.
        deepl.http_client.max_network_retries = 0
        deepl.http_client.min_connection_timeout = TIMEOUT_SECONDS
        # With no URL, the SDK tells from the key whether it is for the free or the paid server.
        self._api = deepl.DeepLClient(
            self._endpoint.key, server_url=self._endpoint.url or None, send_platform_info=False
        )

    def check(self, today: date) -> None:
        with self._our_errors():
            usage = self._api.get_usage()
        if usage.character.limit_reached:
            raise FatalError("The DeepL account has used all its characters for this period.")

    def send(self, call: Call) -> Reply:
        entry = entry_of(call, self._model)
        with self._our_errors():
            result = self._api.translate_text(
                call.turns[-1].text,
                source_lang=source_code(entry["source_lang"]),
                target_lang=target_code(entry["target_lang"]),
                extra_body_parameters=dict(self._model.parameters),
            )
        if not isinstance(result, deepl.TextResult):
            raise LostReplyError("The server's reply does not follow the protocol.")
        usage = Usage(input=result.billed_characters, output=0)
        return Reply(result.text, usage=usage, cost=prices.cost(self._model, usage))

    @contextmanager
    def _our_errors(self) -> Iterator[None]:
        """Turn the SDK's errors into ours. They are not chained, because they hold the key."""
        try:
            yield
        except deepl.ConnectionException as error:
            raise _connection_failure(error.__cause__) from None
        except deepl.DeepLException as error:
            raise self._refusal(error) from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise LostReplyError("The server's reply does not follow the protocol.") from None

    def _refusal(self, error: deepl.DeepLException) -> ProviderError:
        reason = error_text.reason_in(str(error), self._endpoint)
        status = error.http_status_code
        if isinstance(error, deepl.AuthorizationException):
            return error_text.refused_key(
                status or _UNAUTHORIZED, reason, self._model, self._endpoint
            )
        if status in _TOO_MANY_REQUESTS:
            return RateLimitError(f"HTTP {status}: {reason}")
        if status is None or isinstance(error, deepl.QuotaExceededException):
            return FatalError(reason)
        if error_text.rejects_language(reason):
            return FatalError(f"DeepL does not translate this language pair. {reason}")
        return error_text.error_for(status, reason, self._model, self._endpoint)


def source_code(language: str) -> str:
    """Return DeepL's code for a source language, which never has a region."""
    base = language.partition("-")[0]
    return _OTHER_NAMES.get(base, base).upper()


def target_code(language: str) -> str:
    """Return DeepL's code for a target language, such as ZH-HANS for zh-cn."""
    subtags = language.split("-")
    for code in ("-".join(subtags[:2]), subtags[0]):
        if code in _TARGETS:
            return _TARGETS[code]
    return source_code(language)


def _connection_failure(cause: BaseException | None) -> ProviderError:
    if isinstance(cause, requests.ReadTimeout):
        return LostReplyError(f"No reply within {TIMEOUT_SECONDS} seconds.")
    # requests passes this error on when no connection was made, so nothing was billed.
    if cause and cause.args and isinstance(cause.args[0], MaxRetryError):
        return TransientError("The server of DeepL cannot be reached.")
    return BrokenReplyError("The connection to DeepL broke.")
