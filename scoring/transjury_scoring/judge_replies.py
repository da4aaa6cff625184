"""What every kind of judge's reply shares: it is one JSON value that follows a schema."""

import json
import re
from typing import Any

_FENCED = re.compile(r"```\w*(.*)```", re.DOTALL)


class UnusableReplyError(ValueError):
    """The judge's reply gives no score."""


def parse_json(reply: str) -> Any:
    """Return the JSON value that a reply consists of. It may stand in a code fence.

    The whole reply must be JSON, because an object inside prose could be a quotation of the text
    that is being judged.
    """
    fenced = _FENCED.fullmatch(reply.strip())
    text = fenced[1] if fenced else reply
    try:
        return json.loads(text, object_pairs_hook=_without_repeated_keys)
    except UnusableReplyError:
        raise
    except (ValueError, RecursionError):
        raise UnusableReplyError("it is not JSON") from None


def strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of an object that has all of these properties and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise UnusableReplyError("it gives a key twice")
    return fields
