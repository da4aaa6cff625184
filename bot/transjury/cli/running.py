"""What `benchmark` and `compare` share: a run in a terminal."""

import secrets
import shlex
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from transjury.cli import environment
from transjury.llm.budget import Budget, open_budget
from transjury.llm.executor import Executor
from transjury.reports import phrase
from transjury.reports.terminal import print_table, printable
from transjury.runs.options import Options
from transjury.runs.plan import RunPlan, plan_run
from transjury.runs.report import RunReport
from transjury.runs.run import Job
from transjury.runs.steps import approve
from transjury.store import Store
from transjury_providers import connect

Step = Callable[[RunPlan], RunReport]


def run_in_terminal(store: Store, options: Options, preview: Step, carry_out: Step) -> RunReport:
    """Carry out a run with the keys of this machine, and show its forecast and its progress."""
    now = environment.now()
    job = Job(id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}", now=now)
    deadline = now + timedelta(minutes=store.config().budget.minutes)
    bar = _progress_bar()
    calls = bar.add_task("Calling models", total=None)

    with _budget(store, options, job) as budget:
        executor = Executor(
            budget,
            partial(connect, environ=environment.variables(store.root), folder=store.root),
            now.date(),
            out_of_time=lambda: environment.now() >= deadline,
            progress=lambda done, total: bar.update(calls, completed=done, total=total),
        )
        plan = plan_run(store, options, job, executor)
        if options.dry_run:
            return preview(plan)
        forecast = approve(plan)
        if forecast:
            say("\n".join(forecast.sentences))
        with bar:
            return carry_out(plan)


def say(line: str) -> None:
    """Show what a run is doing, apart from its report."""
    click.echo(line, err=True)


def as_typed(words: Sequence[str]) -> str:
    """Join the words of a command line into the text of a comment command."""
    return " ".join(_quoted(word) for word in words)


def _budget(store: Store, options: Options, job: Job) -> AbstractContextManager[Budget]:
    """Open the budget. A dry run only reads it, so it takes no lock and writes no file."""
    if options.dry_run:
        return nullcontext(Budget(store, job.id, job.now))
    return open_budget(store, job.id, job.now)


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _quoted(word: str) -> str:
    """Put back the quotes of domain="game theory", which the shell has removed.

    A word with a second `=` is a whole quoted line of words, and stays as it is.
    """
    key, _, value = word.partition("=")
    if " " in value and "=" not in value:
        return f"{key}={shlex.quote(value)}"
    return word


def show_report(report: RunReport) -> None:
    """Print a report: its tables first, so that its sentences stay in view."""
    for table in report.tables:
        print_table(table)
    if report.tables:
        click.echo()
    lines = [*report.sentences, *report.problems, *report.notes]
    if report.state == "waiting":
        lines.append(phrase("run.go_on_in_terminal"))
    click.echo(printable("\n".join(lines)))
