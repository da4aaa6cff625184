"""Gemini Live over loopback TLS, and Palabra's SDK with its socket replaced."""

import asyncio
import base64
import json
import ssl

import pytest
import trustme

from tests.rigs.speech_server import socket_server
from tests.suites.cases import case, spoken, text


def live_server(received):
    counts = {"promptTokenCount": 100, "responseTokenCount": 50}
    counts["responseTokensDetails"] = [{"modality": "AUDIO", "tokenCount": 50}]
    replies = [
        {"serverContent": {"inputTranscription": {"text": "Is it late"}}},
        *({"serverContent": {"outputTranscription": {"text": part}}} for part in ("晚了", "吗？")),
        {"serverContent": {"turnComplete": True}, "usageMetadata": counts},
    ]

    def handle(line):
        for raw in line:
            received.append(raw)
            if "setup" in json.loads(raw):
                line.send(json.dumps({"setupComplete": {}}))
            elif "activityEnd" in raw or "Is it late?" in raw:
                for reply in replies:
                    line.send(json.dumps(reply))

    return handle


@pytest.mark.parametrize(("item", "sent"), [(spoken(), "audio/pcm;rate=16000"), (text(), "late?")])
def test_gemini_live_is_read_from_its_transcript(suite, server, tmp_path, item, sent):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    suite.record()
    with socket_server(live_server(received := []), ssl=context) as port:
        env = server.environ | {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
        env["GEMINI_BASE_URL"] = f"https://127.0.0.1:{port}/v1beta/openai/"
        given = case(provider="gemini", inputs=[item], model="gemini-4-live", voice="Kore")
        result = suite.run_one(given, env)
    assert result["status"] == "passed", result
    assert all(word in received[0] for word in ("Kore", "Translate.", "gemini-4-live"))
    assert sent in "".join(received)
    [output] = result["outputs"]
    assert (output["inputTranscription"], output["outputTranscription"]) == (
        "Is it late",
        "晚了吗？",
    )
    assert output["cost"] == pytest.approx((100 * 0.75 + 50 * 12) / 1e6)


class PalabraSocket:
    def __init__(self, ending):
        self.ending, self.sent = ending, []

    async def connect(self, url, **options):
        self.replies = asyncio.Queue()
        return self

    async def send(self, raw):
        self.sent.append(message := json.loads(raw))
        if message["message_type"] == "set_task":
            self._reply("task_status", command="set_task", event="started", task_status="running")
        elif message["message_type"] == "end_task":
            self._reply("validated_transcription", transcription={"text": "Is it late"})
            self._reply("partial_translated_transcription", transcription={"text": "晚"})
            self._reply("translated_transcription", transcription={"text": "晚了吗？"})
            self._reply(self.ending, code="BAD", desc="No such language")
            self.replies.put_nowait(None)

    async def close(self):
        pass

    async def __aiter__(self):
        while reply := await self.replies.get():
            yield reply

    def _reply(self, kind, **data):
        self.replies.put_nowait(json.dumps({"message_type": kind, "data": data}))


@pytest.fixture
def palabra(suite, server, monkeypatch):
    def run(ending, inputs):
        socket = PalabraSocket(ending)
        monkeypatch.setattr("palabra_ai.client.websockets.connect", socket.connect)
        suite.record()
        given = case(provider="palabra_ai", inputs=inputs)
        return suite.run_one(given, server.environ | {"PALABRA_API_KEY": "key"}), socket.sent

    return run


def test_palabra_translates_audio_and_text(palabra):
    result, sent = palabra("end_of_stream", [spoken(), text(id="two")])
    assert (result["status"], "cost" in result) == ("passed", False)
    assert [output["outputTranscription"] for output in result["outputs"]] == ["晚了吗？"] * 2
    assert sent[0]["data"]["pipeline"]["translations"][0]["target_language"] == "zh-cn"
    audio = (each["data"]["data"] for each in sent if each["message_type"] == "input_audio_data")
    assert sum(len(base64.b64decode(chunk)) for chunk in audio) >= 24_000
    assert sent[-2]["data"] == {"text": "Is it late?", "language": "en", "translate_text": True}
    assert "systemInstruction" in result["warnings"][0]


@pytest.mark.parametrize(("ending", "reason"), [("error", "No such language"), ("x", "closed")])
def test_a_palabra_stream_that_ends_badly_is_an_error(palabra, ending, reason):
    result, _ = palabra(ending, [text()])
    assert result["status"] == "error"
    assert reason in result["error"]["message"]
