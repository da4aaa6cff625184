import pytest

from tests.handlers.harness import ANA, BO, NEWCOMER, OWNER, Bench, account, raises
from transjury.analysis.corpus import Corpus
from transjury.github import TrackerError


def test_a_vote_is_logged_and_revealed_after_the_grace(bench, said):
    number = bench.pair()
    [pair] = bench.store.pairs
    bench.github.react(number, "hooray", by=ANA)
    bench.wait(minutes=59)
    assert "comment" not in bench.sync()
    assert bench.votes() == []
    bench.count()
    [vote] = bench.store.judgments
    assert (vote.winner, vote.a.text, vote.b.text, vote.voter.id) == ("b", pair.a, pair.b, ANA.id)
    said("reveal", *bench.replies(number))
    assert not bench.github.issues[number].open
    assert f"#{bench.pair()}" in bench.replies(number)[0]


def test_a_comment_carries_scores_and_a_note(bench):
    assert bench.ask("/vote A accuracy=4,2 fluency=5,3 更自然", on=bench.pair()) == ""
    bench.count()
    [vote] = bench.store.judgments
    assert (vote.a.accuracy, vote.b.accuracy, vote.b.fluency, vote.note) == (4, 2, 3, "更自然")


def test_a_vote_that_will_not_count_is_answered(bench):
    assert "Choose from" in bench.ask("/vote c", on=bench.pair())
    assert "30 days" in bench.ask("/vote a", by=NEWCOMER, on=bench.pair())
    assert "no open pair" in bench.ask("/vote a")
    bench.count()
    assert bench.votes() == []


def test_a_deleted_vote_is_gone(bench):
    number = bench.pair()
    bench.ask("/vote a", on=number)
    bench.github.change(number, comments=())
    bench.count()
    assert bench.votes() == []


def test_tally_counts_at_once(bench, said):
    number = bench.pair()
    said("tally_nothing", bench.ask("/tally", on=number))
    bench.github.react(number, "eyes", by=ANA)
    said("tallied", bench.ask("/tally"))
    assert bench.votes() == [("ana", "tie")]


@pytest.mark.parametrize(
    ("voting", "counted"),
    [
        ({}, ["ana", "bo", "junior", "owner"]),
        ({"voters": "collaborators"}, ["junior", "owner"]),
        ({"voters": ["ANA", NEWCOMER.id]}, ["ana", "newcomer"]),
        ({"excluded": ["@bo"], "min_account_days": 0}, ["ana", "junior", "newcomer", "owner"]),
    ],
)
def test_who_may_vote(tmp_path, voting, counted):
    bench = Bench(tmp_path, **voting)
    bench.github.writers.add("junior")
    number = bench.pair()
    others = [account(7, "junior", days_old=1), account(8, is_bot=True), None]
    for voter in (OWNER, ANA, BO, NEWCOMER, *others):
        bench.github.react(number, "rocket", by=voter)
    bench.count()
    assert [login for login, _ in bench.votes()] == counted


def test_a_voter_can_be_excluded_after_the_fact(bench):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    bench.configure(voting={"excluded": [ANA.id]})
    assert Corpus(bench.store).judgments == []
    assert bench.votes() == [("ana", "a")]


def test_a_vote_waits_while_github_cannot_say_who_may_vote(bench):
    number = bench.pair()
    bench.github.writers.add(NEWCOMER.login)
    for voter in (ANA, NEWCOMER):
        bench.github.react(number, "rocket", by=voter)
    bench.tracker.before["is_collaborator"] = raises(TrackerError("502"))
    bench.github.close_issue(number)
    assert bench.attempt().failures
    bench.tracker.before.clear()
    bench.sync()
    assert len(bench.votes()) == 2


def test_a_second_voter_is_awaited_without_holding_up_new_pairs(tmp_path):
    bench = Bench(tmp_path, second_voter_share=1)
    first = bench.pair()
    bench.github.react(first, "rocket", by=ANA)
    bench.count()
    [_, second] = [issue.number for issue in bench.issues("pair")]
    bench.github.react(first, "hooray", by=BO)
    bench.github.react(second, "eyes", by=ANA)
    bench.count()
    assert bench.votes() == [("ana", "a"), ("bo", "b")]
    bench.wait(hours=48)
    bench.sync()
    assert ("ana", "tie") in bench.votes()


