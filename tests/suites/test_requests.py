from functools import partial

import pytest

from tests.builders import NOW
from tests.suites.cases import Folder, case, models
from transjury.llm.budget import open_budget
from transjury.llm.executor import Executor
from transjury.records.errors import UserError
from transjury.records.requests import Request
from transjury.reports import MAX_REPORT_LENGTH
from transjury.suites.options import parse_eval
from transjury.suites.request import report, run_request
from transjury.suites.results import CaseResult, Failure
from transjury_providers import connect


@pytest.fixture
def suite(store, cli):
    folder = Folder(store.root, cli)
    folder.add(
        case("early"), case("late", voice="alloy"), case("relay", "openai_compatible", model="m")
    )
    folder.write("instructions/chatty.md", "Chat.")
    return folder


def ask(store, environ, words, issue=7):
    store.requests.add("1", [Request(id="1", command="eval", words=words, at=NOW, issue=issue)])
    with open_budget(store, "1", NOW) as budget:
        executor = Executor(budget, partial(connect, environ=environ), NOW.date())
        return run_request(store, words, "1", executor, environ, NOW)


def test_instructions_are_shown_side_by_side(suite, store, server, said):
    server.respond = models(lambda asked: "不 @ana | $x$" if asked.system == "Chat." else "晚")
    said("compared", ask(store, server.environ, "instruction=original，chatty"))
    [run] = store.suite_history
    assert (run.scheduled, run.count("passed"), run.count("failed")) == (False, 2, 2)


def test_a_scheduled_run_records_what_ran_and_what_exists(suite, store, server):
    ask(store, server.environ, "case=late", issue=None)
    [run] = store.suite_history
    assert (run.scheduled, run.known) == (True, ("early", "late", "relay"))
    assert [(each.case, each.score) for each in run.outcomes] == [("late", 0.9)]


def test_an_invalid_file_is_reported_and_not_taken_for_a_removed_case(suite, store, server):
    suite.write("test-cases/early.json", "{")
    assert "early.json" in ask(store, server.environ, "")
    assert [run.known for run in store.suite_history] == [()]


def test_a_run_with_no_keys_fails(suite, store):
    with pytest.raises(UserError, match="ANTHROPIC_API_KEY"):
        ask(store, {}, "")


@pytest.mark.parametrize("words", ["case=lat", "tag=x", "case=,", "model=x", "instruction=../x"])
def test_a_mistake_is_found_without_a_call(suite, store, words):
    with pytest.raises(UserError):
        parse_eval(words, store)


def test_a_huge_run_fits_a_comment_worst_first(suite, store):
    options = parse_eval("", store)
    blank = {"run_id": "", "timestamp": NOW, "outputs": (), "config": options.cases[0].config}
    results = [CaseResult(test_case_id="fine" * 50, status="passed", **blank)] * 2_000
    error = Failure(message="@" * 9_000, code="provider")
    results += [CaseResult(test_case_id="broken", status="error", error=error, **blank)] * 2_000
    text = report(options, results)
    assert len(text) <= MAX_REPORT_LENGTH
    assert "broken" in text
    assert "fine" not in text


def test_a_run_out_of_time_keeps_its_translations_for_the_next_job(suite, store, server):
    def run(out_of_time):
        with open_budget(store, "1", NOW) as budget:
            connecting = partial(connect, environ=server.environ)
            executor = Executor(budget, connecting, NOW.date(), out_of_time)
            return run_request(store, "case=late", "1", executor, server.environ, NOW)

    server.latency = 0.5
    assert run(out_of_time=lambda: bool(server.asked)) is None
    assert len(server.billed) == 1 and not list(store.suite_history)
    server.latency = 0
    assert "late" in run(out_of_time=lambda: False)
    assert len(server.billed) == 2 and not store.suite_progress.names()


def test_a_halted_run_is_no_verdict_on_its_cases(suite, store, server):
    with open_budget(store, "1", NOW) as budget:
        executor = Executor(budget, partial(connect, environ=server.environ), NOW.date())
        budget.halt("The run was cancelled.")
        with pytest.raises(UserError, match="cancelled"):
            run_request(store, "", "1", executor, server.environ, NOW)
    assert not server.asked and not list(store.suite_history)
