"""A document is sent whole and streamed, and is divided only when it cannot fit."""

import random
import re
import threading

import pytest

from tests.builders import entry
from tests.rigs.model_server import Answer, Fault
from tests.runs.harness import Project, configure, spent
from transjury.analysis.corpus import Corpus
from transjury.handlers.work import work
from transjury.runs.parts import Part, halves

VENDORS = ["claude", "openai"]
SMALL = "models: {claude: {provider: anthropic, id: claude-sonnet-5-6, max_tokens: %d}}"


def lecture(name="a", sections=8):
    """Each section has about 1,400 characters."""
    blocks = [f"# Lecture {name}"]
    for number in range(sections):
        prose = f"Part {name}{number} begins." + " Something" * 128 + "."
        code = "```python\n# not a heading\n\nx = 1\n```"
        blocks += [f"({name}{number})=\n## Section {number}", prose, code, "That is all."]
    return "\n\n".join(blocks)


def add(store, *sources):
    documents = [entry(f"document-{n}", text, "", path=f"{n}.md") for n, text in enumerate(sources)]
    store.add_seeded("documents", documents)


def source_of(asked):
    return asked.text.partition("Text to translate:\n")[2]


def limit_of(asked):
    return asked.body.get("max_tokens") or asked.body["max_completion_tokens"]


def shout(asked, most_tokens=10**6):
    """Translate into capitals, as far as the reply limit allows."""
    text = source_of(asked).upper()
    room = 4 * min(limit_of(asked), most_tokens)
    return Answer(text[:room], "ok" if len(text) <= room else "truncated")


def shown(store):
    """Return the one output that the rest of the program sees."""
    [[output]] = Corpus(store).outputs.values()
    return output


@pytest.fixture(autouse=True)
def _shouting(server):
    server.respond = shout


@pytest.mark.parametrize("model", VENDORS)
def test_a_document_goes_whole_and_is_streamed(model, benchmark, store, server):
    add(store, lecture(sections=40))
    assert benchmark(f"model={model} type=document").exit_code == 0
    [asked] = server.asked
    assert asked.body["stream"]
    output = shown(store)
    assert (output.text, output.status) == (lecture(sections=40).upper(), "ok")
    assert output.output_tokens == pytest.approx(len(output.text) / 4, abs=1)
    assert output.input_tokens > output.output_tokens
    assert spent(store) == pytest.approx(output.cost)
    assert not store.output_parts.names()


@pytest.mark.parametrize("model", VENDORS)
@pytest.mark.parametrize("how", ["silently", "hang-up", "error"])
def test_a_stream_that_stops_is_counted_and_never_stored(how, model, benchmark, store, server):
    add(store, lecture(sections=1))
    server.respond = lambda asked: Answer("THE FIRST HALF", breaks=how)
    assert benchmark(f"model={model} type=document").exit_code == 1
    assert not store.outputs.names()
    assert spent(store) > len(server.billed) * limit_of(server.asked[0]) * 10 / 1e6 > 0


@pytest.mark.parametrize("model", VENDORS)
def test_a_server_that_will_not_stream_is_asked_plainly(model, benchmark, store, server):
    add(store, lecture())
    refusal = Fault(400, "Your organization must be verified to stream this model.")
    server.respond = lambda asked: refusal if asked.body.get("stream") else shout(asked)
    assert benchmark(f"model={model} type=document").exit_code == 0
    assert shown(store).text == lecture().upper()


def test_a_limit_that_the_server_refuses_names_the_setting(benchmark, store, server):
    add(store, lecture())
    server.respond = lambda asked: Fault(400, "max_tokens is too large: this model allows 4096.")
    assert "Set the model's max_tokens" in benchmark("model=openai type=document").output


def test_a_document_that_cannot_fit_goes_in_sections(benchmark, store, server):
    configure(store, SMALL % 1500)
    add(store, lecture())
    forecast = benchmark("model=claude type=document dry-run=true").output
    assert "4 calls to make" in forecast
    assert "claude-sonnet-5-6 gets 1 document in parts" in forecast
    assert benchmark("model=claude type=document").exit_code == 0
    starts = sorted(source_of(asked)[:5] for asked in server.asked)
    assert starts == ["# Lec", "(a2)=", "(a4)=", "(a6)="]
    output = shown(store)
    assert (output.text, output.status, output.part) == (lecture().upper(), "ok", None)
    assert output.cost == pytest.approx(spent(store))
    benchmark("model=claude type=document")
    assert len(server.asked) == 4


def test_the_judge_is_forecast_once_for_a_document_in_parts(benchmark, store):
    add(store, lecture())

    def calls():
        forecast = benchmark("model=claude type=document judge=true dry-run=true").output
        return int(re.search(r"(\d+) calls to make", forecast)[1])

    whole = calls()
    configure(store, SMALL % 1500)
    assert calls() == whole + 3


@pytest.mark.parametrize("later_limit", [1500, 50_000])
def test_only_a_failed_part_is_asked_again(later_limit, benchmark, store, server):
    config = store.config_path.read_text()
    configure(store, SMALL % 1500)
    add(store, lecture())
    server.respond = lambda asked: Fault(400) if "(a4)=" in asked.text else shout(asked)
    assert benchmark("model=claude type=document").exit_code == 1
    assert not store.outputs.names()

    store.config_path.write_text(config + SMALL % later_limit)
    server.respond = shout
    assert benchmark("model=claude type=document").exit_code == 0
    assert len(server.billed) == 4
    assert shown(store).text == lecture().upper()


