from hypothesis import given
from hypothesis import strategies as st

from transjury.dashboard.axis import linear, logarithmic


@given(st.lists(st.integers(-50_000, 50_000).map(lambda n: n / 10), min_size=1))
def test_a_linear_axis_holds_its_values_and_a_few_ticks(values):
    axis = linear(values)
    assert all(0 < axis.at(value) < 100 for value in values)
    assert 1 <= len(axis.ticks) <= 6


@given(st.lists(st.floats(1e-6, 1e4), min_size=1))
def test_a_logarithmic_axis_holds_its_values_and_a_tick(values):
    axis = logarithmic(values)
    assert all(0 < axis.at(value) < 100 for value in values)
    assert axis.ticks
