"""Keeping the headers that are meant for a vendor away from other servers.

The Anthropic and OpenAI SDKs read headers from the process's environment by themselves, and send
them to any URL. Such a header can hold a gateway's key. Giving it as `omit` takes it out again.
"""

import os
from typing import Any


def anthropic_headers_for_another_server(key: str) -> dict[str, Any]:
    """Return the `default_headers` for an Anthropic client that does not call Anthropic."""
    from anthropic import omit

    headers: dict[str, Any] = dict.fromkeys(_names_in("ANTHROPIC_CUSTOM_HEADERS"), omit)
    return _with_key(headers, "X-Api-Key", key)


def openai_headers_for_another_server(key: str) -> dict[str, Any]:
    """Return the `default_headers` for an OpenAI client that does not call OpenAI."""
    from openai import omit

    names = ["OpenAI-Organization", "OpenAI-Project", *_names_in("OPENAI_CUSTOM_HEADERS")]
    headers: dict[str, Any] = dict.fromkeys(names, omit)
    return _with_key(headers, "Authorization", f"Bearer {key}")


def _names_in(variable: str) -> list[str]:
    """Return the header names in a variable that has one "Name: value" on each line."""
    lines = os.environ.get(variable, "").split("\n")
    return [line.partition(":")[0].strip() for line in lines if ":" in line]


def _with_key(headers: dict[str, Any], key_header: str, value: str) -> dict[str, Any]:
    """Put the server's own key back, in case the variable named the header that carries it."""
    for name in headers:
        if name.lower() == key_header.lower():
            headers[name] = value
    return headers
