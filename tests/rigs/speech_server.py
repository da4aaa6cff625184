"""Loopback WebSocket servers for what aimock lacks: turn detection, usage, errors, Gemini Live."""

import base64
import json
import threading
from contextlib import contextmanager, suppress
from itertools import groupby

import numpy as np
from openai.types.realtime import RealtimeClientEvent
from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

USAGE = {
    "input_tokens": 1100,
    "output_tokens": 600,
    "input_token_details": {"audio_tokens": 1000, "cached_tokens": 0},
    "output_token_details": {"audio_tokens": 500},
}
_CLIENT_EVENT = TypeAdapter(RealtimeClientEvent)


@contextmanager
def socket_server(handle, **options):
    """Yields the port."""

    def quietly(line):
        with suppress(ConnectionClosed):
            handle(line)

    with serve(quietly, "127.0.0.1", 0, max_size=None, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.socket.getsockname()[1]


class Realtime:
    """`respond(n)` gives the nth reply of a connection: text, or the events to send.

    Every event received must match the SDK's own model of it. Its turn detector commits speech
    that is followed by the set silence, and, like the real one, it refuses an empty commit.
    """

    def __init__(self, respond=lambda number: "译文"):
        self.respond = respond
        self.events, self.requests = [], []

    def sent(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def __call__(self, line):
        self.requests.append(line.request)
        connection = _Connection(self.respond)
        for raw in line:
            self.events.append(event := json.loads(raw))
            _CLIENT_EVENT.validate_python(event)
            for reply in connection.answer(event):
                line.send(json.dumps(reply))


class _Connection:
    def __init__(self, respond):
        self.respond = respond
        self.buffer, self.items, self.transcribed, self.responses = b"", 0, 0, 0

    def answer(self, event):
        match event["type"]:
            case "session.update":
                self.session = event["session"]
                yield {"type": "session.updated"}
            case "input_audio_buffer.append":
                self.buffer += base64.b64decode(event["audio"])
                yield from self._detect()
            case "input_audio_buffer.commit" if self.buffer.strip(b"\0"):
                yield self._commit()
            case "input_audio_buffer.commit":
                yield {"type": "error", "error": {"message": "The buffer is empty."}}
            case "response.create":
                yield from self._response()

    def _detect(self):
        if detector := self.session["audio"]["input"]["turn_detection"]:
            loud = abs(np.frombuffer(self.buffer, "<i2")) > 100
            runs = [len(list(run)) for is_loud, run in groupby(loud) if not is_loud]
            if loud.any() and max(runs[1:], default=0) >= 24 * detector["silence_duration_ms"]:
                yield {"type": "input_audio_buffer.speech_started"}
                yield self._commit()

    def _commit(self):
        self.buffer, self.items = b"", self.items + 1
        return {"type": "input_audio_buffer.committed", "item_id": f"item{self.items}"}

    def _response(self):
        reply = self.respond(self.responses)
        self.responses += 1
        if not isinstance(reply, str):
            yield from reply
            return
        spoken = self.session["output_modalities"] == ["audio"]
        kind = "output_audio_transcript" if spoken else "output_text"
        for character in reply:
            yield {"type": f"response.{kind}.delta", "delta": character}
        yield {"type": "response.done", "response": {"status": "completed", "usage": USAGE}}
        while "transcription" in self.session["audio"]["input"] and self.transcribed < self.items:
            self.transcribed += 1
            yield {
                "type": "conversation.item.input_audio_transcription.completed",
                "item_id": f"item{self.transcribed}",
                "transcript": f"heard{self.transcribed}",
            }
