"""Reading a server's error. This is the only file that matches the vendors' words."""

import re
from typing import Literal

from transjury_providers.calls import Model
from transjury_providers.endpoints import Endpoint
from transjury_providers.errors import (
    BrokenReplyError,
    FatalError,
    ForbiddenError,
    NotFoundError,
    ProviderError,
    RateLimitError,
    RejectedError,
    TransientError,
)

# What we add to a request unasked, and can leave out if a server rejects it.
Feature = Literal["schema", "cache", "stream"]

_LONGEST_REASON = 300
_FEATURE_FIELDS: dict[Feature, str] = {
    "schema": "response_format|json_schema|output_config",
    "cache": "cache_control|prompt_cache",
    "stream": r"\bstream(ing|_options)?\b",
}
_TOO_LONG = re.compile(
    r"max_(completion_|output_?)?tokens|context[_ ](length|size|window)|prompt is too long",
    re.IGNORECASE,
)
_ABOUT_A_LANGUAGE = re.compile(r"(source|target)_lang")
# Anthropic and Gemini answer 400, not 401, to some problems with a key.
_ABOUT_THE_KEY = re.compile(r"API key|workspace[-_ ]id", re.IGNORECASE)
_STATUSES_OF_A_BAD_REQUEST = (400, 1007, 1008)  # the last two close a WebSocket
_ABOUT_A_WORKSPACE = re.compile(r"workspace", re.IGNORECASE)
# These come as 400, 403 or 429. "Exceeded your current quota" is not among them, because
# Gemini says that of its limit per minute too.
_OUT_OF_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credit|funds)"
    r"|credit[_ ]balance"
    r"|out[_ ]of[_ ]credit"
    r"|credits (are|have been) (depleted|exhausted)"
    r"|spend(ing)?[_ ](limit|cap)"
    r"|billing[_ ](hard[_ ]limit|not[_ ]active)"
    r"|usage limits",
    re.IGNORECASE,
)
# An error inside a 200 or on a WebSocket has no HTTP status, but its code may stand for one.
_STATUS_OF_CODE = {
    "invalid_api_key": 401,
    "authentication_error": 401,
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "server_error": 500,
    "overloaded_error": 529,
}
# A gateway stopped waiting, while the model behind it may have finished and billed the call.
_GATEWAY_TIMEOUTS = (504, 524)


def error_for(
    status: int, body: object, model: Model, endpoint: Endpoint, retry_after: float | None = None
) -> ProviderError:
    """Return our error for an HTTP status and the body that came with it."""
    whole_body = str(body)
    is_about_the_key = status in _STATUSES_OF_A_BAD_REQUEST and _ABOUT_THE_KEY.search(whole_body)
    if status == 401 or is_about_the_key:
        return refused_key(status, body, model, endpoint)

    message = f"HTTP {status}: {reason_in(body, endpoint)}"
    if status == 402 or _OUT_OF_CREDIT.search(whole_body):
        return FatalError(message)
    if status in (404, 405, 501):
        return NotFoundError(message)
    if status == 403:
        return ForbiddenError(message)
    if status == 429:
        return RateLimitError(message, retry_after)
    if status in _GATEWAY_TIMEOUTS:
        return BrokenReplyError(message, retry_after)
    if status in (408, 409) or 500 <= status < 600:
        return TransientError(message, retry_after)
    return RejectedError(message)


def status_in(error: object) -> int | None:
    """Return the HTTP status that an error object names or stands for, if any."""
    if not isinstance(error, dict):
        return None
    if _OUT_OF_CREDIT.search(str(error)):
        return 402
    for name in ("code", "status", "type"):
        code = str(error.get(name))
        if re.fullmatch(r"[45][0-9][0-9]", code):
            return int(code)
        if code in _STATUS_OF_CODE:
            return _STATUS_OF_CODE[code]
    return None


def reason_in(body: object, endpoint: Endpoint) -> str:
    """Return the message in an error's body, as one short line without the key."""
    return _one_line(endpoint.hide_key(_innermost_message(body)))


def rejected_features(error: RejectedError) -> set[Feature]:
    """Return those of our own additions to a request that the server's error names."""
    rejected = set()
    for feature, fields in _FEATURE_FIELDS.items():
        if re.search(fields, str(error)):
            rejected.add(feature)
    return rejected


def rejects_parameter(error: ProviderError, parameter: str) -> bool:
    """Say whether the server rejected a call because of this parameter."""
    return isinstance(error, RejectedError) and parameter in str(error).casefold()


def says_too_long(error: RejectedError) -> bool:
    """Say whether the server rejected a call for its length, or for that of its reply limit."""
    return bool(_TOO_LONG.search(str(error)))


def rejects_language(reason: str) -> bool:
    """Say whether DeepL's reason for an error is one of the two languages."""
    return bool(_ABOUT_A_LANGUAGE.search(reason))


def says_model_is_unknown(error: NotFoundError, model: Model) -> bool:
    """Say whether a 404 is about the model, and not about the path that describes models."""
    return model.id in str(error) and "/models/" not in str(error)


def refused_key(status: int, body: object, model: Model, endpoint: Endpoint) -> FatalError:
    """Return the error for a key that the server does not accept."""
    reason = _one_line(endpoint.hide_parts_of_key(_innermost_message(body)))
    if endpoint.key_variable is None:
        return FatalError(
            f"{model.id} needs a key: give it a key_variable in config.yaml. "
            f"HTTP {status}: {reason}"
        )
    message = f"The key in {endpoint.key_variable} was refused (HTTP {status}): {reason}"
    workspace_variable = model.vendor.header_variables.get("anthropic-workspace-id")
    if workspace_variable and not model.base_url and _ABOUT_A_WORKSPACE.search(reason):
        message += f" Set the secret {workspace_variable} to the id of the workspace to use."
    return FatalError(message)


def _innermost_message(body: object) -> str:
    """Return the message in an error's body. The vendors nest it to different depths."""
    if not body:
        return "no reason given"
    if isinstance(body, list):
        return _innermost_message(body[0])
    if isinstance(body, dict):
        inner = body.get("error") or body.get("message")
        if inner:
            return _innermost_message(inner)
    return str(body)


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_REASON]
