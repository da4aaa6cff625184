"""The whole loop with no key and no network: real handlers, a local tracker, a scratch remote."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.dashboard import build_site
from transjury.demo import folder
from transjury.demo.cast import CONTRIBUTOR, MAINTAINER, VOLUNTEERS, filled_form, scripted_vote
from transjury.demo.stage import Stage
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
_ROUNDS = 3
_SCRIPTED = {voter.id for voter in VOLUNTEERS}

Show = Callable[[str, str], None]


def run_demo(root: Path, copy_of: Path | None, now: datetime, show: Show) -> Path:
    """Leave a benchmark in `root` and return its dashboard. `show` takes a title and Markdown."""
    with folder.fresh(root, copy_of), TemporaryDirectory() as scratch_folder:
        script = folder.copy_benchmark(copy_of, root) if copy_of else folder.sample_benchmark(root)
        stage = Stage(scratch.start(root, Path(scratch_folder) / "remote.git"), script, now)
        _add_entry(stage, show)
        _run_models(stage, show)
        _vote(stage, show)
        git(root, "remote", "remove", "origin")
        page = build_site(stage.store, root / "site", stage.now(), None, review, NOTICE)
    show("The verdict, from scripted votes", prose(standings(Corpus(stage.store)).verdict.sentence))
    return page


def _add_entry(stage: Stage, show: Show) -> None:
    body = filled_form(stage.script.new_term)
    number = stage.github.create_issue("New term", body, (), by=CONTRIBUTOR)
    stage.sync()
    show(f"1. Someone fills in the term form (#{number}), and the bot replies", stage.reply(number))
    for pull in stage.github.pulls:
        show(f"Its pull request (#{pull}), which a maintainer merges", stage.issue(pull).body)
        stage.merge(pull)


def _run_models(stage: Stage, show: Show) -> None:
    number = stage.github.create_issue("Runs", "", (), by=MAINTAINER)
    stage.github.comment(number, stage.script.command, by=MAINTAINER)
    stage.sync()
    stage.work()
    stage.sync()
    show("2. A maintainer comments a command, and the bot reports", stage.reply(number))


def _vote(stage: Stage, show: Show) -> None:
    board = Marker("board").find(stage.github.open_issues())
    assert board is not None
    first: Issue | None = None
    for round_number in range(_ROUNDS):
        corpus = Corpus(stage.store)
        # By entry, so that every demo draws the same votes.
        for pair in sorted(corpus.open_pairs, key=lambda pair: pair.entry):
            assert pair.issue is not None
            first = first or stage.issue(pair.issue)
            for voter in VOLUNTEERS:
                emoji = scripted_vote(pair, corpus.entries[pair.entry], stage.rng)
                stage.github.react(pair.issue, emoji, by=voter)
        stage.wait(minutes=corpus.config.voting.grace_minutes + 1)
        stage.sync()
        if round_number < _ROUNDS - 1:
            stage.github.comment(board.number, "/pairs n=20", by=MAINTAINER)
            stage.sync()
    if first:
        show(f"3. The bot opens blind pairs, such as #{first.number}", first.body)
        votes = plural(sum(vote.voter.id in _SCRIPTED for vote in stage.store.judgments), "vote")
        show(
            f"4. Scripted voters cast {votes}, and #{first.number} is revealed",
            stage.reply(first.number),
        )
