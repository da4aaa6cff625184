"""Both real SDKs against the loopback server."""

from dataclasses import replace
from datetime import date

import pytest

from tests.rigs.model_server import KEY, Answer, Fault
from transjury_providers import (
    Call,
    Client,
    FatalError,
    Model,
    Price,
    ProviderError,
    Turn,
    Usage,
    connect,
    prices,
)
from transjury_providers.chat.streams import (
    StreamedCompletion,
    StreamedMessage,
    reasoning_in,
    text_of,
)

CLAUDE, GPT = Model("anthropic", "claude-sonnet-5-6"), Model("openai", "gpt-6.2-sol")
GEMINI = Model("gemini", "gemini-4-hydrogen")
CALL = Call((Turn("user", "inflation"),), system="Translate.")
LONG = replace(CALL, system="x" * 8_000)
THOUGHTS = "Well... " * 438  # about 1,000 tokens
TODAY = date(2027, 1, 4)
both = pytest.mark.parametrize("model", [CLAUDE, GPT], ids=["anthropic", "openai"])


def client_of(model, server, **environ):
    return Client(model, connect(model, server.environ | environ))


@pytest.mark.parametrize("model", [CLAUDE, GPT, GEMINI], ids=lambda model: model.provider)
def test_a_conversation_is_sent_as_given(model, server):
    turns = (Turn("user", "one"), Turn("assistant", "一"), Turn("user", "two"))
    reply = client_of(model, server).ask(replace(CALL, turns=turns))
    assert (reply.text, reply.status, reply.usage) == ("译文", "ok", Usage(5, 2))
    assert reply.cost > 0 and reply.latency_ms > 0
    (asked,) = server.asked
    assert (asked.system, asked.turns) == ("Translate.", ["one", "一", "two"])
    assert "temperature" not in asked.body


@both
@pytest.mark.parametrize("status", ["truncated", "refused"])
def test_an_unfinished_answer_keeps_its_status_and_cost(model, status, server):
    server.respond = lambda asked: Answer("", status, thinking_tokens=1_000)
    reply = client_of(model, server).ask(CALL)
    assert reply.status == status
    assert reply.cost == pytest.approx((5 * 2 + 1_000 * 10) / 1e6)


@both
def test_a_long_prompt_is_written_to_the_cache_and_then_read(model, server):
    client = client_of(model, server)
    first, second = client.ask(LONG), client.ask(LONG)
    assert first.cost == pytest.approx((2_000 * 2.5 + 3 * 2 + 2 * 10) / 1e6)
    assert second.cost == pytest.approx((2_000 * 0.1 + 3 * 2 + 2 * 10) / 1e6)
    assert first.cost < client.worst_case(LONG) < prices.worst_case(model, LONG)


@pytest.mark.parametrize("model", [GEMINI, Model("openai", "gpt-5.5")])
def test_cache_breakpoints_go_only_to_models_that_take_them(model, server):
    client_of(model, server).ask(LONG)
    assert "prompt_cache_options" not in server.asked[0].body
    assert server.asked[0].body["messages"][0]["content"] == LONG.system


def test_parameters_and_a_schema_reach_the_server(server):
    call = replace(CALL, schema={"type": "object"})
    parameters = {"temperature": 0, "output_config": {"effort": "low"}}
    client_of(replace(CLAUDE, parameters=parameters, max_tokens=30_000), server).ask(call)
    client_of(GPT, server).ask(call)
    claude, gpt = (asked.body for asked in server.asked)
    assert (claude["temperature"], claude["max_tokens"]) == (0, 30_000)
    assert claude["output_config"] == {
        "effort": "low",
        "format": {"type": "json_schema", "schema": {"type": "object"}},
    }
    assert gpt["response_format"]["json_schema"]["schema"] == {"type": "object"}


@both
def test_a_batch_is_joined_by_id_at_half_price(model, server):
    server.respond = lambda asked: Fault(400, "Too long.") if asked.text == "b" else asked.text * 2
    provider = connect(model, server.environ)
    calls = {name: Call((Turn("user", name),)) for name in "abc"}
    server.batches_ready = False
    batch = provider.submit(calls)
    assert provider.collect(batch) is None
    server.batches_ready = True
    results = provider.collect(batch)
    assert (results["a"].text, results["c"].text) == ("aa", "cc")
    assert str(results["b"]) == "In the batch: Too long."
    assert results["a"].cost == pytest.approx(provider.send(calls["a"]).cost / 2)


