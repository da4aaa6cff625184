"""The steps of the demo: a form, a question, votes, the answer and the dashboard."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.analysis.standings import standings
from transjury.dashboard import build_site
from transjury.demo.folder import demo_folder
from transjury.demo.people import (
    CONTRIBUTOR,
    MAINTAINER,
    VOTERS,
    filled_form,
    scripted_ballot,
    scripted_reaction,
)
from transjury.demo.scenario import Scenario, copy_benchmark, sample_benchmark
from transjury.demo.simulation import Simulation
from transjury.git import git, scratch
from transjury.glossary.review import review
from transjury.parsing.markers import marker_of
from transjury.records.issues import Comment
from transjury.reports.escape import prose

NOTICE = (
    "This is a demo. Its voters are scripted, and any sample translations are model-written, at "
    "made-up prices: nothing here says which system to ship."
)
# Decks are drawn at random, so some demos need three times as many votes as others.
_MOST_BALLOTS_EACH = 8

# Shows a title and some Markdown to the user.
Show = Callable[[str, str], None]


def run_demo(root: Path, copy_of: Path | None, now: datetime, show: Show) -> Path:
    """Run the demo in `root`, and return the first page of its dashboard.

    It uses a copy of the benchmark at `copy_of`, or else our samples.
    """
    with demo_folder(root, copy_of), TemporaryDirectory() as temporary:
        scenario = copy_benchmark(copy_of, root) if copy_of else sample_benchmark(root)
        repository = scratch.start(root, Path(temporary) / "remote.git")
        simulation = Simulation(repository, scenario.translations, now)
        _add_entry(simulation, scenario, show)
        _ask(simulation, scenario, show)
        _vote_by_reaction(simulation, show)
        _vote_by_ballot(simulation, show)
        git(root, "remote", "remove", "origin")
        page = build_site(
            Corpus(simulation.store), root / "site", simulation.now(), None, review, NOTICE
        )
    answer = _answer(simulation)
    if answer:
        show(
            f"5. The scripted votes settle it, and the bot answers on #{answer.issue}", answer.body
        )
    else:
        verdict = standings(Corpus(simulation.store)).verdict
        show("5. The verdict so far, from scripted votes", prose(verdict.sentence))
    return page


def _add_entry(simulation: Simulation, scenario: Scenario, show: Show) -> None:
    body = filled_form(scenario.new_term)
    number = simulation.github.create_issue("New term", body, (), by=CONTRIBUTOR)
    simulation.sync()
    title = f"1. Someone fills in the term form (#{number}), and the bot replies"
    show(title, simulation.replies(number)[-1])
    for pull in simulation.github.pulls:
        title = f"Its pull request (#{pull}), which a maintainer merges"
        show(title, simulation.github.issues[pull].body)
        simulation.merge(pull)


def _ask(simulation: Simulation, scenario: Scenario, show: Show) -> None:
    number = simulation.github.create_issue("Which should we ship?", "", (), by=MAINTAINER)
    simulation.github.comment(number, scenario.command, by=MAINTAINER)
    simulation.sync()
    simulation.work()
    simulation.sync()
    # The first reply is the status comment. A later one only says that the run has ended.
    report = simulation.replies(number)[0]
    show(f"2. A maintainer comments a command (#{number}), and the bot reports", report)


def _vote_by_reaction(simulation: Simulation, show: Show) -> None:
    """Give every open pair the votes that it waits for."""
    corpus = Corpus(simulation.store)
    issues = []
    # In the order of the entries, so that every demo draws the same votes.
    for pair in sorted(corpus.open_pairs, key=lambda pair: pair.entry):
        assert pair.issue is not None
        issues.append(simulation.github.issues[pair.issue])
        emoji = scripted_reaction(corpus, pair, simulation.rng)
        for voter in VOTERS[: pair.votes_wanted]:
            simulation.github.react(pair.issue, emoji, by=voter)
    simulation.wait(minutes=corpus.config.voting.grace_minutes + 1)
    simulation.sync()
    if issues:
        first = issues[0]
        show(f"3. The bot opens blind pairs, such as #{first.number}", first.body)
        title = f"A scripted voter clicks, and #{first.number} is revealed"
        show(title, simulation.replies(first.number)[-1])


def _vote_by_ballot(simulation: Simulation, show: Show) -> None:
    """Let the voters send ballots in turn, until the question has its answer."""
    for turn, voter in enumerate(VOTERS * _MOST_BALLOTS_EACH):
        corpus = Corpus(simulation.store)
        deck = current_deck(corpus)
        if deck is None or (turn >= len(VOTERS) and _answer(simulation)):
            return
        line = scripted_ballot(corpus, deck, simulation.rng)
        simulation.wait(minutes=5)
        number = simulation.github.create_issue("Ballot", line, (), by=voter)
        simulation.sync()
        if turn == 0:
            title = f"4. Scripted voters use the voting page, and send ballots such as #{number}"
            show(title, simulation.replies(number)[-1])


def _answer(simulation: Simulation) -> Comment | None:
    """Return the comment in which the bot gave its decision, if it has."""
    for issue in simulation.github.issues.values():
        for comment in issue.comments:
            marker = marker_of(comment)
            if marker and marker.kind == "decision":
                return comment
    return None
