"""A loopback server for both SDKs that models latency, prompt caching, rate limits and batches.

with ModelServer(lambda asked: "通胀") as server:
    cli(..., env=server.environ)

`respond` returns text, an `Answer`, a `Fault`, a `HangUp`, or a dict that is the whole body of
a billed reply. A token is four bytes. A request that asks for a stream gets its text in events.
"""

import email
import json
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-loopback-0123456789"
SHORTEST_CACHED_TOKENS = 1024
_STOP_REASONS = {"ok": "end_turn", "truncated": "max_tokens", "refused": "refusal"}
_FINISH_REASONS = {"ok": "stop", "truncated": "length", "refused": "content_filter"}


@dataclass
class Asked:
    protocol: str
    body: dict
    headers: dict = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        return self.body["model"]

    @property
    def system(self):
        return "".join(part["text"] for part in self.system_parts)

    @property
    def system_parts(self):
        first = self.body["messages"][0]
        return _parts(first["content"] if first["role"] == "system" else self.body.get("system"))

    @property
    def turns(self):
        messages = (each for each in self.body["messages"] if each["role"] != "system")
        return ["".join(part["text"] for part in _parts(each["content"])) for each in messages]

    @property
    def text(self):
        """The last turn. The shipped prompts end it with the entry's source."""
        return self.turns[-1]


@dataclass
class Answer:
    text: str
    status: str = "ok"
    thinking_tokens: int = 0
    # A stream can stop halfway: "silently", by a "hang-up", or with an "error" event.
    breaks: str = ""
    before_end: Callable = lambda: None  # a stream waits for this after it has begun


@dataclass
class Events:
    """A reply as server-sent events, in two halves."""

    first: list
    rest: list
    answer: Answer


@dataclass
class Fault:
    status: int
    message: str = "Something went wrong."
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})

    @property
    def body(self):
        return {"type": "error", "error": {"type": "api_error", "message": self.message}}


class HangUp:
    """The server does the work and bills it, and then closes the connection without a reply."""


