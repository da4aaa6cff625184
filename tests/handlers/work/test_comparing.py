"""A comparison that takes the worker more than one job."""

import html
from datetime import timedelta

from tests.builders import NOW
from tests.handlers.work.test_work import run_shards
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_comparison
from transjury.handlers.work import work, work_shard
from transjury.records.requests import Cancellation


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


def test_a_comparison_that_ends_late_does_not_replace_a_newer_one(project, server):
    project = project("budget: {calls_per_job: 10}")
    project.request("claude openai judge=false", id="99", command="compare", issue=4)
    project.request("claude claude:academic n=2 judge=false", id="100", command="compare", issue=5)
    for shard in work(project.job(), matrix=True):
        work_shard(project.job(), shard)
    assert [one.id for one in project.pushed().comparisons] == ["100"]

    work(project.job(now=lambda: NOW + timedelta(hours=1)))
    assert project.report("99").state == "done"
    assert current_comparison(Corpus(project.store)).id == "100"
    assert "Votes go to a newer comparison" in project.report("99").markdown
    assert "It replaces" not in project.report("99").markdown


def test_a_comparison_that_ends_late_is_asked_if_the_newer_one_was_cancelled(project):
    project = project("budget: {calls_per_job: 10}")
    project.request("claude openai judge=false", id="1", command="compare", issue=4)
    project.request("claude claude:academic n=2 judge=false", id="2", command="compare", issue=5)
    work(project.job(), matrix=True)
    store = project.pushed()
    cancellation = Cancellation(request="2", reason="cancel_command", at=NOW)
    project.repository.publish("Cancel", lambda: store.cancellations.add("2", [cancellation]))
    work(project.job())
    assert current_comparison(Corpus(project.pushed())).id == "1"
