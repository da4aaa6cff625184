"""`transjury compare`."""

from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_comparison, question_sentence
from transjury.cli.progress import show_count
from transjury.cli.question import show_question
from transjury.cli.running import as_typed, run_in_terminal, say, show_report
from transjury.reports.terminal import printable
from transjury.runs.compare.options import parse_compare
from transjury.runs.compare.steps import carry_out_comparison, preview_comparison
from transjury.store import Store


@click.command("compare", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="SYSTEM... [KEY=VALUE...]")
@click.pass_obj
def command(root: Path, words: tuple[str, ...]) -> None:
    """Ask which system to ship, as /compare does. Writes files; commits nothing.

    It runs what is missing, shows the differences, and sends all votes to this question. Run it
    again, or with no words, to see the progress or the answer.

    \b
    SYSTEM          model:prompt or an imported name; production is always in
    type= domain=   only these entries  [default: the documents, if any]
    n=50            run and judge only this many entries
    judge=false     do without the judge model; judge=true scores every text
    dry-run=true    estimate the cost, and stop

    Exits with 1 when a call failed, and with 2 when nothing was tried.
    """
    store = Store(root)
    corpus = Corpus(store)
    current = current_comparison(corpus)
    if current and not words:
        click.echo(printable(question_sentence(corpus, current)))
        show_question(corpus, under_question=True)
        return

    options = parse_compare(as_typed(words), corpus)
    report = run_in_terminal(
        store,
        options.run,
        preview=lambda plan: preview_comparison(plan, options),
        carry_out=lambda plan: carry_out_comparison(plan, options, None, say, show_count),
    )
    show_report(report)
    if report.state == "done" and not options.run.dry_run:
        click.echo()
        show_question(Corpus(store), under_question=True)
    if report.problems:
        raise SystemExit(1)