class ModelServer:
    """`asked` lists every chat request, and `billed` those that were answered."""

    def __init__(self, respond=lambda asked: "译文", *, latency=0.0, rate_limit=None, models=None):
        self.respond = respond
        self.latency = latency
        self.rate_limit = rate_limit  # (requests, seconds), over a sliding window
        self.models = models  # id: extra fields of its description; None serves any id
        self.batches_ready = True
        self.cancelled_batches = []  # each ends at once, with only its first call's result
        self.batch_cache_misses = 0.0  # the share of a batch's calls that miss a warm cache
        self.asked, self.billed, self.batches = [], [], {}
        self.cache_writes = self.rate_limited = self.most_in_flight = 0
        self._in_flight = self._batched_calls = 0
        self._cache, self._files, self._recent = set(), {}, deque()
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.rig = self
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def environ(self):
        paths = {"ANTHROPIC": "", "OPENAI": "/v1", "GEMINI": "/v1"}
        urls = {f"{vendor}_BASE_URL": self.url + path for vendor, path in paths.items()}
        return urls | {f"{vendor}_API_KEY": KEY for vendor in paths}

    def route(self, method, path, headers, content):
        match method, path.partition("?")[0].strip("/").split("/")[1:]:
            case "POST", ["messages"]:
                return self._chat(Asked("anthropic", json.loads(content), headers))
            case "POST", ["chat", "completions"]:
                return self._chat(Asked("openai", json.loads(content), headers))
            case "GET", ["models", name]:
                if self.models is None or name in self.models:
                    return {"id": name, "lifecycle": "active"} | (self.models or {}).get(name, {})
                return Fault(404, f"The model '{name}' does not exist")
            case _, ["messages", "batches", *rest]:
                return self._anthropic_batch(rest, content)
            case _, ["files" | "batches", *_] as steps:
                return self._openai_batch(steps, headers, content)
        return Fault(404, "Not found")

    def _chat(self, asked):
        with self._lock:
            self.asked.append(asked)
            if wait := self._wait_for_rate_limit():
                self.rate_limited += 1
                return Fault(429, "Rate limited.", {"retry-after-ms": str(math.ceil(wait * 1000))})
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            return self._complete(asked, self.latency)
        finally:
            with self._lock:
                self._in_flight -= 1

    def _wait_for_rate_limit(self):
        if self.rate_limit:
            requests, seconds = self.rate_limit
            now = time.monotonic()
            while self._recent and self._recent[0] <= now - seconds:
                self._recent.popleft()
            if len(self._recent) >= requests:
                return self._recent[0] + seconds - now
            self._recent.append(now)
        return 0

    def _complete(self, asked, latency=0.0, *, miss=False):
        prefix = _marked_prefix(asked)
        hit = (asked.model, prefix) in self._cache and not miss
        time.sleep(latency)  # a prefix can be read only once its first reply has begun
        answer = self.respond(asked)
        if isinstance(answer, Fault):
            return answer
        if isinstance(answer, HangUp | dict):
            self.billed.append(asked)
            return answer
        answer = Answer(answer) if isinstance(answer, str) else answer
        read, written = (_tokens(prefix), 0) if hit else (0, _tokens(prefix))
        with self._lock:
            self._cache.add((asked.model, prefix))
            self.cache_writes += bool(written)
            self.billed.append(asked)
        fresh = _tokens(asked.system + "".join(asked.turns)) - read - written
        counts = (fresh, read, written, _tokens(answer.text) + answer.thinking_tokens)
        is_anthropic = asked.protocol == "anthropic"
        body = (_message if is_anthropic else _completion)(asked, answer, *counts)
        if not asked.body.get("stream"):
            return body
        return (_message_events if is_anthropic else _completion_events)(asked, answer, body)

    def _batched(self, protocol, body):
        self._batched_calls += 1
        count, share = self._batched_calls, self.batch_cache_misses
        miss = int(count * share) > int((count - 1) * share)
        return self._complete(Asked(protocol, body), miss=miss)

    def _anthropic_batch(self, steps, content):
        if not steps:
            lines = []
            for request in json.loads(content)["requests"]:
                reply = self._batched("anthropic", request["params"])
                result = {"type": "succeeded", "message": reply}
                if isinstance(reply, Fault):
                    result = {"type": "errored", "error": reply.body}
                lines.append({"custom_id": request["custom_id"], "result": result})
            steps = [self._add_batch("msgbatch", lines)]
        if (name := steps[0]) not in self.batches:
            return Fault(404, "No such batch.")
        if steps[1:] == ["results"]:
            return self.batches[name]
        if steps[1:] == ["cancel"]:
            self._cancel(name)
        return {
            "id": name,
            "processing_status": "ended" if self._has_ended(name) else "in_progress",
            "results_url": f"{self.url}/v1/messages/batches/{name}/results",
        }

    def _openai_batch(self, steps, headers, content):
        match steps:
            case ["files"]:
                form = f"content-type: {headers['content-type']}\n\n".encode() + content
                file = next(p for p in email.message_from_bytes(form).walk() if p.get_filename())
                self._files[name := f"file-{len(self._files)}"] = file.get_payload(decode=True)
                return {"id": name}
            case ["files", name, "content"]:
                return self.batches[name]
            case ["batches"]:
                lines = []
                for line in self._files[json.loads(content)["input_file_id"]].splitlines():
                    request = json.loads(line)
                    reply = self._batched("openai", request["body"])
                    status, body = _status_and_body(reply)
                    response = {"status_code": status, "body": body}
                    lines.append({"custom_id": request["custom_id"], "response": response})
                return {"id": self._add_batch("batch", lines), "status": "validating"}
            case ["batches", name, *rest] if name in self.batches:
                if rest == ["cancel"]:
                    self._cancel(name)
                status = "completed" if self.batches_ready else "in_progress"
                status = "cancelled" if name in self.cancelled_batches else status
                return {"id": name, "status": status, "output_file_id": name}
        return Fault(404, "No such batch.")

    def _cancel(self, name):
        self.cancelled_batches.append(name)
        self.batches[name] = self.batches[name].splitlines(keepends=True)[-1]

    def _has_ended(self, name):
        return self.batches_ready or name in self.cancelled_batches

    def _add_batch(self, prefix, lines):
        with self._lock:
            name = f"{prefix}_{len(self.batches)}"
            # Results come in any order.
            self.batches[name] = "".join(json.dumps(line) + "\n" for line in lines[::-1]).encode()
        return name


