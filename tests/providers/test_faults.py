"""A server's failure is never the model's, and an error gives the server's own reason."""

from dataclasses import dataclass

import pytest

from tests.providers.test_chat import CALL, CLAUDE, GEMINI, GPT, TODAY, both, client_of
from tests.providers.test_client import billing_of_attempts
from tests.rigs.model_server import KEY, Fault
from transjury_providers import FatalError, Model, ProviderError, Usage
from transjury_providers.client import ATTEMPTS

UPSTREAM = {"code": 502, "message": "Upstream went away"}
NEEDS_WORKSPACE = "This API key is not scoped to a workspace, so send anthropic-workspace-id."


@dataclass
class CodedFault(Fault):
    code: str = ""

    @property
    def body(self):
        return {"error": {"message": self.message, "code": self.code}}


def completion(content="工资的", ending="stop", **more):
    return {"choices": [{"message": {"content": content}, "finish_reason": ending} | more]}


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (GPT, completion(ending="error", error=UPSTREAM)),
        (GPT, completion(error=UPSTREAM)),
        (GPT, completion() | {"error": UPSTREAM}),
        (GPT, completion(ending="error")),
        (GPT, completion(ending="network_error")),
        (GPT, completion(ending="abort")),
        (GPT, completion(ending="insufficient_system_resource")),
        (GPT, completion(content=None, ending="OTHER")),
        (CLAUDE, {"content": [{"type": "text", "text": "工资的"}], "stop_reason": "error"}),
    ],
)
def test_a_failure_inside_a_200_is_counted_and_tried_again(model, body, server):
    server.respond = lambda asked: body if len(server.asked) == 1 else "通胀"
    assert client_of(model, server).ask(CALL).text == "通胀"
    server.respond = lambda asked: body
    assert billing_of_attempts(client_of(model, server)) == [True] * ATTEMPTS


@both
@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (UPSTREAM, ATTEMPTS),
        ("Upstream went away", ATTEMPTS),
        ({"type": "overloaded_error", "message": "Upstream went away"}, ATTEMPTS),
        (UPSTREAM | {"code": 400}, 1),
        (UPSTREAM | {"code": "insufficient_quota"}, 1),
    ],
)
def test_a_200_with_only_an_error_is_treated_as_the_status_it_names(model, error, attempts, server):
    server.respond = lambda asked: {"error": error}
    assert billing_of_attempts(client_of(model, server)) == [False] * attempts
    with pytest.raises(ProviderError, match="Upstream went away"):
        client_of(model, server).ask(CALL)


def test_a_gateway_that_stopped_waiting_may_have_been_billed(server):
    server.respond = lambda asked: Fault(504)
    assert billing_of_attempts(client_of(GPT, server)) == [True] * ATTEMPTS


@pytest.mark.parametrize(
    ("ending", "status"),
    [("COMPLETE", "ok"), ("normal", "ok"), ("model_length", "truncated"), ("SAFETY", "refused")],
)
def test_an_unfamiliar_ending_is_no_refusal_unless_it_says_so(ending, status, server):
    server.respond = lambda asked: completion(ending=ending)
    assert client_of(GPT, server).ask(CALL).status == status


@pytest.mark.parametrize("message", [{}, {"message": None}])
@pytest.mark.parametrize(
    ("ending", "status"),
    [("content_filter: PROHIBITED_CONTENT", "refused"), ("length", "truncated")],
)
def test_gemini_may_end_a_reply_with_no_message(message, ending, status, server):
    usage = {"prompt_tokens": 40, "total_tokens": 140}
    choice = {"finish_reason": ending} | message
    server.respond = lambda asked: {"choices": [choice], "usage": usage}
    reply = client_of(GEMINI, server).ask(CALL)
    assert (reply.text, reply.status, reply.usage) == ("", status, Usage(40, 100))
    assert reply.cost > 0


@pytest.mark.parametrize(
    "fault",
    [
        CodedFault(429, "Add funds.", code="credit_balance_exhausted"),
        CodedFault(429, "Raise it.", code="project_spend_limit_exceeded"),
        CodedFault(429, "Raise it.", code="organization_spend_limit_exceeded"),
        Fault(429, "Your prepayment credits are depleted."),
        Fault(429, "Your project has exceeded its monthly spending cap."),
        Fault(429, "Insufficient Balance"),
        Fault(429, "You are out of credits."),
    ],
)
def test_a_429_for_lack_of_money_is_not_retried(fault, server):
    server.respond = lambda asked: fault
    with pytest.raises(FatalError, match=fault.message):
        client_of(GPT, server).ask(CALL)
    assert len(server.asked) == 1


def test_a_quota_per_minute_is_waited_for(server):
    fault = Fault(429, "You exceeded your current quota, please check your plan and billing.")
    server.respond = lambda asked: fault if len(server.asked) == 1 else "通胀"
    assert client_of(GEMINI, server).ask(CALL).text == "通胀"


def test_a_key_that_needs_a_workspace_is_told_so_and_then_works(server):
    route = server.route

    def needs_workspace(method, path, headers, content):
        if headers.get("anthropic-workspace-id") != "wrkspc_1":
            return Fault(400, NEEDS_WORKSPACE)
        return route(method, path, headers, content)

    server.route = needs_workspace
    with pytest.raises(FatalError, match=f"{NEEDS_WORKSPACE} Set .* ANTHROPIC_WORKSPACE_ID"):
        client_of(CLAUDE, server, ANTHROPIC_WORKSPACE_ID="").check(TODAY)

    client = client_of(CLAUDE, server, ANTHROPIC_WORKSPACE_ID=" wrkspc_1\n")
    client.check(TODAY)
    assert client.ask(CALL).text == "译文"
    batch = client.provider.submit({"a": CALL})
    assert client.provider.collect(batch)["a"].text == "译文"


def test_the_workspace_goes_to_no_other_server(server):
    model = Model("anthropic", "local", base_url=server.url)
    client_of(model, server, ANTHROPIC_WORKSPACE_ID="wrkspc_1").ask(CALL)
    assert "wrkspc_1" not in str(server.asked[0].headers)


@both
@pytest.mark.parametrize(
    "quoted", [KEY, f"{KEY[:8]}******{KEY[-4:]}", f"sk-...{KEY[-4:]}", f"{KEY[:12]}…"]
)
def test_a_refused_key_gets_the_vendors_reason_without_any_part_of_the_key(model, quoted, server):
    server.respond = lambda asked: Fault(401, f"Expired on 2 January: {quoted}, see your settings")
    with pytest.raises(FatalError, match=r"API_KEY was refused.*Expired on 2 January") as caught:
        client_of(model, server).ask(CALL)
    assert KEY[:6] not in str(caught.value) and KEY[-4:] not in str(caught.value)
