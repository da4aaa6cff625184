"""The JSON of OpenAI's Realtime API: the session that we ask for, and the events that come back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from transjury_providers.speech.calls import SpeechSettings

_TEXT_PIECES = ("response.output_text.delta", "response.output_audio_transcript.delta")
_TRANSCRIBED = (
    "conversation.item.input_audio_transcription.completed",
    "conversation.item.input_audio_transcription.failed",
)


class AudioFormat(NamedTuple):
    """A format as the API describes it, with its sample rate and libsndfile's name for it."""

    description: dict[str, Any]
    rate: int
    coding: str


_FORMATS = {
    "pcm16": AudioFormat({"type": "audio/pcm", "rate": 24_000}, 24_000, "PCM_16"),
    "g711_ulaw": AudioFormat({"type": "audio/pcmu"}, 8_000, "ULAW"),
    "g711_alaw": AudioFormat({"type": "audio/pcma"}, 8_000, "ALAW"),
}


def audio_format(name: str | None) -> AudioFormat:
    """Return the format that a test case names."""
    return _FORMATS[name or "pcm16"]


def session(settings: SpeechSettings, instructions: str) -> dict[str, Any]:
    """Return the session to ask for. It speaks only with a voice set, as text is much cheaper."""
    detection = None
    if settings.turn_detection:
        # Left to answer by itself, the detector would cut the reply at a pause in the file.
        detection = dict(settings.turn_detection, create_response=False, interrupt_response=False)
    listening: dict[str, Any] = {
        "format": audio_format(settings.input_audio_format).description,
        "turn_detection": detection,
    }
    if settings.input_audio_transcription:
        listening["transcription"] = {"model": settings.input_audio_transcription}

    speaking: dict[str, Any] = {"format": audio_format(settings.output_audio_format).description}
    if settings.voice:
        speaking["voice"] = settings.voice
    return {
        "type": "realtime",
        "instructions": instructions,
        "output_modalities": ["audio" if settings.voice else "text"],
        "audio": {"input": listening, "output": speaking},
    }


@dataclass
class Received:
    """What the server has sent since the input of this turn began."""

    text_pieces: list[str] = field(default_factory=list)
    # For each piece of committed audio, its transcript. That is None until it arrives.
    transcripts: dict[str, str | None] = field(default_factory=dict)
    has_uncommitted_speech: bool = False
    response: dict[str, Any] | None = None

    def add(self, event: dict[str, Any]) -> None:
        """Take in one event."""
        kind = event["type"]
        if kind in _TEXT_PIECES:
            self.text_pieces.append(event["delta"])
        elif kind == "response.done":
            self.response = event["response"]
        elif kind == "input_audio_buffer.speech_started":
            self.has_uncommitted_speech = True
        elif kind == "input_audio_buffer.committed" and event.get("item_id"):
            self.has_uncommitted_speech = False
            self.transcripts[event["item_id"]] = None
        # A transcript with an unknown id is a late one of an earlier turn.
        elif kind in _TRANSCRIBED and event["item_id"] in self.transcripts:
            self.transcripts[event["item_id"]] = event.get("transcript", "").strip()

    def heard(self) -> str | None:
        """Return the transcript of the whole input, if there is any."""
        pieces = [piece for piece in self.transcripts.values() if piece]
        return " ".join(pieces) or None
