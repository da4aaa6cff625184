"""A class votes on the voting page within an hour. What does that cost the bot and the watchers?

    python benchmarks/classroom.py [--people 30] [--votes 20] [--entries 1000]

Each person draws from the committed deck at random, as the page does, and sends one ballot as an
issue. The real `transjury sync` counts them on the loopback GitHub: once for the whole class, and
then, in a second benchmark, once after each ballot. Exits with 1 if a target is missed.
"""

import random
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import click
from click.testing import CliRunner

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from tests.rigs.github import LoopbackGitHub
from tests.voting.decks import add_texts
from transjury.cli import environment, main, sync
from transjury.git import scratch
from transjury.parsing.ballots import ISSUE_TITLE, Answer, Ballot, write_ballot
from transjury.records.decks import Deck
from transjury.store import Store

MOST_WRITES = 100
EVENTS_FOR_A_BALLOT = 3  # the issue, the reply and the closing


def classroom(folder: Path, people: int, votes: int, entries: int, *, one_pass: bool) -> dict:
    """Let the class vote, and return what was counted."""
    store = Store(folder / "bench")
    store.root.mkdir(parents=True)
    store.config_path.write_text("domains: [economics]\n", encoding="utf-8")
    add_texts(store, entries)
    scratch.start(store.root, folder / "remote.git")
    with LoopbackGitHub(folder / "remote.git", strict=False) as github:
        run_pass(store, github)
        github.wait(hours=2)
        github.calls.clear()
        deck = store.latest_deck()
        rng = random.Random(1)
        ballots = []
        seconds = []
        for number in range(people):
            line = ballot_line(deck, f"{number:08}", votes, rng)
            ballots.append(github.open_issue(github.user(f"student{number}"), ISSUE_TITLE, line))
            github.wait(seconds=3_600 // people)
            if not one_pass or len(ballots) == people:
                seconds.append(run_pass(store, github))

    judgments = list(store.judgments)
    choices = sum(pair.plain_winner is None for pair in deck.pairs)
    events = sum(1 + len(issue.comments) + (not issue.open) for issue in ballots)
    return {
        "passes": len(seconds),
        "votes stored": len(judgments),
        "checks answered besides": sum(len(receipt.checks) for receipt in store.receipts),
        "distinct pairs": len({vote.pair for vote in judgments}),
        "distinct pairs expected by chance": round(choices * (1 - (1 - votes / choices) ** people)),
        "ballots left open": sum(issue.open for issue in ballots),
        "events for a ballot": events / people,
        "API writes": len(github.writes),
        "API requests": len(github.calls),
        "CPU seconds of the slowest pass": round(max(seconds), 1),
        "kilobytes of a deck": round(store.decks.files()[0].stat().st_size / 1_000),
    }


def missed_targets(figures: dict, people: int, votes: int) -> list[str]:
    """Return the names of the figures of one pass that miss their targets."""
    by_chance = figures["distinct pairs expected by chance"]
    is_met = {
        "votes stored": figures["votes stored"] == people * votes,
        "distinct pairs": figures["distinct pairs"] >= 0.95 * by_chance,
        "ballots left open": figures["ballots left open"] == 0,
        "events for a ballot": figures["events for a ballot"] == EVENTS_FOR_A_BALLOT,
        "API writes": figures["API writes"] < MOST_WRITES,
    }
    return [name for name, met in is_met.items() if not met]


def ballot_line(deck: Deck, browser: str, votes: int, rng: random.Random) -> str:
    """Return the ballot of someone who answers until this many answers are no checks."""
    answers = []
    for number in rng.sample(range(len(deck.pairs)), len(deck.pairs)):
        plain_winner = deck.pairs[number].plain_winner
        winner = plain_winner or rng.choice(("a", "b", "tie"))
        answers.append(Answer(number, winner, seconds=rng.randint(6, 20)))
        if plain_winner is None:
            votes -= 1
        if votes == 0:
            break
    return write_ballot(Ballot(deck.id, browser, tuple(answers)))


def run_pass(store: Store, github: LoopbackGitHub) -> float:
    """Run a pass on GitHub's clock, and return its CPU seconds, the loopback server's included."""
    variables = github.environ | {"TRANSJURY_DEPLOY": "on_change"}
    start = time.process_time()
    with (
        patch.object(environment, "now", lambda: datetime.now(UTC) + github.ahead),
        patch.object(sync, "time", SimpleNamespace(sleep=github.wait)),
    ):
        result = CliRunner().invoke(main, ["--root", str(store.root), "sync"], env=variables)
    assert result.exit_code == 0 and "Up to date" in result.output, result.output
    return time.process_time() - start


@click.command(help=__doc__)
@click.option("--people", default=30)
@click.option("--votes", default=20)
@click.option("--entries", default=1_000)
@click.option("--one-pass-only", is_flag=True, help="Leave out the second benchmark.")
def command(people: int, votes: int, entries: int, one_pass_only: bool) -> None:
    columns = []
    for one_pass in (True,) if one_pass_only else (True, False):
        with TemporaryDirectory() as folder:
            columns.append(classroom(Path(folder), people, votes, entries, one_pass=one_pass))
    for name in columns[0]:
        click.echo("".join(f"{column[name]:8,g}" for column in columns) + f"  {name}")
    missed = missed_targets(columns[0], people, votes)
    if missed:
        raise click.ClickException(f"Missed: {', '.join(missed)}")


if __name__ == "__main__":
    command()
