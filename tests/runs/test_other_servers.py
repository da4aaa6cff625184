"""Both SDK paths against servers that we did not write."""

import socket
import threading

import pytest

from tests.builders import entry
from tests.rigs import missing
from tests.rigs.aimock import aimock
from tests.runs.harness import spent


@pytest.fixture
def llmock(monkeypatch):
    try:
        import uvicorn
        from llmock.main import create_app
        from llmock.routers import batch
    except ImportError:
        missing("llmock")
    monkeypatch.setattr(batch, "_BATCH_DELAY", 0)
    app = create_app()

    async def serve(scope, receive, send):
        # llmock's results_url is relative, so the SDK repeats the prefix.
        path = scope["path"].replace("/anthropic/anthropic/", "/anthropic/")
        await app(scope | {"path": path}, receive, send)

    server = uvicorn.Server(uvicorn.Config(serve, lifespan="off", log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield {"ANTHROPIC_BASE_URL": f"{url}/anthropic", "OPENAI_BASE_URL": f"{url}/v1"}
        server.should_exit = True
        thread.join()


def test_aimock_answers_truncates_and_fails(benchmark, store, tmp_path):
    replies = {
        "\nwage": {"content": "工", "finishReason": "length"},
        "\ntax": {"error": {"message": "Not this one.", "type": "invalid_request"}, "status": 400},
        "\n": {"content": "译文", "reasoning": "A thinking block comes first."},
    }
    fixtures = [{"match": {"userMessage": end}, "response": to} for end, to in replies.items()]
    with aimock(tmp_path, fixtures) as url:
        urls = {"ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": f"{url}/v1"}
        result = benchmark("model=claude,openai prompt=action-new", **urls)
    assert result.output.count("(term-3). HTTP 400: Not this one.") == 2
    answers = sorted((output.status, output.text) for output in store.outputs)
    assert answers == [("ok", "译文")] * 20 + [("truncated", "工")] * 2


def test_llmock_takes_direct_calls_and_both_kinds_of_batch(benchmark, store, llmock):
    words = "model=claude,openai prompt=action-new batch=always"
    assert "A batch is working on 22 calls" in benchmark(words, **llmock).output
    assert "24 of 24" in benchmark(words, **llmock).output
    outputs = list(store.outputs)
    assert all(output.status == "ok" and output.cost for output in outputs)
    assert spent(store) == pytest.approx(sum(output.cost for output in outputs))


def test_both_servers_stream_a_document(benchmark, store, llmock, tmp_path):
    store.add_seeded("long", [entry("document-1", "# Wages\n\nWages rise.", "")])
    assert benchmark("model=claude,openai type=document", **llmock).exit_code == 0
    assert [output.status for output in store.outputs if output.text] == ["ok", "ok"]

    text = "# 工资\n\n" + "工资上涨。" * 30
    reply = {"content": text, "reasoning": "A thinking block comes first."}
    with aimock(tmp_path, [{"match": {"userMessage": "Wages"}, "response": reply}]) as url:
        urls = {"ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": f"{url}/v1"}
        benchmark("model=claude,openai type=document prompt=academic", **urls)
    assert [output.status for output in store.outputs if output.text == text] == ["ok", "ok"]
