"""`/eval` and the scheduled run: a table for the comment, and a line of history."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from transjury.llm.budget import Budget
from transjury.records.errors import UserError
from transjury.records.suites import SuiteRun
from transjury.reports import message
from transjury.runs.calling import Executor
from transjury.store import Store
from transjury.suites.options import EvalOptions, parse_eval
from transjury.suites.progress import Checkpoint
from transjury.suites.results import Result, total
from transjury.suites.runner import Runner
from transjury.suites.translators import Translators
from transjury_providers import Connect

MAX_REPORT_LENGTH = 58_000
_SEVERITY = ("failed", "error", "skipped", "passed")


def run_request(
    store: Store,
    words: str,
    request_id: str,
    *,
    budget: Budget,
    connect: Connect,
    environ: Mapping[str, str],
    now: datetime,
) -> str:
    """The report, in Markdown. Raises `UserError` if no case could run."""
    options = parse_eval(words, store)
    translators = Translators(Executor(budget, connect, now.date()), environ)
    checkpoint = Checkpoint(store, request_id)
    results = Runner(translators, store.config(), now).run(options, checkpoint=checkpoint)
    checkpoint.remove()
    if all(result.status == "skipped" for result in results):
        raise UserError("Every case was skipped.", *dict.fromkeys(each.reason for each in results))
    suite = options.suite
    run = SuiteRun(
        id=request_id,
        at=now,
        words=words,
        scheduled=any(request.issue is None for request in store.requests.get(request_id)),
        outcomes=tuple(result.outcome() for result in results),
        known=() if suite.problems else tuple(case.id for case in suite.cases),
        cost=total(result.cost for result in results),
    )
    store.suite_history.add(run.id, [run])
    return report(options, results)


def report(options: EvalOptions, results: list[Result]) -> str:
    """Worst first, and with fewer rows and details until it fits a comment."""
    width = len(options.instructions)
    rows = [results[start : start + width] for start in range(0, len(results), width)]
    rows.sort(key=lambda row: min(_SEVERITY.index(result.status) for result in row))
    columns = [results[start::width] for start in range(width)]
    values = {
        "names": [instruction.name for instruction in options.instructions],
        "counts": Counter(result.status for result in results),
        "passed": [sum(each.status == "passed" for each in column) for column in columns],
        "costs": [total(each.cost for each in column) for column in columns],
        "rows": rows,
        "troubled": [each for row in rows for each in row if each.status != "passed"],
        "warnings": list(dict.fromkeys(text for each in results for text in each.warnings)),
        "problems": options.suite.problems,
    }
    most = 320
    while len(text := message("suite_report", most=most, **values)) > MAX_REPORT_LENGTH:
        most //= 2
    return text
