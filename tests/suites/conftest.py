from datetime import UTC, datetime

import pytest

from tests.rigs.model_server import ModelServer
from tests.suites.cases import Folder, models


@pytest.fixture(autouse=True)
def _before_the_announced_shutdowns(monkeypatch):
    monkeypatch.setattr("transjury.cli.suites.now", lambda: datetime(2027, 1, 4, 9, tzinfo=UTC))
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL", raising=False)


@pytest.fixture
def suite(tmp_path, cli):
    """A bare suite, in no benchmark."""
    return Folder(tmp_path / "project", cli)


@pytest.fixture
def server():
    with ModelServer(models()) as server:
        yield server
