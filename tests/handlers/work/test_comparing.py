"""A comparison that takes the worker more than one job."""

import html

from tests.handlers.work.test_work import run_shards
from transjury.handlers.work import work


def test_a_large_comparison_is_split_and_asked_by_the_last_job(project, server):
    project = project("budget: {calls_per_job: 10}")
    project.request("claude openai judge=false", command="compare", issue=4)
    run_shards(project)
    assert len(server.billed) == 24
    assert not list(project.pushed().comparisons)

    work(project.job())
    [comparison] = project.pushed().comparisons
    assert (comparison.issue, len(comparison.systems), len(server.billed)) == (4, 2, 24)
    assert "No person has confirmed" in project.report().markdown


def test_a_missing_key_fails_the_request_and_asks_nothing(project):
    project = project()
    project.request("claude openai", command="compare", issue=4)
    work(project.job(environ={}))
    assert project.report().state == "failed"
    assert "ANTHROPIC_API_KEY" in html.unescape(project.report().markdown)
    assert not list(project.pushed().comparisons)
