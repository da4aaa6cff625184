"""Anthropic's Messages and Message Batches."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import anthropic

from transjury_providers.calls import Call, Model, Reply, Usage
from transjury_providers.errors import FatalError, ProviderError
from transjury_providers.sdk import CHECK_TIMEOUT_SECONDS, TIMEOUT, SdkProvider, status_of, text_of


class AnthropicChat(SdkProvider):
    def __init__(self, model: Model, url: str, key: str) -> None:
        super().__init__(model, key, anthropic)
        self._api = anthropic.Anthropic(api_key=key, base_url=url, max_retries=0, timeout=TIMEOUT)
        if model.base_url:
            self._api._custom_headers = {}  # ANTHROPIC_CUSTOM_HEADERS can hold a gateway's key

    def check(self, today: date) -> None:
        with self._errors():
            found = self._api.models.retrieve(self._model.id, timeout=CHECK_TIMEOUT_SECONDS)
            if found.lifecycle == "retired":
                raise FatalError(f"{self._model.id} has been retired.")

    def _post(self, call: Call) -> Reply:
        body = self._body(call)
        required = {name: body.pop(name) for name in ("model", "max_tokens", "messages")}
        # As extra_body, a parameter that this SDK has dropped still reaches older models.
        raw = self._api.messages.with_raw_response.create(**required, extra_body=body)
        return self._reply(raw.http_response.json())

    def submit(self, calls: Mapping[str, Call]) -> str:
        requests: Any = [{"custom_id": id, "params": self._body(c)} for id, c in calls.items()]
        with self._errors():
            return self._api.messages.batches.create(requests=requests).id

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        batches = self._api.messages.batches
        with self._errors():
            if batches.retrieve(batch).processing_status != "ended":
                return None
            return {
                line.custom_id: self._result(line.result.to_dict(warnings=False))
                for line in batches.results(batch)
            }

    def _result(self, result: dict[str, Any]) -> Reply | ProviderError:
        if result["type"] == "succeeded":
            return self._batched_reply(result["message"])
        return ProviderError(
            f"In the batch: {self._explain(result.get('error') or result['type'])}"
        )

    def _body(self, call: Call) -> dict[str, Any]:
        body: dict[str, Any] = dict(self._model.parameters) | {
            "model": self._model.id,
            "max_tokens": self._model.max_tokens or call.max_tokens,
            "messages": [{"role": turn.role, "content": turn.text} for turn in call.turns],
        }
        if call.cacheable and "cache" not in self._refused:
            marker = {"type": "ephemeral"} | ({"ttl": "1h"} if call.cache_for_an_hour else {})
            body["system"] = [{"type": "text", "text": call.system, "cache_control": marker}]
        elif call.system:
            body["system"] = call.system
        if call.schema and "schema" not in self._refused:
            wanted = {"format": {"type": "json_schema", "schema": call.schema}}
            body["output_config"] = body.get("output_config", {}) | wanted
        return body

    def _reply(self, body: dict[str, Any], *, batch: bool = False) -> Reply:
        text, status = text_of(body["content"]), status_of(body.get("stop_reason"))
        return self._priced(text, status, _usage(body.get("usage") or {}), batch=batch)


def _usage(counts: dict[str, Any]) -> Usage | None:
    read = counts.get("cache_read_input_tokens") or 0
    written = counts.get("cache_creation_input_tokens") or 0
    for_an_hour = (counts.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    total = (counts.get("input_tokens") or 0) + read + written
    output = counts.get("output_tokens")
    return (
        Usage(total, output, read, written, for_an_hour) if total and output is not None else None
    )
