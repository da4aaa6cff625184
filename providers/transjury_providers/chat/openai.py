"""OpenAI's Chat Completions and Batch API. Gemini and most local servers speak the former too."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any, Final

import httpx2
import openai

from transjury_providers.calls import Call, Model, Reply, Usage, reply_limit
from transjury_providers.chat.base import CHECK_TIMEOUT_SECONDS, SdkChat
from transjury_providers.chat.endings import status_of
from transjury_providers.chat.streams import StreamedCompletion, reasoning_in, text_of
from transjury_providers.errors import (
    BatchFailedError,
    FatalError,
    LostReplyError,
    ProviderError,
    TransientError,
)
from transjury_providers.sdk_headers import openai_headers_for_another_server
from transjury_providers.usage import as_usage, read_counts

_CHAT_PATH: Final = "/v1/chat/completions"
_RUNNING_BATCH = ("validating", "in_progress")
_ENDED_BATCH = ("completed", "failed", "expired", "cancelled")
_FIRST_GPT_WITH_BREAKPOINTS = (5, 6)


class OpenAIChat(SdkChat):
    sdk = openai
    streamed_reply = StreamedCompletion
    _api: openai.OpenAI

    def __init__(self, model: Model, environ: Mapping[str, str]) -> None:
        super().__init__(model, environ)
        headers = dict(self._endpoint.headers)
        if not model.is_at("openai"):
            headers = openai_headers_for_another_server(self._endpoint.key) | headers
        self._api = openai.OpenAI(default_headers=headers, **self._sdk_options())

    def check(self, today: date) -> None:
        with self._our_errors():
            found = self._api.models.retrieve(self._model.id, timeout=CHECK_TIMEOUT_SECONDS)
            last_day = (found.shutdown_date or "")[:10]
            if last_day and last_day <= today.isoformat():
                raise FatalError(f"{self._model.id} was retired on {last_day}.")

    def submit(self, calls: Mapping[str, Call]) -> str:
        file_id = self._upload(calls)
        with self._our_errors():
            batch = self._api.batches.create(
                input_file_id=file_id, endpoint=_CHAT_PATH, completion_window="24h"
            )
            return batch.id

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        results = {}
        with self._our_errors():
            found = self._api.batches.retrieve(batch)
            if found.status not in _ENDED_BATCH:
                return None
            if found.status == "failed":
                reasons = found.errors.to_dict().get("data") if found.errors else None
                raise BatchFailedError(f"The batch failed: {self._reason_in(reasons)}")
            for file_id in (found.output_file_id, found.error_file_id):
                for line in self._download(file_id):
                    results[line["custom_id"]] = self._batch_result(line)
        return results

    def cancel(self, batch: str) -> None:
        with self._our_errors():
            if self._api.batches.retrieve(batch).status in _RUNNING_BATCH:
                self._api.batches.cancel(batch)

    def _upload(self, calls: Mapping[str, Call]) -> str:
        """Upload the calls as a file of JSON lines, and return its id."""
        lines = []
        for call_id, call in calls.items():
            body = self._request_body(call)
            request = {"method": "POST", "url": _CHAT_PATH, "custom_id": call_id, "body": body}
            lines.append(json.dumps(request, ensure_ascii=False) + "\n")
        content = "".join(lines).encode()
        try:
            with self._our_errors():
                return self._api.files.create(file=("calls.jsonl", content), purpose="batch").id
        except (TransientError, LostReplyError) as error:
            # No batch exists yet, so nothing can have been billed.
            raise ProviderError(f"The batch could not be uploaded. {error}") from None

    def _download(self, file_id: str | None) -> list[dict[str, Any]]:
        if not file_id:
            return []
        content = self._api.files.content(file_id).content
        return [json.loads(line) for line in content.splitlines() if line]

    def _batch_result(self, line: dict[str, Any]) -> Reply | ProviderError:
        response = line.get("response") or {}
        if response.get("status_code") == 200:
            return self._read_batched_reply(response["body"])
        return ProviderError(f"In the batch: {self._reason_in(response.get('body') or line)}")

    def _post(self, call: Call, *, stream: bool) -> httpx2.Response:
        body = self._request_body(call)
        options: dict[str, Any] = {}
        if stream:  # without the second option, a stream has no token counts
            options = {"stream": True, "stream_options": {"include_usage": True}}
        response = self._api.chat.completions.with_raw_response.create(
            model=body.pop("model"), messages=body.pop("messages"), extra_body=body, **options
        )
        return response.http_response

    def _request_body(self, call: Call) -> dict[str, Any]:
        body: dict[str, Any] = dict(self._model.parameters)
        body["model"] = self._model.id
        limit_field = "max_completion_tokens" if self._model.is_at("openai") else "max_tokens"
        body[limit_field] = reply_limit(self._model, call)

        body["messages"] = [{"role": turn.role, "content": turn.text} for turn in call.turns]
        if call.system:
            body["messages"].insert(0, {"role": "system", "content": call.system})
        if self._model.is_at("openai") and "cache" not in self._left_out:
            self._ask_for_caching(body, call)

        if call.schema and "schema" not in self._left_out:
            schema = {"name": "reply", "strict": True, "schema": call.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _ask_for_caching(self, body: dict[str, Any], call: Call) -> None:
        """Add to a request's body the fields that cache its system message, and nothing else."""
        takes_breakpoints = _takes_breakpoints(self._model.id)
        if takes_breakpoints:
            # The implicit breakpoint would pay to cache each call's own text, and never read it.
            body["prompt_cache_options"] = {"mode": "explicit"}
        if not call.cacheable:
            return
        body["prompt_cache_key"] = hashlib.sha256(call.system.encode()).hexdigest()[:32]
        if takes_breakpoints:
            marker = {"mode": "explicit"}
            part = {"type": "text", "text": call.system, "prompt_cache_breakpoint": marker}
            body["messages"][0]["content"] = [part]

    def _read_answer(self, body: dict[str, Any]) -> tuple[str, str | None]:
        choice = body["choices"][0]
        if choice.get("error"):
            raise self._failure_while_answering(choice["error"])
        ending = choice.get("finish_reason")
        # Gemini leaves the message out when it refuses, or when it spent its limit on reasoning.
        message = choice.get("message")
        if message is None:
            if status_of(ending, has_text=False) == "ok":
                raise ValueError("a complete reply must have a message")
            return "", ending
        if message.get("refusal"):
            return message["refusal"], "refusal"
        return text_of(message.get("content") or ""), ending

    def _read_reasoning(self, body: dict[str, Any]) -> str:
        return reasoning_in(body["choices"][0].get("message"))

    def _read_usage(self, body: dict[str, Any]) -> Usage | None:
        counts = body.get("usage")
        if not isinstance(counts, dict):
            return None
        total = counts.get("total_tokens")
        if total and counts.get("completion_tokens") is None:  # as Gemini's refusals have it
            counts = counts | {"completion_tokens": 0}
        usage = as_usage(read_counts({"usage": counts}, "openai", "chat"))
        if usage is None or not isinstance(total, int):
            return usage
        # Gemini bills its reasoning, but shows it only in the total.
        return replace(usage, output=max(usage.output, total - usage.input))


def _takes_breakpoints(model_id: str) -> bool:
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", model_id)
    if version is None:
        return False
    major, minor = version.groups(default="0")
    return (int(major), int(minor)) >= _FIRST_GPT_WITH_BREAKPOINTS
