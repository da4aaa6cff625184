"""The figures in a run's report."""

import re

import pytest

from tests.runs.harness import add_terms, spent


def row(output, table):
    """Return the cells of the first system's row in a printed table."""
    lines = output[output.index(table) :].splitlines()
    line = next(line for line in lines if "claude" in line)
    return re.split(r"\s{2,}", line.strip())


def test_figures_are_marked_when_the_answer_stood_in_the_prompt(benchmark):
    shown = benchmark("model=claude prompt=action-new type=term").output
    assert row(shown, "Quality")[2:] == ["100%", "100%†", "100.0†", "100%†"]
    assert "† The prompt showed the glossary" in shown
    assert "†" not in benchmark("model=claude prompt=default type=term").output


def test_three_calls_forecast_what_the_whole_run_is_then_billed(benchmark, store, server):
    add_terms(store, 90)
    shown = benchmark("model=claude prompt=action-new type=term n=3").output
    assert "All 100 terms" in shown and server.cache_writes == 1
    forecast = float(row(shown, "Cost")[1].lstrip("$"))
    benchmark("model=claude prompt=action-new type=term n=100")
    assert len(server.billed) == 100
    assert forecast == pytest.approx(spent(store), rel=0.1)


def test_a_warning_is_shown_and_counts_against_no_system(benchmark, server):
    server.respond = lambda asked: "工资 $w_t$ 随[通货膨胀](https://example.org)上升。"
    shown = benchmark("model=claude prompt=default type=sentence").output
    assert row(shown, "Quality")[2] == "100%"
    assert row(shown, "Warnings (not counted)")[1:] == ["none", "link 1"]
