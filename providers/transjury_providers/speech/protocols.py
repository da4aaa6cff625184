"""Choosing and loading the speech protocol that serves a model."""

import re
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from transjury_providers.calls import Model
from transjury_providers.errors import MissingExtraError
from transjury_providers.vendors import SpeechProtocol

if TYPE_CHECKING:
    from transjury_providers.speech.conversation import Conversation


def find_speech_protocol(model: Model, *, has_audio: bool) -> SpeechProtocol | None:
    """Return the first of its vendor's speech protocols that serves a model, if any does."""
    for protocol in model.vendor.speech:
        if protocol.only_with_audio and not has_audio:
            continue
        if re.search(protocol.id_pattern, model.id, re.IGNORECASE):
            return protocol
    return None


def load_protocol(protocol: SpeechProtocol) -> type["Conversation"]:
    """Import all that a protocol needs, and return its class."""
    try:
        import_module("transjury_providers.speech.audio")
        conversation_class: type[Conversation] = resolve_name(protocol.path)
    except ImportError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; install transjury with its [{protocol.extra}] extra."
        ) from None
    return conversation_class