def test_an_edit_pays_only_for_its_part(benchmark, store, server):
    configure(store, SMALL % 1500)
    add(store, lecture())
    benchmark("model=claude type=document")
    edited = lecture().replace("Part a7 begins.", "Part a7 now begins.")
    store.update_entries([entry("document-0", edited, "", path="0.md")])
    benchmark("model=claude type=document")
    assert len(server.billed) == 5
    assert shown(store).text == edited.upper()


@pytest.mark.parametrize("status", ["truncated", "refused"])
def test_one_bad_part_spoils_the_document(status, benchmark, store, server):
    configure(store, SMALL % 1500)
    add(store, lecture())

    def respond(asked):
        return Answer("PART", status) if "Part a5 begins." in asked.text else shout(asked)

    server.respond = respond
    benchmark("model=claude type=document")
    assert shown(store).status == status
    calls = len(server.asked)
    benchmark("model=claude type=document")
    assert len(server.asked) == calls <= 8


def test_long_thinking_gets_all_the_room_and_leaves_terms_alone(benchmark, store, server):
    add(store, lecture())
    server.respond = lambda asked: shout(asked, 10**6 if limit_of(asked) > 30_000 else 10)
    benchmark("model=claude type=document")
    assert [limit_of(asked) for asked in server.asked][1:] == [64_000]
    assert shown(store).status == "ok"
    server.respond = lambda asked: "词"
    benchmark("model=claude type=term n=1")
    assert limit_of(server.asked[-1]) < 3_000


def test_a_server_with_a_limit_of_its_own_gets_parts_in_the_same_run(benchmark, store, server):
    add(store, lecture())
    server.respond = lambda asked: shout(asked, most_tokens=1500)
    assert benchmark("model=openai type=document").exit_code == 0
    assert (shown(store).text, shown(store).status) == (lecture().upper(), "ok")
    assert len(server.asked) == 2 + 4


def test_a_model_that_repeats_itself_gets_no_parts(benchmark, store, server):
    add(store, lecture(sections=2))
    server.respond = lambda asked: Answer("MORE" * limit_of(asked), "truncated")
    benchmark("model=claude type=document")
    assert (len(server.asked), shown(store).status) == (1, "truncated")


def test_parts_go_in_a_batch_and_are_joined_when_it_ends(benchmark, store, server):
    configure(store, SMALL % 1500)
    add(store, lecture())
    assert (
        "A batch is working on 4 calls" in benchmark("model=claude type=document batch=true").output
    )
    assert benchmark("model=claude type=document batch=true").exit_code == 0
    assert not any(asked.body.get("stream") for asked in server.billed)
    output = shown(store)
    assert (output.text, output.batched, len(server.billed)) == (lecture().upper(), True, 4)
    assert output.cost == pytest.approx(spent(store))


@pytest.mark.parametrize("prompt", ["default", "action-new"])
def test_five_lectures_on_two_models_run_side_by_side_in_a_job(prompt, store, server):
    add(store, *(lecture(name, sections=20) for name in "abcde"))
    all_ten = threading.Barrier(10, timeout=30)
    server.respond = lambda asked: Answer(source_of(asked), before_end=all_ten.wait)
    project = Project(store, server)
    project.request(f"model=claude,openai type=document prompt={prompt}")
    work(project.job())
    assert (project.report().state, len(server.asked), all_ten.broken) == ("done", 10, False)
    assert server.cache_writes == (2 if prompt == "action-new" else 0)


@pytest.mark.parametrize("seed", range(20))
def test_halves_lose_nothing_and_cut_no_block(seed):
    generator = random.Random(seed)
    prose = "Some words. " * 20 + "End."
    blocks = [
        prose,
        "## Heading",
        "(label)=\n### Named",
        f"```python\n# comment\n\n{prose}\n```",
        f"````{{note}}\n## Inside\n\n{prose}\n````",
        "$$\na\n$$",
        "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |",
    ]
    chosen = generator.choices(blocks, k=60)
    line_end = generator.choice(["\n", "\r\n"])
    source = "\n\n".join(chosen).replace("\n", line_end)
    document = entry("document-1", source, "")

    def smallest(part):
        two = halves(document, part)
        return smallest(two[0]) + smallest(two[1]) if two else [part.of(source)]

    parts = [text.replace(line_end, "\n") for text in smallest(Part(0, len(source)))]
    assert len(parts) > 2
    assert "\n\n".join(parts) == "\n\n".join(chosen)
    assert all(text.startswith(tuple(blocks)) and text.endswith(tuple(blocks)) for text in parts)


def test_slow_scoring_shows_its_progress(benchmark, store, monkeypatch):
    monkeypatch.setattr("transjury.analysis.progress.SECONDS_PER_MESSAGE", 0)
    add(store, lecture())
    result = benchmark("model=copy type=document")
    assert result.exit_code == 0
    assert ": 1 of 1\n" in result.stderr
