"""What a server's word for the end of a reply means. Compatible servers each have their own."""

import re

from transjury_providers.calls import Status

_COMPLETE = ("stop", "end_turn", "stop_sequence", "eos", "eos_token")
_TRUNCATED = (
    "length",
    "max_tokens",
    "max_output_tokens",
    "model_length",
    "model_context_window_exceeded",
)
_REFUSED = (
    "refusal",
    "content_filter",
    "content_filtered",
    "guardrail_intervened",
    "safety",
    "sensitive",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    # The model did something other than answer.
    "tool_use",
    "tool_calls",
    "function_call",
    "pause_turn",
    "schema_enforcement_failed",
)
_SERVER_FAILED = re.compile(r"error|fail|abort|cancel|interrupt|timeout|overload|resource")


def status_of(ending: str | None, *, has_text: bool) -> Status | None:
    """Return the status of a reply with this ending, or None if the server itself failed."""
    # Gemini adds its reason after a colon, as in "content_filter: RECITATION".
    word = (ending or "stop").partition(":")[0].strip().casefold()
    if word in _COMPLETE:
        return "ok"
    if word in _TRUNCATED:
        return "truncated"
    if word in _REFUSED:
        return "refused"
    if _SERVER_FAILED.search(word) or not has_text:
        return None
    return "ok"
