"""The steps of the demo: a form, a run, votes and the dashboard."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.dashboard import build_site
from transjury.demo.folder import demo_folder
from transjury.demo.people import CONTRIBUTOR, MAINTAINER, VOTERS, filled_form, scripted_vote
from transjury.demo.scenario import Scenario, copy_benchmark, sample_benchmark
from transjury.demo.simulation import Simulation
from transjury.git import git, scratch
from transjury.glossary.review import review
from transjury.parsing.markers import Marker
from transjury.records.issues import Issue
from transjury.reports import plural
from transjury.reports.escape import prose

NOTICE = (
    "This is a demo. Its voters are scripted, and any sample translations are model-written, at "
    "made-up prices: nothing here says which system to ship."
)
_VOTING_ROUNDS = 3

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
        _run_models(simulation, scenario, show)
        _collect_votes(simulation, show)
        git(root, "remote", "remove", "origin")
        page = build_site(simulation.store, root / "site", simulation.now(), None, review, NOTICE)
    verdict = standings(Corpus(simulation.store)).verdict
    show("The verdict, from scripted votes", prose(verdict.sentence))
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


def _run_models(simulation: Simulation, scenario: Scenario, show: Show) -> None:
    number = simulation.github.create_issue("Runs", "", (), by=MAINTAINER)
    simulation.github.comment(number, scenario.command, by=MAINTAINER)
    simulation.sync()
    simulation.work()
    simulation.sync()
    # The first reply is the status comment. A later one only says that the run has ended.
    report = simulation.replies(number)[0]
    show("2. A maintainer comments a command, and the bot reports", report)


def _collect_votes(simulation: Simulation, show: Show) -> None:
    github = simulation.github
    board = Marker("board").find(github.open_issues())
    assert board is not None
    voted_on = _vote_on_open_pairs(simulation)
    for _ in range(_VOTING_ROUNDS - 1):
        github.comment(board.number, "/pairs n=20", by=MAINTAINER)
        simulation.sync()
        voted_on += _vote_on_open_pairs(simulation)
    if not voted_on:
        return
    first = voted_on[0]
    show(f"3. The bot opens blind pairs, such as #{first.number}", first.body)
    scripted = {voter.id for voter in VOTERS}
    count = sum(vote.voter.id in scripted for vote in simulation.store.judgments)
    title = f"4. Scripted voters cast {plural(count, 'vote')}, and #{first.number} is revealed"
    show(title, simulation.replies(first.number)[-1])


def _vote_on_open_pairs(simulation: Simulation) -> list[Issue]:
    """Let every voter vote on every open pair. Return their issues as the voters saw them."""
    corpus = Corpus(simulation.store)
    issues = []
    # In the order of the entries, so that every demo draws the same votes.
    for pair in sorted(corpus.open_pairs, key=lambda pair: pair.entry):
        assert pair.issue is not None
        issues.append(simulation.github.issues[pair.issue])
        for voter in VOTERS:
            emoji = scripted_vote(pair, corpus.entries[pair.entry], simulation.rng)
            simulation.github.react(pair.issue, emoji, by=voter)
    simulation.wait(minutes=corpus.config.voting.grace_minutes + 1)
    simulation.sync()
    return issues
