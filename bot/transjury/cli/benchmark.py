"""`transjury benchmark`."""

import secrets
import shlex
from contextlib import nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from transjury.cli import environment
from transjury.cli.terminal import printable, variables
from transjury.handlers.work import judge_for
from transjury.llm.budget import Budget, open_budget
from transjury.runs.benchmark import Job, run_benchmark
from transjury.runs.options import parse_benchmark
from transjury.runs.outcome import Outcome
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
    store, now = Store(root), environment.now()
    options = parse_benchmark(" ".join(map(_quoted, words)), store)
    name = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    deadline = now + timedelta(minutes=store.config().budget.minutes)
    to_model = partial(connect, environ=variables(root))
    screen = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
    calls = bar.add_task("Translating", total=None)

    def before_spending(forecast: Outcome) -> None:
        click.echo("\n".join(forecast.sentences), err=True)
        bar.start()

    spending = (
        nullcontext(Budget(store, name, now)) if options.dry_run else open_budget(store, name, now)
    )
    with spending as budget:
        job = Job(
            id=name,
            now=now,
            budget=budget,
            connect=to_model,
            judge=judge_for(options, store, budget, to_model, now),
            before_spending=before_spending,
            progress=lambda done, total: bar.update(calls, completed=done, total=total),
            out_of_time=lambda: environment.now() >= deadline,
        )
        try:
            outcome = run_benchmark(store, options, job)
        finally:
            bar.stop()
    _show(outcome)
    if outcome.problems:
        raise SystemExit(1)


def _quoted(word: str) -> str:
    """The shell has removed the quotes of domain="game theory", but not of a whole quoted line."""
    key, _, value = word.partition("=")
    return f"{key}={shlex.quote(value)}" if " " in value and "=" not in value else word


def _show(outcome: Outcome) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 160
    for table in outcome.tables:
        grid = Table(box=box.SIMPLE_HEAD, title=table.title, title_justify="left")
        grid.caption = table.caption
        for at, heading in enumerate(table.header):
            grid.add_column(heading, justify="right" if at else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(printable, row))
        console.print(grid)
    lines = [*outcome.sentences, *outcome.problems, *outcome.notes]
    if outcome.state == "waiting":
        lines.append("Run the same command again to go on.")
    click.echo(printable("\n".join(lines)))
