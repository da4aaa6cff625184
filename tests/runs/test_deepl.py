"""DeepL as a system, through its real SDK."""

import pytest

from tests.builders import entry
from tests.rigs.deepl_server import KEY, DeepLFault, DeepLServer
from tests.rigs.model_server import HangUp
from tests.runs.harness import configure, spent
from transjury_providers.translators.deepl import source_code, target_code


@pytest.fixture
def server():
    with DeepLServer() as running:
        yield running


def test_it_needs_no_config_and_is_priced_by_the_character(benchmark, store, server):
    assert "at about $0.0009." in benchmark("model=deepl type=sentence dry-run=true").output
    assert benchmark("model=deepl").exit_code == 0
    assert [system.name for system in store.systems] == ["deepl"]
    assert "INFLATION" in [output.text for output in store.outputs]
    assert {(body["source_lang"], body["target_lang"]) for body in server.asked} == {
        ("EN", "ZH-HANS")
    }
    assert spent(store) == pytest.approx(server.characters * 25 / 1e6)
    benchmark("model=deepl")
    assert len(server.asked) == 12


def test_parameters_are_sent_and_make_another_system(benchmark, store, server):
    configure(store, "models: {formal: {provider: deepl, parameters: {formality: prefer_more}}}")
    benchmark("model=deepl,formal n=1")
    assert {body.get("formality") for body in server.asked} == {None, "prefer_more"}
    assert {system.name for system in store.systems} == {"deepl", "formal"}


def test_a_document_over_the_size_of_a_request_goes_in_parts(benchmark, store, server):
    source = "\n\n".join(
        f"## Section {n}\n\n" + "Déjà vu, café. " * 200 + "End." for n in range(30)
    )
    store.add_seeded("long", [entry("document-1", source, "")])
    assert benchmark("model=deepl type=document").exit_code == 0
    assert [output.text for output in store.outputs] == [source.upper()]
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("fault", "times_counted"),
    [(DeepLFault(429), 1), (DeepLFault(529), 1), (DeepLFault(503), 1), (HangUp(), 2)],
)
def test_it_is_tried_again_by_one_layer(fault, times_counted, benchmark, store, server):
    server.respond = lambda source: fault if len(server.asked) == 1 else source.upper()
    assert benchmark("model=deepl n=1").exit_code == 0
    [output] = store.outputs
    assert len(server.asked) == 2
    assert spent(store) == pytest.approx(output.cost * times_counted)


def test_a_wrong_key_is_named_before_any_call(benchmark, server):
    done = benchmark("model=deepl", DEEPL_API_KEY=KEY + "x")
    assert (done.exit_code, server.asked) == (2, [])
    assert "The key in DEEPL_API_KEY was refused (HTTP 403)" in done.output
    assert KEY not in done.output


def test_a_used_up_quota_stops_the_run(benchmark, server):
    server.character_limit = 20
    assert "Quota for this billing period has been exceeded" in benchmark("model=deepl").output


def test_a_server_that_is_down_costs_nothing(benchmark, store):
    with DeepLServer() as gone:
        pass
    assert "cannot be reached" in benchmark("model=deepl n=1", **gone.environ).output
    assert spent(store) == 0


@pytest.mark.parametrize(
    ("language", "as_source", "as_target"),
    [
        ("en", "EN", "EN-US"),
        ("en-gb", "EN", "EN-GB"),
        ("fr-ca", "FR", "FR"),
        ("no", "NB", "NB"),
        ("pt-br", "PT", "PT-BR"),
        ("zh-tw", "ZH", "ZH-HANT"),
        ("zh-hant-hk", "ZH", "ZH-HANT"),
    ],
)
def test_language_codes(language, as_source, as_target):
    assert (source_code(language), target_code(language)) == (as_source, as_target)
