"""OpenAI's Chat Completions and Batch API, which Gemini and most local servers also speak."""

import hashlib
import json
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

import openai

from transjury_providers.calls import Call, Model, Reply, Usage
from transjury_providers.errors import (
    BatchFailedError,
    FatalError,
    LostReplyError,
    ProviderError,
    TransientError,
)
from transjury_providers.sdk import CHECK_TIMEOUT_SECONDS, TIMEOUT, SdkProvider, status_of, text_of

_ENDED = ("completed", "failed", "expired", "cancelled")
_FIRST_WITH_BREAKPOINTS = (5, 6)


class OpenAIChat(SdkProvider):
    def __init__(self, model: Model, url: str, key: str) -> None:
        super().__init__(model, key, openai)
        self._api = openai.OpenAI(api_key=key, base_url=url, max_retries=0, timeout=TIMEOUT)
        self._is_openai = model.provider == "openai" and model.base_url is None
        if not self._is_openai:
            self._api.organization = self._api.project = None
            self._api._custom_headers = {}  # OPENAI_CUSTOM_HEADERS can hold a gateway's key

    def check(self, today: date) -> None:
        with self._errors():
            found = self._api.models.retrieve(self._model.id, timeout=CHECK_TIMEOUT_SECONDS)
            if found.shutdown_date and found.shutdown_date[:10] <= today.isoformat():
                raise FatalError(f"{self._model.id} was retired on {found.shutdown_date[:10]}.")

    def _post(self, call: Call) -> Reply:
        body = self._body(call)
        required = {name: body.pop(name) for name in ("model", "messages")}
        raw = self._api.chat.completions.with_raw_response.create(**required, extra_body=body)
        return self._reply(raw.http_response.json())

    def submit(self, calls: Mapping[str, Call]) -> str:
        request = {"method": "POST", "url": "/v1/chat/completions"}
        lines = (request | {"custom_id": id, "body": self._body(c)} for id, c in calls.items())
        content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
        try:
            with self._errors():
                file = self._api.files.create(file=("calls.jsonl", content), purpose="batch")
        except (TransientError, LostReplyError) as error:  # no batch can exist yet
            raise ProviderError(f"The batch could not be uploaded. {error}") from None
        with self._errors():
            return self._api.batches.create(
                input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h"
            ).id

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        with self._errors():
            found = self._api.batches.retrieve(batch)
            if found.status not in _ENDED:
                return None
            if found.status == "failed":
                reasons = found.errors.to_dict().get("data") if found.errors else None
                raise BatchFailedError(f"The batch failed: {self._explain(reasons)}")
            files = filter(None, (found.output_file_id, found.error_file_id))
            content = b"\n".join(self._api.files.content(file).content for file in files)
            lines = map(json.loads, filter(None, content.splitlines()))
            return {line["custom_id"]: self._result(line) for line in lines}

    def _result(self, line: dict[str, Any]) -> Reply | ProviderError:
        response = line.get("response") or {}
        if response.get("status_code") == 200:
            return self._batched_reply(response["body"])
        return ProviderError(f"In the batch: {self._explain(response.get('body') or line)}")

    def _body(self, call: Call) -> dict[str, Any]:
        limit = "max_completion_tokens" if self._is_openai else "max_tokens"
        body: dict[str, Any] = dict(self._model.parameters) | {
            "model": self._model.id,
            limit: self._model.max_tokens or call.max_tokens,
        }
        system: Any = call.system
        caches = self._is_openai and "cache" not in self._refused
        if caches and self._takes_breakpoints():
            # The implicit breakpoint would pay to cache each call's own text, and never read it.
            body["prompt_cache_options"] = {"mode": "explicit"}
            if call.cacheable:
                marker = {"prompt_cache_breakpoint": {"mode": "explicit"}}
                system = [{"type": "text", "text": call.system} | marker]
        if caches and call.cacheable:
            body["prompt_cache_key"] = hashlib.sha256(call.system.encode()).hexdigest()[:32]
        body["messages"] = [{"role": "system", "content": system}] if system else []
        body["messages"] += [{"role": turn.role, "content": turn.text} for turn in call.turns]
        if call.schema and "schema" not in self._refused:
            schema = {"name": "reply", "strict": True, "schema": call.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _takes_breakpoints(self) -> bool:
        version = re.match(r"gpt-(\d+)(?:\.(\d+))?", self._model.id)
        return bool(version and (int(version[1]), int(version[2] or 0)) >= _FIRST_WITH_BREAKPOINTS)

    def _reply(self, body: dict[str, Any], *, batch: bool = False) -> Reply:
        choice = body["choices"][0]
        refusal = choice["message"].get("refusal")
        status = "refused" if refusal else status_of(choice.get("finish_reason"))
        text = refusal or text_of(choice["message"].get("content") or "")
        return self._priced(text, status, _usage(body.get("usage") or {}), batch=batch)


def _usage(counts: dict[str, Any]) -> Usage | None:
    prompt, completion = counts.get("prompt_tokens"), counts.get("completion_tokens")
    if not prompt or completion is None:
        return None
    # Gemini bills thinking, but shows it only in the total.
    output = max(completion, (counts.get("total_tokens") or 0) - prompt)
    details = counts.get("prompt_tokens_details") or {}
    read, written = details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0
    return Usage(prompt, output, read, written)
