"""How a comparison stands, in a terminal. `compare` and `import votes` both end with it."""

import shlex
from pathlib import Path

import click

from transjury.analysis.corpus import Corpus
from transjury.analysis.decisions import new_decision
from transjury.analysis.question import production_system
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.standings import standings
from transjury.cli import environment
from transjury.reports import message
from transjury.reports.terminal import printable
from transjury.voting.decks import renew_deck


def show_question(corpus: Corpus, *, under_question: bool = False) -> None:
    """Show the answer or the progress, and the next step. An answer that is new is stored.

    `under_question` says that the question has just been shown, so its scope is not repeated.
    """
    store = corpus.store
    now = environment.now()
    cards = Scorecards(corpus)
    found = standings(corpus, cards)
    verdict = found.verdict
    decision = new_decision(corpus, verdict, now)
    if decision:
        store.decisions.replace(decision.question, [decision])
    renew_deck(corpus, now, cards)

    program = "transjury"
    if store.root != Path():
        program += f" --root {shlex.quote(str(store.root))}"
    is_in_production = verdict.ship == corpus.names.get(production_system(corpus) or "")
    next_steps = message(
        "compare_next_steps", verdict=verdict, is_in_production=is_in_production, program=program
    )
    sentence = found.sentence_under_question if under_question else verdict.sentence
    click.secho(printable(sentence), bold=True)
    click.echo(printable(next_steps), nl=False)
