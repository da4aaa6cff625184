"""`transjury benchmark`, through the real SDKs."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.rigs.model_server import KEY, Answer, Fault
from tests.runs.harness import (
    ENTRIES,
    PLAIN_PROMPT,
    TERMS,
    add_terms,
    configure,
    spent,
    translate,
    write_prompt,
)
from tests.suites.cases import errors
from transjury.analysis.corpus import Corpus
from transjury.records.glossary import Glossary, GlossaryTerm


def test_a_grid_is_stored_with_tokens_cost_and_latency(benchmark, store, server):
    result = benchmark("model=claude,openai prompt=default,action-new")
    assert result.exit_code == 0 and "48 of 48 answers are in" in result.output
    corpus = Corpus(store)
    assert sorted(corpus.names.values()) == [
        f"{model}:{prompt}"
        for model in ("claude-sonnet-5-6", "gpt-6.2-sol")
        for prompt in ("action-new", "default")
    ]
    for each in ENTRIES:
        assert list(corpus.system_texts(each.id).values()) == [each.reference] * 4
    outputs = list(store.outputs)
    assert all(o.input_tokens and o.output_tokens and o.cost and o.latency_ms for o in outputs)
    assert spent(store) == pytest.approx(sum(output.cost for output in outputs))
    assert server.cache_writes == 2
    assert any("inflation → 通货膨胀\n" in asked.system for asked in server.asked)
    assert "English into Simplified Chinese" in server.asked[0].system
    assert not any(KEY in path.read_text() for path in store.root.rglob("*") if path.is_file())


def test_a_rerun_makes_no_call_and_needs_no_key(benchmark, server):
    benchmark("model=claude n=5")
    benchmark("model=claude")
    assert len(server.asked) == 12
    again = benchmark("model=claude", ANTHROPIC_API_KEY="")
    assert again.exit_code == 0 and "spent $0.00" in again.output
    assert len(server.asked) == 12


def test_a_changed_prompt_is_a_new_version_and_a_renamed_one_is_free(benchmark, store, server):
    write_prompt(store, "mine", PLAIN_PROMPT)
    benchmark("model=openai prompt=mine")
    write_prompt(store, "mine", "Be brief. " + PLAIN_PROMPT)
    benchmark("model=openai prompt=mine")
    write_prompt(store, "renamed", PLAIN_PROMPT)
    benchmark("model=openai prompt=renamed")
    assert len(server.asked) == 24
    names = sorted(
        name.partition("@")[0] + "@" * ("@" in name) for name in Corpus(store).names.values()
    )
    assert names == ["gpt-6.2-sol:mine", "gpt-6.2-sol:mine@", "gpt-6.2-sol:renamed"]
    assert len(Corpus(store).system_texts("term-0")) == 3


def test_only_what_changed_is_paid_for_again(benchmark, store, server):
    benchmark("model=openai prompt=action-matches")
    (wage,) = [asked for asked in server.asked if asked.text.endswith("\nwage")]
    assert "wage → 工资" in wage.text and "inflation" not in wage.text + wage.system
    store.save_glossary(Glossary(terms=(*TERMS, GlossaryTerm(source="matrix", target="矩阵"))))
    store.update_entries([ENTRIES[1].model_copy(update={"source": "real rate"})])
    assert "12 of 12" in benchmark("model=openai prompt=action-matches").output
    assert sorted(asked.text.split("\n")[-1] for asked in server.asked[12:]) == [
        "matrix",
        "real rate",
    ]


def test_two_settings_of_one_model_are_two_systems(benchmark, store, server):
    settings = "provider: openai, id: gpt-6.2-sol, parameters: {reasoning_effort: low}"
    configure(store, f"models: {{quick: {{{settings}}}}}")
    benchmark("model=openai,quick n=1")
    assert sorted(Corpus(store).names.values()) == ["gpt-6.2-sol:default", "quick:default"]
    assert {asked.body.get("reasoning_effort") for asked in server.asked} == {None, "low"}


def test_one_failed_entry_does_not_sink_the_run(benchmark, store, server):
    server.respond = lambda a: (
        Fault(400, "Bad [/b]\x1b") if a.text.endswith("\ntax") else translate(a)
    )
    result = benchmark("model=claude prompt=action-new")
    assert (
        result.exit_code == 1
        and "failed 1 call (term-3). HTTP 400: Bad [/b]\ufffd" in result.output
    )
    assert len(list(store.outputs)) == 11
    server.respond = translate
    assert benchmark("model=claude prompt=action-new").exit_code == 0
    assert len(server.billed) == 12


def test_one_failing_model_does_not_sink_the_grid(benchmark, store, server):
    server.respond = lambda asked: Fault(401) if asked.protocol == "openai" else translate(asked)
    result = benchmark("model=claude,openai")
    assert result.exit_code == 1 and result.output.count("OPENAI_API_KEY was refused") == 1
    assert list(Corpus(store).names.values()) == ["claude-sonnet-5-6:default"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (Answer("通" * 2_000, "truncated"), "truncated"),
        (Answer("No.", "refused"), "refused"),
        (" ", "refused"),
    ],
)
def test_an_unfinished_answer_is_recorded_and_never_shown(answer, status, benchmark, store, server):
    server.respond = lambda asked: answer
    for _ in range(2):
        assert f"{status} 1" in benchmark("model=claude n=1").output
    (output,) = store.outputs
    assert (output.status, len(server.asked)) == (status, 1) and output.cost > 0
    assert Corpus(store).system_texts(output.entry) == {}


def test_repeats_expose_a_fault_that_occurs_only_sometimes(benchmark, server):
    benchmark("model=claude type=sentence")
    server.respond = lambda asked: "工资随通货膨胀上升。"
    lines = benchmark("model=claude type=sentence repeats=3").output.splitlines()
    heading = next(at for at, line in enumerate(lines) if "broken only sometimes" in line)
    assert lines[heading + 1].split()[-2:] == ["1", "1"]
    assert len(server.asked) == 3


def test_floors_need_no_key_and_are_labelled(cli, store):
    result = cli("--root", store.root, "benchmark", "model=copy,glossary")
    assert "copy (floor)" in result.output and "glossary (floor)" in result.output
    assert {system.kind for system in store.systems} == {"floor"}
    assert set(Corpus(store).system_texts("sentence-1").values()) == {
        "The wage $w_t$ rises with inflation.",
        "The 工资 $w_t$ rises with 通货膨胀.",
    }


@pytest.mark.parametrize("words", ["prompt=action-new", "prompt=action-matches", "model=glossary"])
@pytest.mark.parametrize("origin", ["", "glossary_path: lost.json"])
def test_nothing_runs_with_an_empty_glossary(words, origin, benchmark, store, server):
    store.glossary_path.unlink()
    configure(store, origin)
    result = benchmark(words if "model" in words else f"model=claude {words}")
    assert result.exit_code == 2 and ("lost.json" if origin else "is empty") in result.output
    assert not server.asked and not list(store.outputs)


def test_the_glossary_is_fetched_on_first_use(benchmark, store, server):
    store.glossary_path.unlink()
    (store.root / "terms.json").write_text(json.dumps({"terms": [{"en": "tax", "zh-cn": "税"}]}))
    configure(store, "glossary_path: terms.json")
    benchmark("model=claude prompt=action-new n=1")
    assert "tax → 税" in server.asked[0].system and store.glossary().terms


def test_every_problem_of_a_grid_is_found_before_any_call(benchmark, store, server):
    result = benchmark("model=claude,gemini,gpt-5-mini", GEMINI_API_KEY="")
    assert result.exit_code == 2
    assert "secret GEMINI_API_KEY" in result.output and "use gpt-6-luna" in result.output
    assert not server.asked and not list(store.systems)


def test_a_dry_run_estimates_and_changes_nothing(cli, benchmark, store):
    words = ["model=claude", "prompt=action-new"]
    result = cli("--root", store.root, "benchmark", *words, "dry-run=true")
    assert "12 calls to make" in result.output and not store.results_folder.exists()
    benchmark(" ".join(words))
    estimate = float(result.output.split("about $")[1].split(". ")[0])
    assert spent(store) <= estimate <= 2 * spent(store)


def test_an_unknown_price_is_shown_as_unknown(benchmark, store, server):
    configure(
        store, f"models: {{local: {{provider: openai, id: qwen, base_url: {server.url}/v1}}}}"
    )
    result = benchmark("model=local batch=true")
    assert "at an unknown cost" in result.output and "spent is unknown" in result.output
    assert "has no batch API" in result.output and "$0.00 " not in result.output
    assert {output.cost for output in store.outputs} == {None} and spent(store) > 0


def test_the_judge_is_paid_once_and_its_errors_are_counted(benchmark, store, server):
    def respond(asked):
        if "judge" not in asked.system:
            return translate(asked)
        return "I like it." if "税收" in asked.text else errors("minor", "major")

    server.respond = respond
    assert "-6.00 (1 unscored)" in benchmark("model=openai type=term judge=true").output
    assert spent(store) > sum(output.cost for output in store.outputs)
    calls = len(server.asked)
    assert "-6.00 (1 unscored)" in benchmark("model=openai type=term judge=true").output
    assert len(server.asked) == calls


@pytest.mark.parametrize(
    ("stop", "repaid"), [(signal.SIGKILL, 4), (signal.SIGINT, 0), (signal.SIGTERM, 0)]
)
def test_a_killed_run_repays_only_the_calls_in_flight(stop, repaid, benchmark, store, server):
    add_terms(store, 60)
    configure(store, "models: {openai: {provider: openai, id: gpt-6.2-sol, concurrency: 4}}")
    midway = threading.Event()
    server.latency = 0.02
    server.respond = lambda asked: (len(server.billed) >= 25 and midway.set()) or "译文"
    command = [sys.executable, "-m", "transjury", "--root", store.root, "benchmark", "model=openai"]
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, env=os.environ | server.environ, **restore) as process:
        assert midway.wait(60)
        process.send_signal(stop)
    server.latency = 0
    assert "72 of 72" in benchmark("model=openai").output
    assert len(list(store.outputs)) == 72 and len(server.billed) <= 72 + repaid
    costs = [output.cost for output in store.outputs]
    assert -1e-9 < spent(store) - sum(costs) <= repaid * max(costs) + 1e-9
    assert not store.journal.names()


def test_a_judge_whose_calls_fail_is_not_passed_over_in_silence(benchmark, server):
    server.respond = lambda asked: Fault(400) if "judge" in asked.system else translate(asked)
    assert "The judge failed 3 calls" in benchmark("model=claude n=3 judge=true").output


def test_keys_come_from_the_same_env_file_as_a_suites(benchmark, store, server):
    (store.root / ".env").write_text(f"ANTHROPIC_API_KEY={server.environ['ANTHROPIC_API_KEY']}\n")
    assert "1 of 1" in benchmark("model=claude n=1", ANTHROPIC_API_KEY="").output


def test_the_judge_sees_no_reference_so_a_correction_leaves_its_score(benchmark, store, server):
    server.respond = lambda asked: errors("minor")
    benchmark("model=copy judge=true")
    assert not any(one.reference in asked.text for one in ENTRIES for asked in server.asked)
    store.update_entries([ENTRIES[0].model_copy(update={"reference": "改正"})])
    assert "-1.00" in benchmark("model=copy judge=true").output
    assert len(server.billed) == 12


def test_a_judge_that_reaches_a_cap_says_how_far_it_got(benchmark, store, server):
    configure(store, "budget: {per_command: 0.1}")
    server.respond = lambda asked: Answer(errors(), thinking_tokens=2_000)
    output = benchmark("model=copy judge=true").output
    assert f"scored {len(server.billed)} of 12 texts" in output and "per_command" in output


def test_entries_with_one_source_share_a_call_and_each_get_an_output(benchmark, store, server):
    store.add_seeded("twins", [ENTRIES[0].model_copy(update={"id": "term-twin"})])
    assert "13 of 13" in benchmark("model=claude").output
    assert len(server.billed) == 12 and Corpus(store).system_texts("term-twin")


def test_an_output_whose_file_was_emptied_is_stored_again(benchmark, store):
    benchmark("model=claude n=1")
    [file] = store.outputs.files()
    file.write_text("")
    benchmark("model=claude n=1")
    assert len(list(store.outputs)) == 1
