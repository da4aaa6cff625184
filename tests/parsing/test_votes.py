from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import NOW
from transjury.parsing.votes import VOTE_REACTIONS, Choice, count_votes, looks_like_vote, parse_vote
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Issue, Reaction

ANA, BOT = Account(id=1, login="ana"), Account(id=2, login="helper", is_bot=True)


def reaction(emoji, author=ANA, minute=0):
    return Reaction(emoji=emoji, author=author, created=NOW + timedelta(minutes=minute))


def comment(body, author=ANA, minute=0, **fields):
    at = NOW + timedelta(minutes=minute)
    return Comment(id=minute, issue=1, body=body, author=author, created=at, updated=at, **fields)


def winners(*posts):
    reactions = [post for post in posts if isinstance(post, Reaction)]
    comments = [post for post in posts if isinstance(post, Comment)]
    issue = Issue(
        number=1,
        title="",
        body="",
        author=None,
        created=NOW,
        reactions=reactions,
        comments=comments,
    )
    return [vote.choice.winner for vote in count_votes(issue)]


@pytest.mark.parametrize(
    "body",
    [
        *(
            "/vote a",
            "/vote A",
            "／vote ａ",
            "/VOTE: A.",
            "/vote **A**",
            "/vote a。",
            "/vote A更好",
        ),
        "/vote a\r\n\r\nSent from my phone\r\n\r\n> /vote b",
        "/vote a\n\n发自我的iPhone\n/vote b",
        "/vote b\n/vote a",
        "、vote a",
        "/vote 🚀",
        "/vote [A]",
        "/vote a，B漏译了",
        '<img width="200" src="shot.png" />\n/vote a',
    ],
)
def test_a_vote_as_people_type_it(body):
    assert winners(comment(body)) == ["a"]


@pytest.mark.parametrize(
    "words",
    [
        "b accuracy=4,2 fluency=5,3.5 B更好，不是吗",
        "B，Fluency：5，3.5 accuracy = 4, 2 B更好，不是吗",
        "b B更好，不是吗 accuracy=4,2 fluency=5,3.5",
        "b B更好，不是吗accuracy 4,2 fluency 5,3.5",
        "b\naccuracy=4,2\n\nFluency: 5,3.5 B更好，不是吗\nAna",
    ],
)
def test_scores_and_the_note_in_any_order(words):
    assert parse_vote(words) == Choice("b", (4, 2), (5, 3.5), "B更好，不是吗")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("", "Name one choice"),
        ("a or b", "Name one choice"),
        ("a|b|tie|neither", "Name one choice"),
        ("A<B", "Name one choice"),
        ("a = b", "Name one choice"),
        ("A和B都不好", "Name one choice"),
        ("A、B都不好", "Name one choice"),
        ("a accuracy=A4,B2", "two scores"),
        ("niether", "Did you mean 'neither'"),
        ("a accuracy=4", "two scores"),
        ("a accuracy=4/5", "two scores"),
        ("a fluency=9,2", "from 0 to 5"),
        ("a accurcy=4,2", "Did you mean 'accuracy'"),
    ],
)
def test_an_unclear_vote_is_refused(words, reason):
    with pytest.raises(UserError, match=reason):
        parse_vote(words)


def test_a_comment_that_only_looks_like_a_vote():
    assert all(
        map(looks_like_vote, ["A", "ｂ。", "🚀", "vote b", "/voteA", "`/vote a`", "@bot /vote a"])
    )
    assert not any(map(looks_like_vote, ["", "A hard one", "> /vote a", "Votes are slow"]))


@pytest.mark.parametrize(
    ("posts", "expected"),
    [
        ([reaction("rocket"), reaction("heart")], ["a"]),
        ([reaction("rocket"), reaction("hooray")], []),
        ([comment("/vote tie"), reaction("rocket", minute=5)], ["tie"]),
        ([comment("/vote a", minute=2), comment("/vote b", minute=1)], ["a"]),
        ([comment("/vote a"), comment("/vote x", minute=1)], ["a"]),
        ([reaction("eyes"), comment("/vote a", edited_by_other=True)], ["tie"]),
        ([comment("/vote a", hidden=True), comment("/vote a", ours=True)], []),
        ([reaction("rocket", None), comment("/vote a", BOT), reaction("hooray")], ["b"]),
    ],
)
def test_one_vote_a_person(posts, expected):
    assert winners(*posts) == expected


@given(
    st.lists(st.tuples(st.integers(1, 5), st.sampled_from(list(VOTE_REACTIONS))), unique=True),
    st.data(),
)
def test_the_order_of_reactions_does_not_matter(clicks, data):
    posts = [reaction(emoji, Account(id=user, login="x")) for user, emoji in clicks]
    users = [user for user, _ in clicks]
    assert winners(*posts) == winners(*data.draw(st.permutations(posts)))
    assert len(winners(*posts)) == sum(users.count(user) == 1 for user in users)


@given(
    st.lists(st.sampled_from(["a", "tie", " ", "accuracy", "=", "4", ",", ".", "-", "甲", "\t"]))
)
def test_any_words_give_a_vote_or_a_reason(pieces):
    with suppress(UserError):
        choice = parse_vote("".join(pieces))
        assert all(mark is None or 0 <= mark <= 5 for mark in choice.accuracy)
