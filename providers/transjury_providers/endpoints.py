"""Where a model is served, and the key that it takes. Both come from the environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from transjury_providers.calls import Model
from transjury_providers.errors import FatalError

# Given an empty key, an SDK would look for the vendor's key by itself, and send that.
_NO_KEY = "no-key-needed"
# A shorter key is a local server's placeholder, and may well be a word of the text.
SHORTEST_REAL_KEY = 8
HIDDEN = "[key]"
_WORD = re.compile(r"[\w*.…-]*[\w*]")


@dataclass(frozen=True)
class Endpoint:
    """A server's URL, and what each request to it must carry."""

    url: str
    key: str = field(repr=False)
    key_variable: str | None
    headers: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)

    def hide_key(self, text: str) -> str:
        """Return the text with the key taken out."""
        if len(self.key) < SHORTEST_REAL_KEY:
            return text
        return text.replace(self.key, HIDDEN)

    def hide_parts_of_key(self, text: str) -> str:
        """Return the text without the words that show the key's start or end, as "sk-…1234"."""
        if self.key == _NO_KEY or len(self.key) < SHORTEST_REAL_KEY:
            return text

        def hide(match: re.Match[str]) -> str:
            word = match.group()
            shows_key = self.key[:6] in word or self.key[-4:] in word
            return HIDDEN if shows_key else word

        return _WORD.sub(hide, self.hide_key(text))


def key_variable(model: Model) -> str | None:
    """Return the variable that holds this model's key, or None if it needs no key."""
    if model.key_variable or model.base_url:
        return model.key_variable
    return model.vendor.key_variable


def find_endpoint(model: Model, environ: Mapping[str, str]) -> Endpoint:
    """Return a model's endpoint. Raises `FatalError`, naming the variable, if a key is missing."""
    key = _read_key(model, environ)
    if model.base_url:
        return Endpoint(model.base_url, key, key_variable(model))

    vendor = model.vendor
    url = setting(environ, f"{vendor.name.upper()}_BASE_URL") or vendor.url
    headers = {}
    for header, variable in vendor.header_variables.items():
        value = _read_header_value(environ, variable)
        if value:
            headers[header] = value
    return Endpoint(url, key, key_variable(model), headers)


def setting(environ: Mapping[str, str], variable: str) -> str:
    """Return a variable's value, or "". GitHub Actions passes a missing secret as an empty one."""
    return environ.get(variable, "").strip()


def _read_key(model: Model, environ: Mapping[str, str]) -> str:
    variable = key_variable(model)
    if variable is None:
        return _NO_KEY
    key = _read_header_value(environ, variable)
    if key:
        return key
    message = (
        f"{model.id} needs the secret {variable}, which is not set. On GitHub, add it under "
        "Settings > Secrets and variables > Actions; in a terminal, export it or put it in .env."
    )
    if model.key_variable:
        message += " Then 'transjury forms' passes it to work.yml."
    raise FatalError(message)


def _read_header_value(environ: Mapping[str, str], variable: str) -> str:
    value = setting(environ, variable)
    if not (value.isascii() and value.isprintable()):
        raise FatalError(f"{variable} holds a line break or a non-ASCII character; set it again.")
    return value