@both
def test_a_cancelled_batch_gives_the_calls_that_were_made(model, server):
    server.batches_ready = False
    provider = connect(model, server.environ)
    batch = provider.submit({name: Call((Turn("user", name),)) for name in "abc"})
    provider.cancel(batch)
    provider.cancel(batch)
    assert server.cancelled_batches == [batch]
    assert {name: reply.text for name, reply in provider.collect(batch).items()} == {"a": "译文"}


def test_an_unknown_price_is_not_zero(server):
    model = Model("anthropic", "claude-sonnet-9-9")
    reply = client_of(model, server).ask(CALL)
    assert reply.cost is None
    assert prices.counted(model, reply.usage) > prices.counted(CLAUDE, reply.usage)
    priced = replace(model, price=Price(input=1, output=4, cache_read=0.5))
    assert prices.cost(priced, Usage(300, 10, cache_read=100)) == pytest.approx(290 / 1e6)


@pytest.mark.parametrize(("vendor", "path"), [("anthropic", ""), ("openai", "/v1")])
def test_an_endpoint_from_config_gets_no_vendors_key(vendor, path, server, monkeypatch):
    for name, value in (server.environ | {"OPENAI_ORG_ID": KEY}).items():
        monkeypatch.setenv(name, value)
    client_of(Model(vendor, "local", base_url=server.url + path), server).ask(CALL)
    assert KEY not in str(server.asked[0].headers)
    assert "max_tokens" in server.asked[0].body


@both
@pytest.mark.parametrize("status", [400, 401, 403, 500])
def test_no_error_repeats_the_key(model, status, server):
    server.respond = lambda asked: Fault(status, f"You sent {KEY}.")
    with pytest.raises(ProviderError) as caught:
        client_of(model, server).ask(CALL)
    assert KEY not in str(caught.value) and caught.value.__cause__ is None


@pytest.mark.parametrize("value", ["", " ", "sk-one\nsk-two", "sk-ключ"])
def test_an_unusable_key_is_named_and_not_shown(value, server):
    with pytest.raises(FatalError, match="GEMINI_API_KEY") as caught:
        client_of(GEMINI, server, GEMINI_API_KEY=value)
    assert "sk-" not in str(caught.value)


@pytest.mark.parametrize(
    ("model", "described", "said"),
    [
        (CLAUDE, {}, "has no model 'claude-sonnet-5-6'"),
        (GPT, {}, "has no model 'gpt-6.2-sol'"),
        (CLAUDE, {CLAUDE.id: {"lifecycle": "retired"}}, "has been retired"),
        (GPT, {GPT.id: {"shutdown_date": "2027-01-03"}}, "retired on 2027-01-03"),
        (Model("openai", "gpt-5-2025-08-07"), None, "retired on 2026-12-11; use gpt-6.2-sol"),
    ],
)
def test_a_retired_or_unknown_model_is_caught_for_nothing(model, described, said, server):
    server.models = described
    with pytest.raises(FatalError, match=said):
        client_of(model, server).check(TODAY)
    assert not server.asked


@both
@pytest.mark.parametrize("fault", [Fault(404, "Not found"), Fault(403), Fault(500), b"<html>"])
def test_a_server_that_does_not_describe_its_models_is_still_called(model, fault, server):
    route = server.route
    server.route = lambda method, *rest: fault if method == "GET" else route(method, *rest)
    client = client_of(model, server)
    client.check(TODAY)
    assert client.ask(CALL).text == "译文"


@both
@pytest.mark.parametrize("body", [b"<html>", {}, {"choices": [], "content": None}])
def test_a_malformed_reply_is_an_error_and_is_not_paid_for_again(model, body, server):
    seen = []
    server.route = lambda *request: seen.append(request) or body
    with pytest.raises(ProviderError, match="does not follow the protocol"):
        client_of(model, server).ask(CALL)
    assert len(seen) == 1


def reply_to(model, body, server):
    server.route = lambda *request: body
    return client_of(model, server).ask(CALL)


@pytest.mark.parametrize(
    "ending", [{}, {"finish_reason": None}, {"finish_reason": "eos"}, {"finish_reason": "STOP"}]
)
def test_a_compatible_server_may_end_an_answer_in_its_own_words(ending, server):
    reply = reply_to(GPT, {"choices": [{"message": {"content": "通胀"}} | ending]}, server)
    assert (reply.text, reply.status, reply.cost) == ("通胀", "ok", None)


def test_an_answer_in_parts_is_joined_without_its_thinking(server):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "通胀"}]
    body = {"choices": [{"message": {"content": parts}, "finish_reason": "stop"}]}
    assert reply_to(GPT, body, server).text == "通胀"


