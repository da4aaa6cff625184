"""What is said in a spoken conversation, and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from transjury_providers.calls import Call, Reply

if TYPE_CHECKING:
    from transjury_providers.speech.audio import Audio

_AUDIO_TOKENS_A_SECOND = 32  # Gemini's rate; Realtime counts fewer


@dataclass(frozen=True)
class SpeechSettings:
    """The settings of one conversation. `turn_detection` is in the Realtime API's own terms."""

    has_audio: bool = False
    temperature: float | None = None
    voice: str | None = None
    input_audio_format: str | None = None
    output_audio_format: str | None = None
    input_audio_transcription: str | None = None
    turn_detection: Mapping[str, Any] | None = field(default=None, hash=False)


@dataclass(frozen=True)
class SpokenCall(Call):
    """One turn of a conversation. The server remembers the earlier turns.

    If the call has `audio`, that is sent in place of the turn's text.
    """

    audio: "Audio | None" = None
    source_language: str | None = None
    target_language: str | None = None

    @property
    def cacheable(self) -> bool:
        return False

    @property
    def text(self) -> str:
        return self.turns[-1].text

    @property
    def most_input_tokens(self) -> int:
        """A generous count of the tokens in this turn alone."""
        seconds = self.audio.seconds if self.audio else 0
        return round(seconds * _AUDIO_TOKENS_A_SECOND) + len(self.text.encode())


@dataclass(frozen=True)
class SpokenReply(Reply):
    """A reply in a conversation. `heard` is the server's transcript of the input.

    The times start when the input is sent, after connecting.
    """

    heard: str | None = None
    first_byte_ms: float | None = None
    total_ms: float | None = None
