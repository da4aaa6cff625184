"""`transjury benchmark`."""

import secrets
import shlex
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from transjury.cli import environment
from transjury.llm.budget import Budget, open_budget
from transjury.llm.executor import Executor
from transjury.reports import phrase
from transjury.reports.terminal import print_table, printable
from transjury.runs.options import Options, parse_benchmark
from transjury.runs.plan import Plan, plan_run
from transjury.runs.report import RunReport
from transjury.runs.run import Job
from transjury.runs.steps import approve, carry_out, preview
from transjury.store import Store
from transjury_providers import connect


@click.command("benchmark", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="KEY=VALUE...")
@click.pass_obj
def command(root: Path, words: tuple[str, ...]) -> None:
    """Run models and prompts on the entries, as /benchmark does. Writes files; commits nothing.

    \b
    model=claude,openai   aliases, model ids, or the keyless floors copy and glossary
    prompt=default,...    names of prompts/NAME.txt  [default: default]
    type= domain= difficulty=   only these entries
    n=50                  the same stratified sample each time
    repeats=3             ask each entry several times
    batch=true            half price; run the command again to collect
    batch=always          a batch even where a cache miss would make it dearer
    judge=true            have the judge model score each translation
    dry-run=true          estimate the cost, and stop

    Exits with 1 when a call failed, and with 2 when nothing was tried.
    """
    store = Store(root)
    options = parse_benchmark(" ".join(_quoted(word) for word in words), store)
    report = run_in_terminal(store, options)
    _show(report)
    if report.problems:
        raise SystemExit(1)


def run_in_terminal(store: Store, options: Options) -> RunReport:
    """Carry out a run with the keys of this machine, and show its forecast and its progress."""
    now = environment.now()
    job = Job(id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}", now=now)
    deadline = now + timedelta(minutes=store.config().budget.minutes)
    bar = _progress_bar()
    calls = bar.add_task("Calling models", total=None)

    with _budget(store, options, job) as budget:
        executor = Executor(
            budget,
            partial(connect, environ=environment.variables(store.root)),
            now.date(),
            out_of_time=lambda: environment.now() >= deadline,
            progress=lambda done, total: bar.update(calls, completed=done, total=total),
        )
        plan = plan_run(store, options, job, executor)
        return preview(plan) if options.dry_run else _approve_and_carry_out(plan, bar)


def _approve_and_carry_out(plan: Plan, bar: Progress) -> RunReport:
    forecast = approve(plan)
    if forecast is None:
        return carry_out(plan)
    click.echo("\n".join(forecast.sentences), err=True)
    with bar:
        return carry_out(plan)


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


def _show(report: RunReport) -> None:
    for table in report.tables:
        print_table(table)
    if report.tables:
        click.echo()
    lines = [*report.sentences, *report.problems, *report.notes]
    if report.state == "waiting":
        lines.append(phrase("run.go_on_in_terminal"))
    click.echo(printable("\n".join(lines)))
