"""A model that thinks for longer than the reply limit allows."""

import json
from dataclasses import replace

import pytest

from tests.rigs.model_server import Answer, Fault
from tests.runs.harness import spent, translate
from tests.suites.cases import Folder, case, errors, models
from transjury.analysis.corpus import Corpus
from transjury.llm.prompts import parse_prompt, prompt_text
from transjury.records.base import digest


def limit_of(asked):
    return asked.body.get("max_tokens") or asked.body["max_completion_tokens"]


def thinking(tokens, respond=translate):
    def think(asked):
        if limit_of(asked) <= tokens:
            return Answer("", "truncated", limit_of(asked))
        return Answer(respond(asked), thinking_tokens=tokens)

    return think


def claude(settings):
    return f"models: {{claude: {{provider: anthropic, id: claude-sonnet-5-6, {settings}}}}}\n"


@pytest.mark.parametrize("model", ["claude", "openai"])
def test_only_one_call_pays_to_learn_that_the_limit_is_too_small(model, benchmark, store, server):
    server.respond = thinking(5_000)
    server.latency = 0.02
    assert "6 of 6" in benchmark(f"model={model} n=6").output
    assert len(server.billed) == 6 + 1
    assert "12 of 12" in benchmark(f"model={model}").output
    assert len(server.billed) == 12 + 1
    outputs = list(store.outputs)
    assert [output.status for output in outputs] == ["ok"] * 12
    assert spent(store) > sum(output.cost for output in outputs)


def test_a_second_try_stays_within_the_caps_and_is_made_once_they_allow(benchmark, store, server):
    server.respond = thinking(5_000)
    store.config_path.write_text("budget: {per_command: 0.05}")
    result = benchmark("model=claude n=1")
    assert "budget.per_command" in result.output and spent(store) <= 0.05
    assert [output.status for output in store.outputs] == ["truncated"]
    store.config_path.write_text("")
    assert benchmark("model=claude n=1").exit_code == 0
    assert len(server.billed) == 2
    [[output]] = Corpus(store).outputs.values()
    assert output.status == "ok"


def test_a_stored_answer_that_names_no_limit_gets_its_second_try(benchmark, store, server):
    benchmark("model=claude n=1")
    [name] = store.outputs.names()
    [whole] = store.outputs
    store.outputs.replace(name, [replace(whole, text="", status="truncated", output_tokens=2_050)])
    server.respond = thinking(5_000)
    for _ in range(2):
        benchmark("model=claude n=1")
    assert len(server.billed) == 2 and Corpus(store).system_texts(whole.entry)


def test_a_model_that_never_ends_is_asked_at_each_limit_once(benchmark, server):
    server.respond = thinking(10**6)
    for _ in range(2):
        assert "truncated 1" in benchmark("model=claude n=1").output
    assert [limit_of(asked) for asked in server.billed][1:] == [8_192, 16_384, 32_000]


def test_a_model_that_repeats_itself_gets_no_more_room(benchmark, server):
    server.respond = lambda asked: Answer("通胀" * 1_000, "truncated")
    for _ in range(2):
        assert "truncated 1" in benchmark("model=claude n=1").output
    assert len(server.asked) == 1


def test_a_server_that_refuses_the_larger_limit_still_gets_the_other_calls(benchmark, server):
    def respond(asked):
        if limit_of(asked) > 4_096:
            return Fault(400, "The limit is too large.")
        return Answer("", "truncated") if len(server.asked) == 1 else translate(asked)

    server.respond = respond
    output = benchmark("model=claude").output
    assert "failed 1 call" in output and "truncated 1" in output and len(server.billed) == 12


def test_a_batch_sends_what_was_cut_off_again_with_more_room(benchmark, store, server):
    server.respond = thinking(5_000)
    for _ in range(3):
        result = benchmark("model=claude batch=true")
    assert "12 of 12" in result.output and "cut off" not in result.output
    assert len(server.batches) == 2


def test_a_configured_limit_holds_and_raising_it_is_no_new_system(benchmark, store, server):
    server.respond = lambda asked: thinking(5_000 if asked.text.endswith("\ntax") else 0)(asked)
    store.config_path.write_text(claude("max_tokens: 3000"))
    for _ in range(2):
        assert "cut off 1 answer" in benchmark("model=claude").output
    assert {limit_of(asked) for asked in server.asked} == {3_000}
    store.config_path.write_text(claude("max_tokens: 9000"))
    assert "cut off" not in benchmark("model=claude").output
    assert len(server.billed) == 13 and len(list(store.systems)) == 1


@pytest.mark.parametrize("limit", ["max_tokens: 3000", "max_tokens: 9000", "parameters: {}"])
def test_a_stored_id_that_holds_a_limit_still_matches(limit, benchmark, store, server):
    benchmark("model=claude")
    prompt = parse_prompt("default", prompt_text(store, "default"))
    settings = json.dumps(["anthropic", "claude-sonnet-5-6", None, {"max_tokens": 3000}])
    old_id = digest(settings, prompt.name, prompt.text, "", "en", "zh-cn")
    [system], [name] = store.systems, store.outputs.names()
    outputs = [replace(output, system=old_id, call="old") for output in store.outputs]
    store.outputs.remove(name)
    store.systems.remove(system.id)
    store.outputs.add(f"{old_id}/old", outputs)
    old = system.model_copy(update={"id": old_id, "parameters": {"max_tokens": 3000}})
    store.systems.add(old_id, [old])
    store.config_path.write_text(claude(limit))
    assert "12 of 12" in benchmark("model=claude").output
    assert len(server.asked) == 12 and list(store.systems) == [old]


def test_the_judge_gets_more_room(benchmark, store, server):
    server.respond = thinking(5_000, lambda asked: errors("major"))
    benchmark("model=copy judge=true")
    assert [score.score for score in store.judge_scores] == [-5] * 12
    assert len(server.billed) == 12 + 1


def test_a_suite_and_its_judge_get_more_room(store, cli, server):
    Folder(store.root, cli).add(case("early"), case("late"))
    server.respond = thinking(9_000, models(lambda asked: "晚"))
    result = cli("--root", store.root, "eval", "run", env=server.environ)
    assert "2 passed" in result.output
