import json

import jsonschema
import pytest

from tests.suites.cases import case, spoken, text
from transjury.bundled import bundled
from transjury.suites.folder import Suite
from transjury.suites.results import write_schemas

SHIPPED = bundled("evals")


def schema(name):
    return json.loads((SHIPPED / "schemas" / f"{name}.schema.json").read_text())


def test_the_shipped_suite_is_valid_and_matches_its_schema(cli):
    done = cli("eval", "validate", "--suite", SHIPPED)
    assert (done.exit_code, done.output) == (0, "4 cases loaded, 0 problems.\n")
    for path in Suite(SHIPPED).paths.values():
        jsonschema.validate(json.loads(path.read_text(encoding="utf-8")), schema("test-case"))


def test_the_committed_schemas_are_those_of_the_models(tmp_path):
    write_schemas(tmp_path)
    for name in ("test-case", "test-result"):
        written = json.loads((tmp_path / f"{name}.schema.json").read_text())
        assert written == schema(name), "run: transjury eval schemas"


def test_a_result_matches_its_schema(suite, server):
    jsonschema.validate(suite.run_one(case(), server.environ), schema("test-result"))


def test_a_clone_with_unknown_keys_old_models_and_no_recordings_loads(suite):
    old = case(
        provider="openai",
        inputs=[spoken("audio/absent.flac", context={"bugDescription": "It replied."}, take=2)],
        judge={"provider": "openai", "model": "gpt-4o-mini"},
        model="gpt-realtime-mini",
        inputAudioTranscription={"model": "whisper-1"},
    )
    suite.add(old | {"metadata": {"postmortem": {"cause": ["x"]}}, "owner": "qa"})
    assert "late" in suite.eval("list").stdout
    done = suite.eval("validate")
    assert done.exit_code == 0
    assert "gpt-realtime-mini retires on 2027-01-20; use gpt-realtime-2.1-mini" in done.stderr
    assert "whisper-1 retires" in done.stderr
    assert "absent.flac: no such file" in done.stderr
    suite.record()
    assert suite.eval("validate").exit_code == 1


@pytest.mark.parametrize("key", ["pass_threshold", "PassThreshold", "pass threshold"])
def test_a_key_spelt_another_way_is_that_key(suite, key):
    given = case()
    given["evaluation"][key] = 0.95
    suite.write("test-cases/A.JSON", "\ufeff" + json.dumps(given, indent=1).replace("\n", "\r\n"))
    assert Suite(suite.path).cases[0].evaluation.pass_threshold == 0.95


def test_a_misspelt_or_misplaced_key_is_named(suite):
    given = case()
    given["evaluation"]["passTreshold"] = 0.95
    suite.add(given, case("misplaced", judge={"passThreshold": 0.9}))
    assert "passThreshold has no effect there; it belongs in" in suite.eval("validate").stderr
    warning = "evaluation.passTreshold is unknown and has no effect; did you mean 'passThreshold'?"
    assert warning in suite.eval("validate").stderr


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('{"id": "late",\n}', "bad.json:2"),
        ("[]", "bad.json:1"),
        (case("bad", threshold=70), "passThreshold"),
        (case("bad", threshold=True), "passThreshold"),
        (case("bad", inputs=[text(" ")]), "needs textContent"),
        (case("bad", judge={"scoringRubric": {"a": {"weight": 0, "description": ""}}}), "above 0"),
        (case("bad", model="gemini-4/../../files?x="), "config.model"),
        (case("../bad"), "id"),
        (case("late"), "also used by"),
        (json.dumps(case("bad")).replace('"name"', '"name": "", "name"'), "'name' is set twice"),
        (case("bad", inputs=[spoken("../outside.wav")]), "outside the suite"),
        (case("bad", inputs=[spoken("..\\outside.wav")]), "outside the suite"),
        (case("bad", inputs=[spoken("a\0.wav")]), "not a usable path"),
        pytest.param("[" * 50_000, "recursion limit", id="deep"),
        pytest.param(" " * 2_000_000, "limit of 1 MB", id="large"),
    ],
)
def test_an_invalid_case_is_named_and_fails_every_command(suite, content, problem):
    suite.write("test-cases/a.json", json.dumps(case()))
    suite.write("test-cases/bad.json", content if isinstance(content, str) else json.dumps(content))
    for action in ("list", "validate"):
        done = suite.eval(action)
        assert done.exit_code == 1
        assert problem in done.stderr


def test_a_link_out_of_the_suite_is_not_followed(suite):
    suite.record()
    (outside := suite.root / "private").write_text(json.dumps(case("private")))
    (suite.path / "instructions").mkdir()
    for name in ("test-cases/link.json", "instructions/link.md", "audio/link.wav"):
        (suite.path / name).symlink_to(outside)
    suite.add(case(inputs=[spoken("audio/link.wav")]), case("full", inputs=[spoken(f"{outside}")]))
    done = suite.eval("validate")
    assert done.stderr.count("leads outside the suite") == 4
    assert "0 cases" in done.stdout


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["--case", "lat"], "Did you mean 'late'?"),
        (["--tag", "nothing"], "Unknown tag"),
        (["--tag", ""], "empty"),
        (["--provider", "gemini"], "No case matches"),
        (["--instruction", "../private"], "Unknown instruction"),
    ],
)
def test_a_filter_that_matches_nothing_is_a_mistake(suite, words, problem):
    suite.add(case())
    done = suite.eval("run", *words)
    assert done.exit_code == 2
    assert problem in done.stderr


def test_filters_combine(suite):
    suite.add(case("a") | {"tags": ["x"]}, case("b", "gemini") | {"tags": ["x"]}, case("c"))
    rows = suite.eval("list", "--tag", "X", "--provider", "claude，openai").stdout.split("\n")
    assert [row[:2] for row in rows[1:3]] == ["a ", ""]
