import pytest

from tests.runs.conftest import server, store
from tests.runs.harness import Project, configure

__all__ = ["server", "store"]


@pytest.fixture
def project(store, server):
    """Returns a function that takes lines for config.yaml, and makes a benchmark with a remote."""

    def make(config=""):
        configure(store, config)
        return Project(store, server)

    return make
