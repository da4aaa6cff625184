import base64
import sys
from contextlib import ExitStack

import numpy as np
import pytest

from tests.rigs.model_server import KEY
from tests.rigs.speech_server import Realtime, socket_server
from tests.suites.cases import case, spoken, text, tone

TWO = [text(), text(id="two")]


@pytest.fixture
def run(suite, server, monkeypatch):
    """Run one case against a Realtime server, with Claude as its judge."""
    monkeypatch.setattr("transjury_providers.speech.realtime.QUIET_SECONDS", 0.3)
    monkeypatch.setattr("transjury_providers.client.FIRST_BACKOFF_SECONDS", 0.001)
    suite.record()

    def run(realtime, inputs=None, provider="openai", serving=(), **config):
        port = stack.enter_context(socket_server(realtime, **dict(serving)))
        env = server.environ | {"JUDGE_PROVIDER": "claude", "KIZUNA_API_KEY": "kizuna-key"}
        env |= {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1"}
        env |= {"KIZUNA_BASE_URL": f"ws://127.0.0.1:{port}/relay"}
        return suite.run_one(case(provider=provider, inputs=inputs, **config), env)

    with ExitStack() as stack:
        yield run


def done(status, **details):
    return [{"type": "response.done", "response": {"status": status, "status_details": details}}]


def test_settings_go_out_in_the_ga_shape_and_audio_is_priced_as_audio(run):
    result = run(
        realtime := Realtime(),
        [spoken()],
        voice="marin",
        temperature=0.6,
        inputAudioFormat="g711_ulaw",
        inputAudioTranscription={"model": "gpt-transcribe"},
    )
    session = realtime.sent("session.update")[0]["session"]
    assert session["audio"]["output"]["voice"] == "marin"
    assert session["audio"]["input"]["format"] == {"type": "audio/pcmu"}
    assert len(base64.b64decode(realtime.sent("input_audio_buffer.append")[0]["audio"])) == 4_000
    assert "temperature" not in session
    assert result["warnings"] == [
        "Not sent to gpt-realtime-2.1-mini, which does not take it: temperature."
    ]
    [output] = result["outputs"]
    assert (output["inputTranscription"], output["outputTranscription"]) == ("heard1", "译文")
    assert 0 < output["latency"]["firstByte"] <= output["latency"]["total"]
    tokens = (100 * 0.6 + 1000 * 10 + 100 * 2.4 + 500 * 20) / 1e6
    assert output["cost"] == pytest.approx(tokens + 0.5 * 0.27 / 3600)


def test_a_recording_that_the_detector_splits_gets_one_response(run, suite):
    suite.record(samples=np.concatenate([tone(0.5), np.zeros(12_000), tone(0.4)]))
    result = run(
        realtime := Realtime(),
        [spoken()],
        turnDetection={"type": "server_vad", "silenceDurationMs": 300, "eagerness": "low"},
        inputAudioTranscription={"model": "gpt-transcribe"},
    )
    assert realtime.sent("session.update")[0]["session"]["audio"]["input"]["turn_detection"] == {
        "type": "server_vad",
        "silence_duration_ms": 300,
        "create_response": False,
        "interrupt_response": False,
    }
    assert len(realtime.sent("response.create")) == 1
    assert result["outputs"][0]["inputTranscription"] == "heard1 heard2"
    assert "turnDetection.eagerness" in result["warnings"][0]


def test_kizuna_gets_its_own_key_and_all_inputs_on_one_connection(run):
    result = run(realtime := Realtime(lambda number: f"第{number}"), TWO, "kizuna_ai")
    [request] = realtime.requests
    assert request.path.startswith("/relay/realtime?model=")
    assert request.headers["Authorization"] == "Bearer kizuna-key"
    assert [output["outputTranscription"] for output in result["outputs"]] == ["第0", "第1"]


@pytest.mark.parametrize(
    ("events", "status", "reason"),
    [
        (done("incomplete", reason="max_output_tokens"), "failed", "truncated"),
        (done("cancelled", reason="turn_detected"), "error", "cancelled"),
        (done("failed", error={"type": "server_error", "message": "Oops"}), "error", "Oops"),
        ([{"type": "error", "error": {"message": f"Bad voice {KEY}"}}], "error", "Bad voice [key]"),
        ([], "error", "No reply within"),
    ],
)
def test_a_second_turn_that_goes_wrong_keeps_the_first(run, monkeypatch, events, status, reason):
    monkeypatch.setattr("transjury_providers.speech.conversation.TURN_SECONDS", 30 if events else 2)
    result = run(realtime := Realtime(lambda number: events if number else "译文"), TWO)
    assert (result["status"], len(realtime.requests)) == (status, 1)
    assert result["outputs"][0]["outputTranscription"] == "译文"
    assert reason in str(result)


@pytest.mark.parametrize(
    ("refusals", "status", "attempts"),
    [([503, 429], "passed", 3), ([401], "error", 1), ([503] * 9, "error", 4)],
)
def test_a_refused_connection_is_tried_again_by_one_layer(run, refusals, status, attempts):
    seen = []

    def gate(line, request):
        seen.append(request)
        return line.respond(refusals[len(seen) - 1], "No") if len(seen) <= len(refusals) else None

    result = run(Realtime(), serving={"process_request": gate})
    assert (result["status"], len(seen)) == (status, attempts)


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "soxr", None)
    monkeypatch.delitem(sys.modules, "transjury_providers.speech.audio", raising=False)
    result = run(Realtime(), [spoken()])
    assert result["status"] == "skipped"
    assert "[audio] extra" in result["error"]["message"]


def test_headers_meant_for_openai_do_not_reach_a_relay(run, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: secret")
    run(realtime := Realtime(), provider="kizuna_ai")
    assert "X-Gateway-Key" not in realtime.requests[0].headers
