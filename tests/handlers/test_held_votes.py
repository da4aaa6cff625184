from tests.handlers.harness import ANA, BO, NEWCOMER, account, raises
from transjury.analysis.corpus import Corpus
from transjury.github import TrackerError


def counted(bench):
    return sorted((vote.voter.login, vote.winner) for vote in Corpus(bench.store).judgments)


def test_clicks_from_young_accounts_are_held_announced_and_counted_later(bench, said):
    number = bench.pair()
    bench.github.react(number, "rocket", by=NEWCOMER)
    assert bench.sync() == ["comment"]
    bench.github.react(number, "eyes", by=account(5, "new", days_old=9))
    assert bench.sync() == ["edit_comment"]
    said("held", *bench.replies(number))
    bench.count()
    assert (len(list(bench.store.held_votes)), counted(bench)) == (2, [])
    del bench.github.issues[number]
    bench.configure(voting={"min_account_days": 7})
    assert counted(bench) == [("new", "tie")]


def test_a_held_vote_is_stored_when_its_pair_ends(bench):
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)
    bench.wait(minutes=61)
    bench.github.react(number, "hooray", by=NEWCOMER)
    bench.sync()
    assert "@newcomer" in bench.replies(number)[0]
    bench.configure(voting={"admitted": [NEWCOMER.id]})
    assert counted(bench) == [("ana", "a"), ("newcomer", "b")]


def test_a_held_vote_on_a_pair_that_is_still_open_counts_once(bench, said):
    number = bench.pair()
    said("held_comment", bench.ask("/vote b", by=NEWCOMER, on=number))
    bench.count()
    bench.configure(voting={"min_account_days": 0})
    bench.sync()
    assert not bench.github.issues[number].open
    assert counted(bench) == [("newcomer", "b")]


def test_two_clicks_are_pointed_out_once_even_after_a_failure(bench, said):
    number = bench.pair()
    for emoji in ("rocket", "hooray"):
        bench.github.react(number, emoji, by=ANA)
    bench.tracker.after["comment"] = raises(TrackerError("502"), times=1)
    assert bench.attempt().failures
    assert bench.sync() == []
    said("clicked_twice", *bench.replies(number))


def test_two_clicks_on_a_pair_that_is_being_counted_are_pointed_out_too(bench, said):
    number = bench.pair()
    for voter, emoji in ((ANA, "rocket"), (ANA, "hooray"), (BO, "eyes")):
        bench.github.react(number, emoji, by=voter)
    bench.count()
    said("clicked_twice_late", bench.replies(number)[0])


def test_a_vote_for_another_issue_is_not_read_as_one_for_this(bench, said):
    number = bench.pair()
    said("vote_elsewhere", bench.ask(f"/vote a #{number}\n/vote b #{number + 50}", on=number))
    said("second_vote", bench.ask("/vote a\n/vote tie", by=BO, on=number))
    one_line = f"/vote b #{number} /vote a #99"
    assert "Only the first" in bench.ask(one_line, by=account(6, "cy"), on=number)
    assert bench.ask("/vote b the same fault as in #99", by=account(7, "di"), on=number) == ""
    bench.count()
    assert bench.votes() == [("ana", "a"), ("bo", "tie"), ("cy", "b"), ("di", "b")]
