import pytest

from tests.rigs.model_server import Answer, Fault
from tests.runs.harness import PLAIN_PROMPT, add_terms, configure, spent, translate, write_prompt


@pytest.mark.parametrize("model", ["claude", "openai"])
def test_a_batch_is_sent_once_and_collected_by_a_later_run(model, benchmark, store, server):
    words = f"model={model} prompt=action-new batch=always"
    server.batches_ready = False
    for again in (words, words, words.replace("always", "false")):
        result = benchmark(again)
        assert result.exit_code == 0 and "A batch is working on 11 calls" in result.output
    held = spent(store)
    server.batches_ready = True
    assert "12 of 12" in benchmark(words).output
    assert (len(server.billed), len(server.asked), server.cache_writes) == (12, 1, 1)
    assert spent(store) == pytest.approx(sum(output.cost for output in store.outputs))
    assert spent(store) < held and not store.batches.names()


def test_a_batch_whose_worst_case_passes_the_cap_goes_in_waves(benchmark, store, server):
    write_prompt(store, "default", "Take care. " * 100 + PLAIN_PROMPT)
    configure(store, "budget: {per_month: 0.05}")
    for _ in range(4):
        result = benchmark("model=openai batch=true")
        assert result.exit_code == 0 and spent(store) <= 0.05
    assert "12 of 12" in result.output
    assert len(server.batches) > 1 and len(server.billed) == 12


def test_a_batch_is_kept_even_if_its_prompt_changes_meanwhile(benchmark, store, server):
    write_prompt(store, "mine", PLAIN_PROMPT)
    benchmark("model=claude prompt=mine batch=true")
    write_prompt(store, "mine", "Briefly. " + PLAIN_PROMPT)
    benchmark("model=claude prompt=mine n=1")
    write_prompt(store, "mine", PLAIN_PROMPT)
    assert "12 of 12" in benchmark("model=claude prompt=mine").output
    assert len(server.billed) == 13


def test_a_failed_call_is_reported_and_tried_again_only_when_asked(benchmark, server):
    server.respond = lambda a: Fault(400, "Bad.") if a.text.endswith("\ntax") else translate(a)
    benchmark("model=claude batch=true")
    collected = benchmark("model=claude batch=true")
    assert "(term-3). In the batch: Bad." in collected.output and len(server.batches) == 1
    server.respond = translate
    assert "12 of 12" in benchmark("model=claude").output


def test_a_batch_that_this_key_cannot_see_is_not_sent_again(benchmark, server):
    benchmark("model=claude batch=true")
    server.batches.clear()
    result = benchmark("model=claude batch=true")
    assert result.exit_code == 2 and "delete results/batches/" in result.output
    assert len(server.billed) == 12


@pytest.mark.parametrize(("status", "counted"), [(400, False), (502, True)])
def test_a_batch_that_may_exist_is_counted_and_not_resent(
    status, counted, benchmark, store, server
):
    posts = []
    route = server.route
    server.route = lambda method, *rest: (
        posts.append(rest) or Fault(status) if method == "POST" else route(method, *rest)
    )
    assert benchmark("model=claude batch=true").exit_code == 1
    assert (len(posts), spent(store) > 0) == (1, counted)


@pytest.mark.parametrize("model", ["claude", "openai"])
def test_a_batch_that_a_cache_miss_would_make_dearer_is_not_sent(model, benchmark, store, server):
    server.batch_cache_misses = 0.7
    words = f"model={model} prompt=default,action-new batch=true"
    result = benchmark(words)
    assert "A batch is working on 12 calls" in result.output and "batch=always" in result.output
    assert all("filler" in asked.system for asked in server.asked)
    assert "24 of 24" in benchmark(words).output
    assert (len(server.billed), server.cache_writes) == (24, 1)


def test_a_few_calls_too_many_for_one_batch_do_not_make_a_second(benchmark, store, server):
    add_terms(store, 100)
    configure(store, "budget: {per_command: 1}")
    benchmark("model=claude batch=true")
    assert spent(store) <= 1 and 0 < len(server.asked) < 30
    assert "112 of 112" in benchmark("model=claude batch=true").output
    assert (len(server.batches), len(server.billed)) == (1, 112)


@pytest.mark.parametrize("status", [404, 405, 501])
def test_a_server_without_batches_is_called_directly(status, benchmark, store, server):
    route = server.route
    server.route = lambda method, path, *rest: (
        route(method, path, *rest) if path.endswith(("messages", "completions")) else Fault(status)
    )
    result = benchmark("model=claude,openai batch=true")
    assert result.exit_code == 0 and "24 of 24" in result.output
    assert result.output.count("has no batch API here") == 2
    assert spent(store) == pytest.approx(sum(output.cost for output in store.outputs))


def test_one_models_trouble_does_not_hold_back_anothers_batch(benchmark, server):
    server.respond = lambda asked: Fault(402) if "gemini" in asked.model else translate(asked)
    assert "working on 12 calls" in benchmark("model=gemini,claude batch=true").output


def test_a_batch_that_cannot_be_read_now_is_kept(benchmark, server):
    benchmark("model=claude batch=true")
    route = server.route
    server.route = lambda *request: Fault(400, "Try later.")
    assert "Try later." in benchmark("model=claude batch=true").output
    server.route = route
    assert "12 of 12" in benchmark("model=claude batch=true").output
    assert len(server.billed) == 12


@pytest.mark.parametrize(("model", "field"), [("claude", b'"content"'), ("openai", b'"choices"')])
def test_one_unreadable_answer_does_not_hold_up_its_batch(model, field, benchmark, server):
    benchmark(f"model={model} batch=true")
    server.batches = {name: b.replace(field, b'"other"', 1) for name, b in server.batches.items()}
    assert "11 of 12" in benchmark(f"model={model} batch=true").output


def test_a_failed_upload_is_not_counted_as_a_batch(benchmark, store, server):
    route = server.route
    server.route = lambda m, path, *rest: Fault(502) if "files" in path else route(m, path, *rest)
    assert benchmark("model=openai batch=true").exit_code == 1 and spent(store) == 0


def test_a_batch_that_the_vendor_rejects_frees_what_it_held(benchmark, store, server):
    benchmark("model=openai batch=true")
    errors = {"data": [{"message": "Too many enqueued tokens."}]}
    server.route = lambda *request: {"id": "batch_0", "status": "failed", "errors": errors}
    assert "Too many enqueued tokens." in benchmark("model=openai batch=true").output
    assert spent(store) == pytest.approx(0)


def test_a_model_that_thinks_soon_stops_being_called_outside_the_batch(benchmark, store, server):
    add_terms(store, 200)
    configure(store, "budget: {per_command: 1}")
    server.respond = lambda asked: Answer("译文", thinking_tokens=200)
    benchmark("model=claude batch=true")
    assert 0 < len(server.asked) <= 64 and len(server.batches) == 1
