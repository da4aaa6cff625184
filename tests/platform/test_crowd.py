"""The bot in a repository that has many open issues which are none of its business."""

import random

import pytest

from benchmarks.classroom import ballot_line, run_pass
from tests.rigs.github import LoopbackGitHub, graph
from tests.rigs.github.seed import term_form
from tests.voting.decks import add_texts
from transjury.git import scratch
from transjury.parsing.ballots import ISSUE_TITLE


@pytest.fixture
def github(store, tmp_path):
    # A pair that is drawn to wait for a second voter would keep its first vote uncounted.
    voting = "{open_pairs: 3, second_voter_share: 0}"
    store.config_path.write_text(f"domains: [economics]\nvoting: {voting}\n")
    add_texts(store, 30)
    scratch.start(store.root, tmp_path / "remote.git")
    with LoopbackGitHub(tmp_path / "remote.git") as github:
        reporter = github.user("reporter")
        for number in range(201):
            github.open_issue(reporter, f"Crash {number}", "It stops at the start.")
        github.wait(hours=1)
        run_pass(store, github)
        github.wait(hours=1)
        yield github


def points_of_a_pass(store, github):
    github.calls.clear()
    run_pass(store, github)
    return sum(graph.points(call) for call in github.calls if call.path == "/graphql")


def test_an_idle_pass_reads_the_crowd_once_a_day(store, github):
    refs = github.git("for-each-ref")
    assert points_of_a_pass(store, github) <= 5
    assert not github.writes and github.git("for-each-ref") == refs
    github.wait(days=1)
    assert points_of_a_pass(store, github) == 10
    assert points_of_a_pass(store, github) <= 5


def test_no_form_ballot_or_vote_is_missed_in_the_crowd(store, github):
    mei = github.user("mei")
    line = ballot_line(store.latest_deck(), "00000001", 3, random.Random(1))
    ballot = github.open_issue(mei, "My answers", line)
    from_a_phone = github.open_issue(github.user("ana"), "New term: inflation")
    emptied_ballot = github.open_issue(github.user("bo"), ISSUE_TITLE)
    edited = github.issues[7]
    github.edit(edited, body=term_form("liquidity trap", "流动性陷阱"))
    github.comment(github.user("cy"), github.issues[8], "/help")
    voted, deleted, *_ = github.labelled("vote")
    github.react(github.user("dee"), voted, "rocket")
    github.delete(deleted)
    github.wait(hours=2)
    run_pass(store, github)

    assert not ballot.open and not emptied_ballot.open
    assert len(from_a_phone.comments) == 1
    assert len(github.issues[8].comments) == 2
    assert len(edited.comments) == len(github.pulls()) == 1
    assert {"mei", "dee"} == {vote.voter.login for vote in store.judgments}
    assert deleted.number not in {pair.issue for pair in store.pairs}
