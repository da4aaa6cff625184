"""`transjury benchmark`."""

from pathlib import Path

import click

from transjury.cli.progress import show_count
from transjury.cli.running import as_typed, run_in_terminal, show_report
from transjury.runs.options import parse_benchmark
from transjury.runs.steps import carry_out, preview
from transjury.store import Store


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
    options = parse_benchmark(as_typed(words), store)
    report = run_in_terminal(store, options, preview, lambda plan: carry_out(plan, show_count))
    show_report(report)
    if report.problems:
        raise SystemExit(1)
