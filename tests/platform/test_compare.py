"""`/compare` from the question to its answer, through PyGithub and both model SDKs."""

import json
import re
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

import pytest

from tests.builders import entry, judgment
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.state import ACTIONS
from tests.rigs.model_server import ModelServer
from tests.runs.harness import PLAIN_PROMPT, configure, write_prompt
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.analysis.question import current_question
from transjury.analysis.standings import standings
from transjury.cli import environment
from transjury.cli import sync as sync_command
from transjury.git import scratch
from transjury.parsing.ballots import Answer, Ballot, write_ballot
from transjury.records.requests import Cancellation
from transjury.store import Store

CONFIG = """production: old
voting: {open_pairs: 0}
models:
  old: {provider: anthropic, id: old-1, price: {input: 400, output: 400}}
  new: {provider: openai, id: new-1, price: {input: 100, output: 100}}
  third: {provider: openai, id: third-1, price: {input: 1, output: 1}}
judge: {model: third}"""
ENTRIES = [entry(f"sentence-{n}", f"Price {n} rose.", f"价格{n}上涨了。") for n in range(30)]
ENDINGS = {"old-1": "上涨了。", "new-1": "涨了。", "third-1": "高了。"}
ASK = "/compare new judge=false"


def respond(asked):
    found = re.search(r"\nPrice (\d+) rose.$", asked.text)
    return f"价格{found[1]}{ENDINGS[asked.model]}" if found else json.dumps({"errors": []})


class Project:
    """A hosted benchmark. Each command is a new workflow run, on a fresh checkout."""

    def __init__(self, cli, folder, github, models):
        self.cli, self.folder, self.github, self.models = cli, folder, github, models
        self.owner = github.user("owner", "write")
        self.desk = github.open_issue(self.owner)
        self._runs = count(1)

    def run(self, command, exit_code=0):
        root = self.stored().root
        environ = self.github.environ | {"GITHUB_RUN_ID": root.name}
        if command == "work":
            environ |= self.models.environ
        result = self.cli("--root", root, command, env=environ)
        assert result.exit_code == exit_code, result.output

    def sync(self):
        """Run a pass, and check that a second one has nothing to write."""
        self.run("sync")
        writes, head = len(self.github.writes), self.github.git("rev-parse", "main")
        self.run("sync")
        assert (len(self.github.writes), self.github.git("rev-parse", "main")) == (writes, head)

    def stored(self):
        return Store(self.github.clone(self.folder / str(next(self._runs))))

    def ask(self, words=ASK, on=None):
        self.github.comment(self.owner, on or self.desk, words)
        self.run("sync")
        self.run("work")
        self.sync()

    def replies(self, issue=None):
        comments = (issue or self.desk).comments
        return [one.body.partition("\n")[2] for one in comments if one.user == ACTIONS]

    def answers(self):
        return [one for one in self.github.comments() if "transjury decision" in one.body]

    def add_votes(self, winner, voters):
        """Commit a vote on every entry by each voter."""
        store = self.stored()
        files = {}
        for voter in voters:
            votes = []
            for number, one in enumerate(ENTRIES):
                old, new = (f"价格{number}{ENDINGS[model]}" for model in ("old-1", "new-1"))
                sides = (new, old) if number % 2 else (old, new)
                side = "a" if sides[0].endswith(f"{number}{ENDINGS[winner]}") else "b"
                votes.append(judgment(one, *sides, side, voter))
            path = store.judgments.path(f"voter-{voter}").relative_to(store.root)
            files[str(path)] = store.judgments.serialise(votes)
        self.github.push(files)


@pytest.fixture
def project(cli, store, tmp_path, monkeypatch):
    configure(store, CONFIG)
    write_prompt(store, "default", PLAIN_PROMPT)
    store.add_seeded("test", ENTRIES)
    remote = tmp_path / "remote.git"
    scratch.start(store.root, remote)
    with LoopbackGitHub(remote) as github, ModelServer(respond) as models:
        monkeypatch.setattr(environment, "now", lambda: datetime.now(UTC) + github.ahead)
        monkeypatch.setattr(sync_command, "time", SimpleNamespace(sleep=github.wait))
        yield Project(cli, tmp_path, github, models)


