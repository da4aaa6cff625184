import pytest

from tests.rigs.model_server import ModelServer
from tests.runs.harness import ENTRIES, TERMS, translate
from transjury.records.glossary import Glossary
from transjury_providers import client


@pytest.fixture
def server():
    with ModelServer(translate) as running:
        yield running


@pytest.fixture
def store(store, monkeypatch):
    """Twelve entries, and a glossary long enough to be cached."""
    monkeypatch.setattr(client, "FIRST_BACKOFF_SECONDS", 0.001)
    store.add_seeded("test", ENTRIES)
    store.save_glossary(Glossary(terms=TERMS))
    return store


@pytest.fixture
def benchmark(cli, store, server):
    def run(words, **environ):
        return cli("--root", store.root, "benchmark", *words.split(), env=server.environ | environ)

    return run
