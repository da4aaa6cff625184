from tests.runs.conftest import benchmark, server, store

__all__ = ["benchmark", "server", "store"]
