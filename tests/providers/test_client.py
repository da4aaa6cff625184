"""Retries, rate limits and warming, counted at the server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.providers.test_chat import CALL, CLAUDE, GPT, LONG, both, client_of
from tests.rigs.model_server import Fault, HangUp, ModelServer
from transjury_providers import FatalError, ProviderError
from transjury_providers.client import ATTEMPTS
from transjury_providers.errors import StoppedError


def ask_at_once(client, call, count):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(client.ask, [call] * count))


@both
def test_a_server_that_always_answers_529_meets_one_retry_layer(model, server):
    server.respond = lambda asked: Fault(529, "Overloaded")
    with pytest.raises(ProviderError, match="HTTP 529: Overloaded"):
        client_of(model, server).ask(CALL)
    assert len(server.asked) == ATTEMPTS == 4


def test_a_model_that_keeps_failing_is_given_up(server):
    server.respond = lambda asked: Fault(529)
    client = client_of(GPT, server)
    for _ in range(10):
        with pytest.raises(ProviderError) as caught:
            client.ask(CALL)
    assert isinstance(caught.value, FatalError)
    assert len(server.asked) == 3 * ATTEMPTS


@both
def test_a_passing_fault_is_retried(model, server):
    server.respond = lambda asked: Fault(500) if len(server.asked) < 3 else "通胀"
    assert client_of(model, server).ask(CALL).text == "通胀"


@pytest.mark.parametrize(
    "fault",
    [
        Fault(429, "insufficient_quota"),
        Fault(400, "Your credit balance is too low"),
        Fault(401),
        Fault(429, headers={"retry-after": "3600"}),
    ],
)
def test_what_waiting_cannot_mend_stops_the_model_at_once(fault, server):
    server.respond = lambda asked: fault
    client = client_of(GPT, server)
    for _ in range(2):
        with pytest.raises(FatalError):
            client.ask(CALL)
    assert len(server.asked) == 1


def test_an_endless_rate_limit_ends(server):
    server.respond = lambda asked: Fault(429)
    with pytest.raises(FatalError, match="keeps failing"):
        client_of(GPT, server).ask(CALL)
    assert len(server.asked) == 10


def test_nothing_is_lost_under_a_rate_limit(server):
    server.rate_limit = (10, 0.2)
    assert len(ask_at_once(client_of(CLAUDE, server), CALL, 40)) == len(server.billed) == 40
    assert server.rate_limited < 120


@both
def test_the_cache_is_warmed_before_fanning_out(model, server):
    server.latency = 0.1
    ask_at_once(client_of(model, server), LONG, 20)
    assert server.cache_writes == 1 and server.most_in_flight > 1


def test_concurrency_can_be_limited(server):
    server.latency = 0.01
    ask_at_once(client_of(replace(GPT, concurrency=2), server), CALL, 12)
    assert server.most_in_flight <= 2


def test_a_stopped_client_sends_nothing(server):
    client = client_of(GPT, server)
    client.stop("Enough.")
    with pytest.raises(StoppedError, match="Enough"):
        client.ask(CALL)
    assert not server.asked


def billing_of_attempts(client):
    """Ask once, and return for each attempt whether the vendor may have billed it."""
    billed = []

    def pay(attempt):
        try:
            reply = attempt()
        except ProviderError as error:
            billed.append(error.maybe_billed)
            raise
        billed.append(True)
        return reply

    with suppress(ProviderError):
        client.ask(CALL, pay)
    return billed


@both
def test_the_payer_hears_of_every_attempt_that_may_be_billed(model, server):
    replies = iter([HangUp(), Fault(429), Fault(529), HangUp(), "通胀"])
    server.respond = lambda asked: next(replies)
    billed = billing_of_attempts(client_of(model, server))
    assert billed == [True, False, False, True, True]
    assert sum(billed) == len(server.billed)


@both
def test_a_server_that_cannot_be_reached_bills_nothing(model):
    with ModelServer() as stopped:
        client = client_of(model, stopped)
    assert billing_of_attempts(client) == [False] * ATTEMPTS
