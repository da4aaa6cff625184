"""Through the real SDKs, against a mock that someone else wrote."""

import subprocess
import sys

import pytest

from tests.rigs.aimock import aimock
from tests.suites.cases import case, marks, spoken, text

GOOD, BAD = "晚了吗？", "No, it is early."
FIXTURES = [
    {"match": {"userMessage": GOOD}, "response": {"content": marks(0.9)}},
    {"match": {"userMessage": BAD}, "response": {"content": marks(0.2)}},
    {"match": {"systemMessage": "Translate."}, "response": {"content": GOOD}},
    {"match": {"systemMessage": "Chat."}, "response": {"content": BAD}},
]


@pytest.fixture(scope="module")
def environ(tmp_path_factory):
    with aimock(tmp_path_factory.mktemp("aimock"), FIXTURES) as url:
        paths = dict.fromkeys(("OPENAI", "OPENAI_COMPATIBLE", "KIZUNA", "GEMINI"), "/v1")
        paths["ANTHROPIC"] = ""
        urls = {f"{name}_BASE_URL": url + path for name, path in paths.items()}
        yield urls | {f"{name}_API_KEY": "loopback" for name in paths}


@pytest.mark.parametrize(
    ("provider", "model", "inputs", "judge"),
    [
        ("claude", None, [text(), text(id="two")], "openai"),
        ("openai", "gpt-6-luna", [text()], "claude"),
        ("openai_compatible", "local", [text()], "gemini"),
        ("gemini", None, [text()], "openai"),
        ("gemini", None, [spoken(), text(id="two")], "openai"),
        ("openai", None, [text(), spoken(id="two"), spoken("audio/tone.flac", "three")], "openai"),
        ("kizuna_ai", None, [spoken()], "openai"),
    ],
)
def test_a_translator_passes_and_a_chatterer_fails(suite, environ, provider, model, inputs, judge):
    suite.record()
    suite.record("audio/tone.flac", rate=44_100)
    suite.add(
        case("good", provider, inputs, model=model),
        case("poor", provider, inputs, model=model, systemInstruction="Chat."),
    )
    done = suite.eval("run", env=environ | {"JUDGE_PROVIDER": judge})
    good, poor = suite.results()
    assert (good["status"], poor["status"], done.exit_code) == ("passed", "failed", 1), done.output
    assert [output["outputTranscription"] for output in good["outputs"]] == [GOOD] * len(inputs)


def test_no_sdk_is_imported_while_calls_are_in_flight(suite, environ):
    suite.record()
    suite.add(case("a"), case("b", "openai", [spoken()]), case("c", "gemini", [spoken()]))
    program = """
import sys, threading
from transjury.cli import main
def watch(event, names):
    if event == "import" and names[0] in ("anthropic", "openai", "google.genai", "httpx"):
        assert threading.current_thread() is threading.main_thread()
sys.addaudithook(watch)
main()
"""
    command = [sys.executable, "-c", program, "--root", suite.root, "eval", "run"]
    done = subprocess.run(command, env=environ, capture_output=True, text=True, check=False)
    assert "3 passed" in done.stdout, done.stdout + done.stderr
