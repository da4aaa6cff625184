"""Putting a streamed reply together, into the body that the server would have sent whole."""

from abc import ABC, abstractmethod
from typing import Any

Event = dict[str, Any]


class StreamedReply(ABC):
    """A reply so far. `ending` stays None until the server says how the reply ended."""

    def __init__(self) -> None:
        self.ending: str | None = None
        self.length = 0
        self._texts: list[str] = []
        self._reasoning: list[str] = []
        self._usage: dict[str, Any] = {}

    @abstractmethod
    def add(self, event: Event) -> None:
        """Take in the stream's next event."""

    @abstractmethod
    def body(self) -> dict[str, Any]:
        """Return the reply in the shape that the protocol has without streaming."""

    def _add_text(self, text: str) -> None:
        self._texts.append(text)
        self.length += len(text)

    def _add_usage(self, counts: dict[str, Any] | None) -> None:
        """Take over the newest counts. Each is a total so far, or null if it has not changed."""
        for name, count in (counts or {}).items():
            if count is not None:
                self._usage[name] = count


class StreamedMessage(StreamedReply):
    """Anthropic's events."""

    def __init__(self) -> None:
        super().__init__()
        self._has_final_usage = False

    def add(self, event: Event) -> None:
        match event["type"]:
            case "message_start":
                self._add_usage(event["message"].get("usage"))
            case "content_block_start" if event["content_block"]["type"] == "text":
                self._add_text(event["content_block"].get("text") or "")
            case "content_block_delta" if event["delta"]["type"] == "text_delta":
                self._add_text(event["delta"]["text"])
            case "content_block_delta":
                self._reasoning.append(reasoning_in(event["delta"]))
            case "message_delta":
                self.ending = event["delta"].get("stop_reason") or self.ending
                self._add_usage(event.get("usage"))
                self._has_final_usage = bool(event.get("usage"))

    def body(self) -> dict[str, Any]:
        # The counts of the first event leave out the reply, so alone they would be far too low.
        usage = self._usage if self._has_final_usage else None
        content = [
            {"type": "thinking", "thinking": "".join(self._reasoning)},
            {"type": "text", "text": "".join(self._texts)},
        ]
        return {"content": content, "stop_reason": self.ending, "usage": usage}


class StreamedCompletion(StreamedReply):
    """OpenAI's chunks."""

    def __init__(self) -> None:
        super().__init__()
        self._refusal = ""
        self._error: object = None

    def add(self, event: Event) -> None:
        for choice in event.get("choices") or ():
            delta = choice.get("delta") or {}
            self._add_text(text_of(delta.get("content") or ""))
            self._reasoning.append(reasoning_in(delta))
            self._refusal += delta.get("refusal") or ""
            self._error = choice.get("error") or self._error
            self.ending = choice.get("finish_reason") or self.ending
        # Some servers count in every chunk. Only the counts from the end on are complete.
        if self.ending:
            self._add_usage(event.get("usage"))

    def body(self) -> dict[str, Any]:
        message = {"content": "".join(self._texts), "refusal": self._refusal}
        message["reasoning"] = "".join(self._reasoning)
        choice = {"message": message, "finish_reason": self.ending, "error": self._error}
        return {"choices": [choice], "usage": self._usage or None}


def text_of(content: Any) -> str:
    """Return the text of a message. Its content is a string, or blocks of several kinds."""
    if isinstance(content, str):
        return content
    texts = [block["text"] for block in content if block.get("type", "text") == "text"]
    return "".join(texts)


def reasoning_in(part: Any) -> str:
    """Return the reasoning in a message, a block or a delta. Servers name its field differently."""
    if not isinstance(part, dict):
        return ""
    for field in ("reasoning_content", "reasoning", "thinking"):
        if part.get(field):
            return str(part[field])
    blocks = part.get("content")
    return "".join(map(reasoning_in, blocks)) if isinstance(blocks, list) else ""
