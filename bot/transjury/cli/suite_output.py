"""What `transjury eval` prints."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from transjury.llm.costs import total_cost
from transjury.reports import dollars
from transjury.reports.tables import Table
from transjury.reports.terminal import print_table, printable
from transjury.suites.cases import Case
from transjury.suites.results import CaseOutput, CaseResult

_COLOURS = {"passed": "green", "failed": "red", "error": "red", "skipped": "yellow"}
_INDENT = " " * 14  # the width of a result's status and score


def print_line(text: str, *, err: bool = False) -> None:
    """Print text that may come from a model or from someone else's suite."""
    click.echo(printable(text), err=err)


def print_cases(cases: list[Case]) -> None:
    """Print a table with a row for each case."""
    header = ["Case", "Provider", "Model", "Inputs", "Tags", "Name"]
    rows = []
    for case in cases:
        model = case.config.model or "default"
        input_types = Counter(item.type for item in case.inputs)
        tags = ", ".join(case.tags)
        rows.append([case.id, case.provider, model, _counts(input_types), tags, case.name])
    print_table(Table("", header, rows), figures=False)


def print_result(result: CaseResult, *, verbose: bool, with_instruction: bool) -> None:
    """Print a result's line, and below it the inputs that need a look."""
    click.secho(f"{_status_word(result):<9}", fg=_COLOURS[result.status], nl=False)
    score = "" if result.score is None else f"{result.score:.2f}"
    line = f"{score:<5}{result.test_case_id}"
    if with_instruction:
        line += f" ({result.instruction})"
    print_line(line)

    for output in result.outputs:
        has_failed = output.evaluation is not None and not output.evaluation.passed
        if verbose or result.unjudged or has_failed:
            _print_output(output)
    if result.status != "passed" and not result.evaluation and result.reason:
        _print_detail("why", result.reason)


def print_summary(results: list[CaseResult], folder: Path) -> None:
    """Print how many cases ended in each way, what they cost, and where the results are."""
    statuses = Counter(_status_word(result) for result in results)
    cost = dollars(total_cost(result.cost for result in results))
    print_line(f"\n{_counts(statuses)}; cost {cost}. Results are in {folder}")


def print_problems(problems: Iterable[str], warnings: Iterable[str] = ()) -> None:
    """Print the warnings and then the problems, on standard error."""
    for warning in warnings:
        print_line(f"warning: {warning}", err=True)
    for problem in problems:
        print_line(f"error: {problem}", err=True)


def _print_output(output: CaseOutput) -> None:
    _print_detail(output.input_id, output.input_transcription or "(audio)")
    _print_detail("output", output.output_transcription or "")
    if output.evaluation is None:
        return
    scores = output.evaluation.dimension_scores
    listed_scores = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
    parts = [part for part in (listed_scores, output.evaluation.notes) if part]
    _print_detail("judge", "; ".join(parts))


def _print_detail(label: str, text: str) -> None:
    indented = text.replace("\n", f"\n{_INDENT}  ")
    print_line(f"{_INDENT}{label}: {indented}")


def _status_word(result: CaseResult) -> str:
    return "unjudged" if result.unjudged else result.status


def _counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {word}" for word, count in counts.items())