def without(text, sentence):
    """Take out a verdict, whose words and figures have tests of their own."""
    [line] = [line for line in text.split("\n") if line.startswith(f"**{sentence}")]
    return text.replace(line, "**VERDICT**")


def send_ballot(project, login, ending):
    deck = current_deck(Corpus(project.stored()))
    answers = []
    for pair in deck.pairs:
        wanted = f"价格{pair.source.split()[1]}{ending}"
        if wanted in (pair.a, pair.b):
            answers.append(Answer(pair.number, "a" if pair.a == wanted else "b", seconds=9))
    line = write_ballot(Ballot(deck.id, login.ljust(8, "0"), tuple(answers)))
    project.github.open_issue(project.github.user(login), "Ballot", line)


def test_from_the_question_to_its_answer(project, said):
    project.ask()
    status, notice = project.replies()
    said("compare_open", without(status, "Not enough evidence"))
    said("compare_ready", re.sub(r"issuecomment-\d+", "issuecomment-ID", notice))
    assert len(project.models.billed) == 2 * len(ENTRIES)
    assert not project.answers()

    for login in ("ana", "bo", "cy"):
        send_ballot(project, login, ENDINGS["new-1"])
    project.sync()
    status, _, answer = project.replies()
    assert "Decided" in status
    assert "Switch to" in status
    said("compare_answer", without(answer, "Switch to"))
    [decision] = project.stored().decisions
    assert (decision.ship, decision.ending, decision.voters) == ("new-1:default", "better", 3)
    assert decision.cost < decision.rival_cost


def test_nobody_is_sent_to_vote_on_two_systems_that_wrote_the_same(project):
    project.models.respond = lambda asked: respond(asked).replace("上涨", "涨")
    project.ask()
    status, notice = project.replies()
    assert "Nothing to vote on" in status
    assert "raise `n=`" in status
    assert "is done" in notice
    assert "vote.html" not in status + project.github.labelled("status")[0].body

    project.models.respond = respond
    project.ask("/compare third judge=false")
    assert "has replaced this one" in project.replies()[0]
    assert "vote.html" in project.github.labelled("status")[0].body


def test_later_votes_neither_flip_nor_repeat_the_answer(project):
    project.ask()
    project.add_votes("new-1", voters=[1, 2])
    project.sync()
    project.add_votes("old-1", voters=range(3, 23))
    project.sync()
    assert len(project.answers()) == 1
    verdict = standings(Corpus(project.stored())).verdict
    assert verdict.ship == "new-1:default"
    assert "The evidence now favours old-1:default" in verdict.sentence

    project.ask()
    assert ["Keep" in answer.body for answer in project.answers()] == [False, True]
    assert len(project.models.billed) == 2 * len(ENTRIES)


@pytest.mark.parametrize("fault", ["refused push", "lost comment", "lost answer"])
def test_an_interrupted_pass_still_tells_the_asker_once(project, fault):
    project.ask()
    project.add_votes("new-1", voters=[1, 2])
    if fault == "refused push":
        project.github.refuse_pushes("refs/heads/main")
    else:
        project.github.fail("POST .*/comments", after=fault == "lost answer")
    project.run("sync", exit_code=1)
    assert len(project.answers()) == (fault == "lost answer")
    project.github.refuse_pushes(None)
    project.sync()
    project.github.git("update-ref", "-d", "refs/transjury/sync")  # the memo is lost too
    project.sync()
    assert len(project.answers()) == len(list(project.stored().decisions)) == 1


def test_the_answer_goes_to_the_board_if_the_issue_is_locked(project):
    project.ask()
    project.github.edit(project.desk, locked=True)
    project.add_votes("new-1", voters=[1, 2])
    project.sync()
    [answer] = project.answers()
    assert project.github.issues[answer.issue].title.startswith("Start here")
    assert "@owner" in answer.body


def test_a_question_that_nobody_asked_is_answered_on_the_board(project):
    project.ask("/benchmark model=old,new")
    project.add_votes("new-1", voters=[1, 2])
    project.sync()
    [answer] = project.answers()
    assert project.github.issues[answer.issue].title.startswith("Start here")
    assert "The votes have settled which system to ship." in answer.body


