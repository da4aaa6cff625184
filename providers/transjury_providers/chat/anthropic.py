"""Anthropic's Messages and Message Batches."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import anthropic
import httpx2

from transjury_providers.calls import Call, Model, Reply, Usage, reply_limit
from transjury_providers.chat.base import CHECK_TIMEOUT_SECONDS, SdkChat
from transjury_providers.chat.streams import StreamedMessage, reasoning_in, text_of
from transjury_providers.errors import FatalError, ProviderError
from transjury_providers.sdk_headers import anthropic_headers_for_another_server
from transjury_providers.usage import as_usage, read_counts


class AnthropicChat(SdkChat):
    sdk = anthropic
    streamed_reply = StreamedMessage
    _api: anthropic.Anthropic

    def __init__(self, model: Model, environ: Mapping[str, str]) -> None:
        super().__init__(model, environ)
        headers = self._endpoint.headers
        if model.base_url:
            headers = anthropic_headers_for_another_server(self._endpoint.key)
        self._api = anthropic.Anthropic(default_headers=headers, **self._sdk_options())

    def check(self, today: date) -> None:
        with self._our_errors():
            found = self._api.models.retrieve(self._model.id, timeout=CHECK_TIMEOUT_SECONDS)
            if found.lifecycle == "retired":
                raise FatalError(f"{self._model.id} has been retired.")

    def submit(self, calls: Mapping[str, Call]) -> str:
        requests: list[Any] = []
        for call_id, call in calls.items():
            requests.append({"custom_id": call_id, "params": self._request_body(call)})
        with self._our_errors():
            return self._api.messages.batches.create(requests=requests).id

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        batches = self._api.messages.batches
        results = {}
        with self._our_errors():
            if batches.retrieve(batch).processing_status != "ended":
                return None
            for line in batches.results(batch):
                results[line.custom_id] = self._batch_result(line.result.to_dict(warnings=False))
        return results

    def cancel(self, batch: str) -> None:
        batches = self._api.messages.batches
        with self._our_errors():
            if batches.retrieve(batch).processing_status == "in_progress":
                batches.cancel(batch)

    def _batch_result(self, result: dict[str, Any]) -> Reply | ProviderError:
        if result["type"] == "succeeded":
            return self._read_batched_reply(result["message"])
        reason = self._reason_in(result.get("error") or result["type"])
        return ProviderError(f"In the batch: {reason}")

    def _post(self, call: Call, *, stream: bool) -> httpx2.Response:
        body = self._request_body(call)
        options: dict[str, Any] = {"stream": True} if stream else {}
        response = self._api.messages.with_raw_response.create(
            model=body.pop("model"),
            max_tokens=body.pop("max_tokens"),
            messages=body.pop("messages"),
            # This way, a parameter that the SDK no longer has still reaches older models.
            extra_body=body,
            **options,
        )
        return response.http_response

    def _request_body(self, call: Call) -> dict[str, Any]:
        body: dict[str, Any] = dict(self._model.parameters)
        body["model"] = self._model.id
        body["max_tokens"] = reply_limit(self._model, call)
        body["messages"] = [{"role": turn.role, "content": turn.text} for turn in call.turns]

        if call.cacheable and "cache" not in self._left_out:
            marker = {"type": "ephemeral"}
            if call.cache_for_an_hour:
                marker["ttl"] = "1h"
            body["system"] = [{"type": "text", "text": call.system, "cache_control": marker}]
        elif call.system:
            body["system"] = call.system

        if call.schema and "schema" not in self._left_out:
            json_format = {"format": {"type": "json_schema", "schema": call.schema}}
            body["output_config"] = body.get("output_config", {}) | json_format
        return body

    def _read_answer(self, body: dict[str, Any]) -> tuple[str, str | None]:
        return text_of(body["content"]), body.get("stop_reason")

    def _read_reasoning(self, body: dict[str, Any]) -> str:
        return reasoning_in(body)

    def _read_usage(self, body: dict[str, Any]) -> Usage | None:
        return as_usage(read_counts({"usage": body.get("usage")}, "anthropic"))
