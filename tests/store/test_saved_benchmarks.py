"""A benchmark that an earlier release wrote opens whole, and nothing in it is paid for again."""

import json
import shutil
from pathlib import Path

import pytest
from pydantic_core import to_jsonable_python

from tests.rigs.model_server import ModelServer
from transjury.analysis.corpus import Corpus
from transjury.store import Store

FORMAT_1 = Path(__file__).parent / "saved" / "format-1"


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(FORMAT_1, tmp_path / "bench"))


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def assert_holds(loaded, stored):
    """Every stored value is in the loaded record, which may have further fields."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(loaded[key], value)
    elif isinstance(stored, list):
        for loaded_item, stored_item in zip(loaded, stored, strict=True):
            assert_holds(loaded_item, stored_item)
    else:
        assert loaded == stored


def test_every_line_of_every_result_file_is_read_as_written(store):
    unread = set(store.results_folder.rglob("*.jsonl"))
    assert len(unread) == 41
    for folder in store.record_folders():
        for path in folder.files():
            lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            assert_holds(to_jsonable_python(folder.read_file(path)), lines)
            unread.remove(path)
    assert not unread


def test_every_entry_and_glossary_term_is_read_as_written(store):
    entries = to_jsonable_python(store.entries())
    for path in store.root.glob("data/*/**/*.json"):
        for stored in json.loads(path.read_text(encoding="utf-8"))["entries"]:
            assert_holds(entries.pop(stored["id"]), stored)
    assert not entries
    glossary = json.loads(store.glossary_path.read_text(encoding="utf-8"))
    assert_holds(to_jsonable_python(store.glossary()), glossary)


def test_the_facts_mean_what_they_meant(store, cli):
    corpus = Corpus(store)
    texts = {corpus.names[system]: text for system, text in corpus.system_texts("term-001").items()}
    assert texts == {
        "copy": "rent",
        "glossary": "rent",
        "first-model:terms": "租金",
        "second-model:terms": "房租",
        "old:default": "地租",
    }
    votes = sorted((vote.voter.login, vote.winner) for vote in corpus.judgments)
    assert votes == [("ana", "b"), ("bo", "a"), ("cy", "b"), ("cy", "tie")]
    assert len(corpus.open_pairs) == 1
    assert store.pending_requests() == []
    stats = json.loads(cli("--root", store.root, "stats", "--json").stdout)
    assert (stats["entries"], stats["outputs"], stats["translations"]) == (6, 27, 1)
    assert stats["coverage"]["types"]["term"] == {"count": 4, "target": 10}
    experience = {person["login"]: person["xp"] for person in stats["leaderboard"]}
    assert experience == {"ana": 30, "cy": 10, "bo": 5}


@pytest.mark.parametrize("words", [["validate"], ["ratings", "--json"], ["glossary", "review"]])
def test_the_commands_that_read_it_succeed(store, cli, words):
    assert cli("--root", store.root, *words).exit_code == 0


@pytest.mark.parametrize(
    "words",
    [
        "model=first,second prompt=terms judge=true",
        "model=copy,glossary",
        "model=second prompt=plain type=sentence",  # Its answer is only in the journal.
    ],
)
def test_running_it_again_pays_for_nothing(store, cli, server, words):
    shutil.rmtree(store.batches.folder)  # This server was never sent that batch.
    systems = {output.system for output in [*store.outputs, *store.journal]}
    result = cli("--root", store.root, "benchmark", *words.split(), env=server.environ)
    assert result.exit_code == 0, result.output
    assert not server.asked
    assert set(store.systems.names()) <= systems


def test_its_waiting_batch_is_collected(store, cli, server, tmp_path):
    words = ["benchmark", "model=first", "prompt=brief", "type=term", "batch=always"]
    # A copy that has no batch sends the same one, so that the server has it.
    sender = Store(shutil.copytree(store.root, tmp_path / "sender"))
    shutil.rmtree(sender.batches.folder)
    server.batches_ready = False
    cli("--root", sender.root, *words, env=server.environ)
    [batch] = store.batches
    assert list(server.batches) == [batch.remote_id]

    server.batches_ready = True
    result = cli("--root", store.root, *words, env=server.environ)
    assert "4 of 4" in result.output
    assert len(server.batches) == 1
    assert len(server.billed) == 4
