import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.builders import NOW
from tests.rigs.model_server import Answer
from tests.runs.harness import add_terms, configure, spent
from tests.suites.cases import errors
from transjury.llm.budget import Budget, OverBudgetError, open_budget
from transjury.llm.ledger import Share
from transjury.records.errors import UserError
from transjury_providers.errors import StoppedError


def spend(store, cause, dollars, at=NOW, share=None):
    with open_budget(store, cause, at, share) as budget, budget.hold(lambda: dollars):
        pass


def test_an_estimate_over_a_cap_is_refused_before_any_call(benchmark, store, server):
    configure(store, "budget: {per_command: 0.001}")
    result = benchmark("model=claude prompt=action-new")
    assert result.exit_code == 2 and "budget.per_command" in result.output
    assert "would be refused" in benchmark("model=claude prompt=action-new dry-run=true").output
    assert not server.asked


@pytest.mark.parametrize("cap", ["per_command", "per_month"])
def test_a_cap_holds_when_every_call_in_flight_runs_to_its_limit(cap, benchmark, store, server):
    add_terms(store, 100)
    configure(store, f"budget: {{{cap}: 0.3}}")
    configure(
        store, "models: {claude: {provider: anthropic, id: claude-sonnet-5-6, max_tokens: 2050}}"
    )
    server.latency = 0.02
    server.respond = lambda asked: Answer("", "truncated", asked.body["max_tokens"])
    result = benchmark("model=claude")
    assert result.exit_code == 1 and result.output.count(f"budget.{cap}") == 1
    assert 0.27 < spent(store) <= 0.3
    assert len(list(store.outputs)) == len(server.billed)


def test_a_tight_cap_slows_a_cheap_run_and_does_not_stop_it(benchmark, store):
    configure(store, "budget: {per_command: 0.045}")
    assert "12 of 12" in benchmark("model=claude prompt=action-new").output


def test_the_month_counts_every_command_and_then_starts_again(store):
    for number in range(5):
        spend(store, f"c{number}", 4.5)
    assert Budget(store, "next", NOW).left == 2.5
    next_month = NOW + timedelta(days=31)
    assert Budget(store, "next", next_month).left == 5
    assert Budget(store, "c0", next_month).left == 0.5


def test_a_shard_that_is_run_again_gets_no_second_share(store):
    share = Share("1/1of2", 2)
    spend(store, "1", 1.5, share=share)
    assert Budget(store, "1", NOW, share).left == 0.5
    assert Budget(store, "1", NOW, Share("1/2of2", 2)).left == 2


def test_racing_threads_never_pass_the_cap():
    budget = Budget(None, "x", NOW)

    def call(_):
        try:
            with budget.hold(lambda: 1) as hold:
                hold.dollars = 0.25
        except OverBudgetError:
            return False
        return True

    with ThreadPoolExecutor(32) as pool:
        assert sum(pool.map(call, range(100))) == 17
    assert budget.spent == 4.25


def test_a_halted_budget_reserves_nothing():
    budget = Budget(None, "x", NOW)
    budget.halt("The lease is lost.")
    with pytest.raises(StoppedError, match="lease"), budget.hold(lambda: 0):
        pass


def test_one_folder_has_one_spender(store):
    with open_budget(store, "one", NOW), pytest.raises(UserError, match="Another paid command"):
        spend(store, "two", 1)


def test_a_new_judge_is_in_the_estimate(benchmark, store, server):
    server.respond = lambda asked: errors() if "judge" in asked.system else "译文"
    benchmark("model=claude judge=true")
    assert ": 0 calls to make" in benchmark("model=claude judge=true dry-run=true").output
    configure(store, "judge: {model: openai}")
    assert "12 calls to make" in benchmark("model=claude judge=true dry-run=true").output


def test_the_judges_estimate_is_near_what_it_costs(benchmark, store, server):
    server.respond = lambda asked: errors("minor", "minor", "major")
    estimate = re.search(r"about \$([\d.]*\d)", benchmark("model=copy judge=true").output)[1]
    assert spent(store) < float(estimate) < 1.7 * spent(store)


def test_a_server_that_counts_no_tokens_is_counted_by_length(benchmark, store, server):
    configure(store, "budget: {per_command: 0.1}")
    route = server.route
    server.route = lambda *request: route(*request) | {"usage": None}
    result = benchmark("model=claude,openai")
    assert "24 of 24" in result.output and "spent is unknown" in result.output
    assert 0 < spent(store) < 0.01
