"""Voting without an issue tracker."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from tests.builders import NOW, add_system, entry
from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.parsing.votes import Choice
from transjury.records.base import Person
from transjury.records.config import Voting
from transjury.records.issues import Account
from transjury.voting.judgments import make_judgment, store_once
from transjury.voting.pairs import make_pair
from transjury.voting.who_may_vote import Voters

TERM = entry("term-1", "inflation", "通货膨胀")
PAIR = make_pair(TERM, "通货膨胀", "膨胀", NOW)


def judgment(login, winner="a"):
    voter = Person(login=login)
    return make_judgment(PAIR, TERM, Choice(winner), voter=voter, at=NOW, via="import")


def test_a_vote_with_no_issue_reaches_the_ratings(store):
    store.add_seeded("test", [TERM])
    add_system(store, "good:plain", [(TERM, PAIR.a)])
    add_system(store, "poor:plain", [(TERM, PAIR.b)])
    store_once(store, [judgment("ana")])
    [stored] = store.judgments
    assert (stored.issue, stored.a.is_reference, stored.b.is_reference) == (None, True, False)
    best, worst = standings(Corpus(store)).by_system
    assert (best.system, best.votes) == ("good:plain", 1)
    assert best.rating > worst.rating


def test_a_person_has_one_vote_on_a_pair_however_often_it_arrives(store):
    first = [judgment("ana"), judgment("ANA", "b")]
    assert store_once(store, first) == first[:1]
    assert store_once(store, first) == []
    for login in ("bo", "cy"):
        later = [judgment("ana", "b"), judgment(login, "tie")]
        assert store_once(store, later) == later[1:]
        assert store_once(store, later) == []
    votes = sorted((vote.voter.login, vote.winner) for vote in store.judgments)
    assert votes == [("ana", "a"), ("bo", "tie"), ("cy", "tie")]


def test_a_pair_keeps_its_id_when_its_texts_change_sides():
    assert make_pair(TERM, PAIR.b, PAIR.a, NOW).id == PAIR.id


@pytest.mark.parametrize(
    ("rules", "login", "days_old", "allowed"),
    [
        ({}, "ana", 30, True),
        ({}, "ana", 29, False),
        ({}, "member", 1, True),
        ({"excluded": ["@Ana"]}, "ana", 400, False),
        ({"voters": "collaborators"}, "ana", 400, False),
        ({"voters": ["ana"]}, "ana", 1, True),
        ({"voters": ["ana"]}, "member", 400, False),
    ],
)
def test_who_may_vote(rules, login, days_old, allowed):
    account = Account(id=7, login=login, created=NOW - timedelta(days=days_old))
    lookup = SimpleNamespace(
        account=lambda login: account, is_collaborator=lambda login: login == "member"
    )
    assert Voters(Voting(**rules), lookup, lambda: NOW).may_vote(account) == allowed