@both
@pytest.mark.parametrize(
    "usage",
    [
        {"total_tokens": 9},
        {"input_tokens": 0, "output_tokens": 0, "prompt_tokens": 0, "completion_tokens": 0},
    ],
)
def test_token_counts_that_say_nothing_lose_no_answer_and_are_not_free(model, usage, server):
    body = {
        "content": [{"type": "text", "text": "通胀"}],
        "choices": [{"message": {"content": "通胀"}, "finish_reason": "stop"}],
        "usage": usage,
    }
    reply = reply_to(model, body, server)
    assert (reply.text, reply.status, reply.cost) == ("通胀", "ok", None)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_headers_meant_for_a_vendor_do_not_reach_another_endpoint(provider, server, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", "X-Gateway-Key: secret")
    url = server.environ[f"{provider.upper()}_BASE_URL"]
    client_of(Model(provider, "local", url), server).ask(CALL)
    client_of(Model(provider, "local"), server).ask(CALL)
    assert ["x-gateway-key" in asked.headers for asked in server.asked] == [False, True]


@both
@pytest.mark.parametrize("status", [400, 422])
def test_what_a_strict_server_does_not_know_is_left_out(model, status, server):
    def strict(asked):
        ours = ("response_format", "output_config", "prompt_cache", "cache_control")
        unknown = [name for name in ours if name in str(asked.body)]
        return Fault(status, f"Unknown field: {unknown[0]}") if unknown else "译文"

    server.respond = strict
    client, call = client_of(model, server), replace(LONG, schema={"type": "object"})
    assert [client.ask(call).text for _ in range(3)] == ["译文"] * 3
    assert len(server.asked) == 5 and server.billed[0].system == LONG.system


def test_an_error_in_another_shape_is_still_explained(server):
    class Detail(Fault):
        body = {"detail": [{"loc": ["body", "seed"], "msg": "Not permitted"}]}  # noqa: RUF012

    server.respond = lambda asked: Detail(422)
    with pytest.raises(ProviderError, match=r"seed.*Not permitted"):
        client_of(GPT, server).ask(CALL)


@both
def test_counts_that_are_null_are_left_out(model, server):
    usage = {"input_tokens": 9, "output_tokens": 2, "prompt_tokens": 9, "completion_tokens": 2}
    unreported = ("prompt_tokens_details", "cache_creation", "cache_read_input_tokens")
    body = {
        "model": "one-that-no-list-knows",
        "content": [{"type": "text", "text": "通胀"}],
        "choices": [{"message": {"content": "通胀"}, "finish_reason": "stop"}],
        "usage": usage | dict.fromkeys(unreported),
    }
    assert reply_to(model, body, server).usage == Usage(9, 2)


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [("anthropic", "x-api-key", "own-key"), ("openai", "authorization", "Bearer own-key")],
)
def test_another_endpoint_gets_its_own_key_not_a_gateways(
    provider, header, value, server, monkeypatch
):
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", f"{header.upper()}: secret")
    url = server.environ[f"{provider.upper()}_BASE_URL"]
    client_of(Model(provider, "local", url, "OWN_KEY"), server, OWN_KEY="own-key").ask(CALL)
    assert server.asked[0].headers[header] == value


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (GPT, {"content": "译文", "reasoning_content": THOUGHTS}),
        (GPT, {"content": "译文", "reasoning": THOUGHTS}),
        (CLAUDE, {"content": [{"type": "thinking", "thinking": THOUGHTS}, {"text": "译文"}]}),
    ],
)
def test_shown_thinking_is_counted_when_the_server_counts_nothing(model, fields, server):
    choices = [{"message": fields, "finish_reason": "stop"}]
    body = fields | {"stop_reason": "end_turn"} if model is CLAUDE else {"choices": choices}
    server.respond = lambda asked: body
    reply = client_of(model, server).ask(CALL)
    assert (reply.text, reply.usage) == ("译文", None)
    assert 1_000 <= reply.guessed_usage.output < 1_020


def test_streamed_thinking_is_kept_apart_from_the_answer():
    completion = StreamedCompletion()
    for delta in ({"reasoning_content": "One, "}, {"reasoning": "two."}, {"content": "译文"}):
        completion.add({"choices": [{"delta": delta}]})
    shown = completion.body()["choices"][0]["message"]
    assert (shown["content"], reasoning_in(shown)) == ("译文", "One, two.")

    message = StreamedMessage()
    delta = {"type": "thinking_delta", "thinking": "Hm."}
    message.add({"type": "content_block_delta", "delta": delta})
    assert (text_of(message.body()["content"]), reasoning_in(message.body())) == ("", "Hm.")
