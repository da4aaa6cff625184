"""`/eval` and the scheduled run: a table for the comment, and a line of history."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from transjury.llm.costs import total_cost
from transjury.llm.executor import Executor
from transjury.records.errors import UserError
from transjury.records.suites import SuiteRun
from transjury.reports import fit, message
from transjury.store import Store
from transjury.suites.options import EvalOptions, parse_eval
from transjury.suites.progress import Checkpoint
from transjury.suites.results import CaseResult
from transjury.suites.runner import Runner

_WORST_FIRST = ("failed", "error", "skipped", "passed")
_MOST_ROWS = 320


def run_request(
    store: Store,
    words: str,
    request_id: str,
    executor: Executor,
    environ: Mapping[str, str],
    now: datetime,
) -> str | None:
    """Run the cases that the words select, add them to the history, and return the report.

    Returns None if time ran out; a later job then goes on. Raises `UserError` if no case could run.
    """
    options = parse_eval(words, store)
    runner = Runner(executor, environ, store.config(), now)
    results = runner.run(options, checkpoint=Checkpoint(store, request_id))
    if len(results) < len(options.cases) * len(options.instructions):
        return None
    store.suite_progress.remove(request_id)
    if all(result.status == "skipped" for result in results):
        reasons = dict.fromkeys(result.reason for result in results)
        raise UserError("Every case was skipped.", *reasons)

    suite = options.suite
    run = SuiteRun(
        id=request_id,
        at=now,
        words=words,
        scheduled=any(request.issue is None for request in store.requests.get(request_id)),
        outcomes=tuple(result.outcome() for result in results),
        known=() if suite.problems else tuple(case.id for case in suite.cases),
        cost=total_cost(result.cost for result in results),
    )
    store.suite_history.add(run.id, [run])
    return report(options, results)


def report(options: EvalOptions, results: list[CaseResult]) -> str:
    """Return the Markdown report: cases as rows, worst first, and instructions as columns."""
    width = len(options.instructions)
    rows = [results[start : start + width] for start in range(0, len(results), width)]
    rows.sort(key=_rank_of_worst)

    passed = []
    costs = []
    for start in range(width):
        column = results[start::width]
        passed.append(sum(result.status == "passed" for result in column))
        costs.append(total_cost(result.cost for result in column))
    troubled = []
    for row in rows:
        troubled += [result for result in row if result.status != "passed"]
    warnings: list[str] = []
    for result in results:
        warnings += result.warnings

    values = {
        "names": [instruction.name for instruction in options.instructions],
        "counts": Counter(result.status for result in results),
        "passed": passed,
        "costs": costs,
        "rows": rows,
        "troubled": troubled,
        "warnings": list(dict.fromkeys(warnings)),
        "problems": options.suite.problems,
    }
    return fit(lambda most: message("suite_report", most=most, **values), _MOST_ROWS)


def _rank_of_worst(row: list[CaseResult]) -> int:
    return min(_WORST_FIRST.index(result.status) for result in row)