def test_cancel_stops_the_comparison_of_its_own_issue(project, said):
    project.ask()
    elsewhere = project.github.open_issue(project.owner)
    project.github.comment(project.owner, elsewhere, "/cancel")
    project.github.comment(project.github.user("mei"), project.desk, "/cancel")
    project.run("sync")
    assert "no open comparison" in project.replies(elsewhere)[0]
    assert current_question(Corpus(project.stored())).id

    project.github.comment(project.owner, project.desk, "/cancel")
    project.github.fail("POST .*/comments")
    project.run("sync", exit_code=1)
    project.sync()
    status, *_, reply = project.replies()
    assert status.startswith("**🛑 Cancelled:**")
    said("compare_cancelled", reply)
    assert not current_question(Corpus(project.stored())).id


def test_a_newer_comparison_replaces_the_open_one_and_both_say_so(project):
    project.ask()
    second = project.github.open_issue(project.owner)
    project.ask("/compare third judge=false", on=second)
    assert "has replaced this one" in project.replies()[0]
    assert "It replaces the open comparison" in project.replies(second)[0]
    assert len(project.models.billed) == 3 * len(ENTRIES)
    texts = {pair.a + pair.b for pair in current_deck(Corpus(project.stored())).pairs}
    assert all("高了" in pair for pair in texts if "上涨" in pair and pair.count("上涨") == 1)


def test_a_comparison_that_is_cancelled_while_judged_leaves_the_open_one(project):
    project.ask()
    question = current_question(Corpus(project.stored()))
    command = project.github.comment(project.owner, project.desk, "/compare third")
    project.run("sync")
    store = project.stored()
    name = str(command.id)
    stop = Cancellation(request=name, reason="cancel_command", at=project.github.now())
    path = str(store.cancellations.path(name).relative_to(store.root))
    pushes = [{path: store.cancellations.serialise([stop])}]

    def cancel_at_the_judge(asked):
        answer = respond(asked)
        with project.github.lock:
            if "errors" in answer and pushes:
                project.github.push(pushes[0])  # if the worker pushes first, the next call tries
                pushes.clear()
        return answer

    project.models.respond = cancel_at_the_judge
    project.run("work")
    report = project.stored().latest_report(name)
    assert report.state == "cancelled", report.markdown
    assert current_question(Corpus(project.stored())) == question


def test_a_worker_that_cannot_push_its_report_pays_for_nothing_twice(project):
    project.github.comment(project.owner, project.desk, ASK)
    project.run("sync")
    hook = project.github.remote / "hooks" / "update"
    hook.write_text("#!/bin/sh\n! git log -1 --format=%s $3 | grep -q ': done'\n")
    hook.chmod(0o755)
    project.run("work", exit_code=2)
    hook.unlink()
    project.run("work")
    project.sync()
    assert "Open for votes" in project.replies()[0]
    assert "replaces" not in project.replies()[0]
    assert len(project.models.billed) == 2 * len(ENTRIES)
    assert len(list(project.stored().comparisons)) == 1


def test_who_may_ask_and_where(project):
    github = project.github
    project.ask()
    github.comment(project.owner, project.desk, "/pairs 1")
    project.run("sync")
    [pair] = github.labelled("vote")
    pull = github.open_pull(project.owner, {"prompts/default.txt": PLAIN_PROMPT + "Be brief."})
    outsiders = github.open_issue(None)
    github.comment(github.user("mei"), outsiders, ASK)
    github.comment(project.owner, pair, ASK)
    github.comment(project.owner, pull, ASK)
    github.comment(project.owner, project.desk, "/compare nwe")
    github.comment(project.owner, outsiders, "/stats")
    github.comment(project.owner, pair, "/stats")
    project.sync()
    refusal, stats = project.replies(outsiders)
    assert "write access" in refusal
    assert stats.startswith("Which should we ship: <code>old-1")
    assert "not a blind pair" in project.replies(pair)[0]
    assert not any("old-1" in reply or "new-1" in reply for reply in project.replies(pair))
    assert "Merge it first" in project.replies(pull)[-1]
    assert "Did you mean" in project.replies()[-1]
    assert len(list(project.stored().requests)) == 1
