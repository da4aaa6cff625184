"""From a model's settings and the environment to a provider."""

from collections.abc import Callable, Mapping

from transjury_providers.calls import Model, Provider
from transjury_providers.errors import FatalError

Connect = Callable[[Model], Provider]
_SHORTEST_REAL_KEY = 8
_VENDOR_URLS = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai/",
}


def key_variable(model: Model) -> str | None:
    """The variable that holds this model's key; None for a server that needs none."""
    return model.key_variable or (None if model.base_url else f"{model.provider.upper()}_API_KEY")


def address(model: Model, environ: Mapping[str, str]) -> tuple[str, str]:
    """The URL and the key. Raises `FatalError`, naming the variable, when the key is missing."""
    override = environ.get(f"{model.provider.upper()}_BASE_URL", "").strip()
    return model.base_url or override or _VENDOR_URLS[model.provider], _key(model, environ)


def connect(model: Model, environ: Mapping[str, str]) -> Provider:
    """Sends nothing."""
    url, key = address(model, environ)
    if model.provider == "anthropic":
        from transjury_providers.anthropic_chat import AnthropicChat

        return AnthropicChat(model, url, key)
    from transjury_providers.openai_chat import OpenAIChat

    return OpenAIChat(model, url, key)


def without_key(text: str, key: str) -> str:
    """A short key is a local server's placeholder, and may well be a word of the text."""
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_REAL_KEY else text


def _key(model: Model, environ: Mapping[str, str]) -> str:
    if (variable := key_variable(model)) is None:
        return "no-key-needed"  # left empty, the SDK would send the vendor's key
    key = environ.get(variable, "").strip()
    if not key:
        raise FatalError(
            f"{model.id} needs the secret {variable}, which is not set. On GitHub, add it under "
            "Settings > Secrets and variables > Actions; in a terminal, export it."
            + (" Then 'transjury forms' passes it to work.yml." if model.key_variable else "")
        )
    if not (key.isascii() and key.isprintable()):
        raise FatalError(f"{variable} holds a line break or a non-ASCII character; set it again.")
    return key