def test_a_vote_cast_between_the_count_and_the_reveal_is_kept(bench):
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)

    def vote_after_seeing(*args):
        bench.wait(seconds=1)
        bench.github.react(number, "hooray", by=OWNER)

    bench.tracker.before["comment"] = lambda *args: bench.github.react(number, "eyes", by=BO)
    bench.tracker.after["comment"] = vote_after_seeing
    bench.count()
    assert bench.votes() == [("ana", "a"), ("bo", "tie")]


@pytest.mark.parametrize("by_hand", [{"open": False}, {"locked": True}])
@pytest.mark.parametrize("voted", [True, False])
def test_an_issue_closed_or_locked_by_hand_keeps_its_votes(bench, by_hand, voted):
    number = bench.pair()
    if voted:
        bench.github.react(number, "confused", by=ANA)
    bench.github.change(number, **by_hand)
    bench.sync()
    assert bench.votes() == [("ana", "neither")] * voted
    assert len(bench.replies(number)) == (voted and "open" in by_hand)
    assert [pair.issue for pair in bench.store.pairs] == [bench.pair()] != [number]


def test_a_deleted_issue_is_replaced(bench):
    number = bench.pair()
    del bench.github.issues[number]
    bench.sync()
    assert [pair.issue for pair in bench.store.pairs] == [bench.pair()] != [number]


@pytest.mark.parametrize("voted", [True, False])
@pytest.mark.parametrize("removed", [True, False])
def test_a_pair_ends_when_its_entry_changes(bench, voted, removed, said):
    number = bench.pair()
    [pair], [path] = bench.store.pairs, bench.store.entry_files()
    entries = bench.store.entries()
    old = entries.pop(pair.entry)
    changed = [] if removed else [old.model_copy(update={"source": "another term"})]
    if voted:
        bench.github.react(number, "rocket", by=ANA)
    bench.push(lambda: bench.store.write_entry_file(path, [*entries.values(), *changed]))
    bench.sync()
    assert [vote.source_digest for vote in bench.store.judgments] == [old.source_digest] * voted
    assert not bench.github.issues[number].open
    said("reveal_outdated" if voted else "withdrawn", *bench.replies(number))


def test_a_suggestion_is_stored_on_an_open_or_a_closed_pair(bench, said):
    number = bench.pair()
    [pair] = bench.store.pairs
    said("suggested", bench.ask("/vote neither\n/suggest 物价\n指数", on=number))
    bench.count()
    bench.ask("/suggest 指数", by=BO, on=number)
    stored = sorted(
        (t.author.login, t.text, t.entry, t.saw_others) for t in bench.store.translations
    )
    assert stored == [("ana", "物价\n指数", pair.entry, True), ("bo", "指数", pair.entry, True)]
    assert "judging issue" in bench.ask("/suggest 指数")


def test_a_comment_that_was_meant_as_a_vote_is_told_how_to_be_one(bench, said):
    number = bench.pair()
    said("vote_format", bench.ask("B", on=number))
    assert bench.ask("A hard one.", on=number) == bench.ask("B") == ""
    bench.github.react(number, "hooray", by=ANA)
    assert bench.ask("B", on=number) == ""


def test_a_suggestion_on_the_line_of_a_vote_is_not_lost_silently(bench, said):
    said("suggest_alone", bench.ask("/vote a /suggest 指数", on=bench.pair()))
    bench.count()
    assert bench.votes() == [("ana", "a")]


def test_a_suggestion_edited_into_a_vote_is_stored(bench):
    comment = bench.github.comment(bench.pair(), "/vote a", by=ANA)
    bench.sync()
    bench.github.edit_comment(comment, "/vote a\n/suggest 指数")
    bench.sync()
    assert [translation.text for translation in bench.store.translations] == ["指数"]
