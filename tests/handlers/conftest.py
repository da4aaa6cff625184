import pytest

from tests.handlers.harness import Bench


@pytest.fixture
def bench(tmp_path):
    """Three entries and two systems, with one pair open at a time."""
    return Bench(tmp_path)


@pytest.fixture
def quiet(tmp_path):
    """The same with no pairs, for tests of everything else."""
    return Bench(tmp_path, open_pairs=0)