def _parts(content):
    return [{"text": content}] if isinstance(content, str) else content or []


def _tokens(text):
    return math.ceil(len(text.encode()) / 4)


def _marked_prefix(asked):
    marks = {"cache_control", "prompt_cache_breakpoint"}
    marked = any(marks & part.keys() for part in asked.system_parts)
    return asked.system if marked and _tokens(asked.system) >= SHORTEST_CACHED_TOKENS else ""


def _message(asked, answer, fresh, read, written, output):
    hour = any(part.get("cache_control", {}).get("ttl") == "1h" for part in asked.system_parts)
    thinking = {"type": "thinking", "thinking": "", "signature": "s"}
    return {
        "type": "message",
        "role": "assistant",
        "content": [thinking, {"type": "text", "text": answer.text}],
        "stop_reason": _STOP_REASONS[answer.status],
        "usage": {
            "input_tokens": fresh,
            "output_tokens": output,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "cache_creation": {"ephemeral_1h_input_tokens": written if hour else 0},
        },
    }


def _completion(asked, answer, fresh, read, written, output):
    message = {"role": "assistant", "content": answer.text}
    return {
        "object": "chat.completion",
        "choices": [{"message": message, "finish_reason": _FINISH_REASONS[answer.status]}],
        "usage": {
            "prompt_tokens": fresh + read + written,
            "completion_tokens": output,
            "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
        },
    }


def _pieces(text):
    return [text[start : start + 200] for start in range(0, len(text), 200)]


def _message_events(asked, answer, body):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

    start = body | {"content": [], "stop_reason": None}
    start["usage"] = body["usage"] | {"output_tokens": 1}
    events = [
        event("message_start", message=start),
        event("content_block_start", index=0, content_block={"type": "thinking", "thinking": ""}),
        event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "Hm."}),
        event("content_block_stop", index=0),
        event("ping"),
        event("content_block_start", index=1, content_block={"type": "text", "text": ""}),
    ]
    for piece in _pieces(answer.text):
        delta = {"type": "text_delta", "text": piece}
        events.append(event("content_block_delta", index=1, delta=delta))
    usage = {"input_tokens": None, "output_tokens": body["usage"]["output_tokens"]}
    end = [
        event("content_block_stop", index=1),
        event("message_delta", delta={"stop_reason": body["stop_reason"]}, usage=usage),
        event("message_stop"),
    ]
    error = event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    return Events(events, [error] if answer.breaks == "error" else end, answer)


def _completion_events(asked, answer, body):
    def event(**fields):
        return f"data: {json.dumps({'object': 'chat.completion.chunk', **fields})}\n\n"

    def choice(ending=None, **delta):
        return event(choices=[{"index": 0, "delta": delta, "finish_reason": ending}], usage=None)

    events = [choice(role="assistant"), *(choice(content=piece) for piece in _pieces(answer.text))]
    end = [choice(body["choices"][0]["finish_reason"])]
    if asked.body.get("stream_options", {}).get("include_usage"):
        end.append(event(choices=[], usage=body["usage"]))
    error = event(error={"type": "server_error", "message": "Overloaded"})
    return Events(
        events, [error] if answer.breaks == "error" else [*end, "data: [DONE]\n\n"], answer
    )


def _status_and_body(reply):
    return (reply.status, reply.body) if isinstance(reply, Fault) else (200, reply)


class _Http(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a test killed its client
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        content = self.rfile.read(length := int(headers.get("content-length", 0)))
        if len(content) < length:
            return
        reply = self.server.rig.route(self.command, self.path, headers, content)
        if isinstance(reply, HangUp):
            self.close_connection = True
            return
        if isinstance(reply, Events):
            self._stream(reply)
            return
        status, body = _status_and_body(reply)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        sent = {"content-type": "application/json", "content-length": str(len(body))}
        for name, value in (sent | (reply.headers if isinstance(reply, Fault) else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, events):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self._write_chunk("".join(events.first))
        events.answer.before_end()
        if events.answer.breaks == "hang-up":
            self.close_connection = True
            return
        if events.answer.breaks != "silently":
            self._write_chunk("".join(events.rest))
        self._write_chunk("")

    def _write_chunk(self, text):
        content = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))

    do_GET = do_POST

    def log_message(self, *_):
        pass
