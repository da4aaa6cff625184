import re

import pytest

from tests.builders import add_system
from tests.handlers.harness import ANA, BO, NEWCOMER, SYSTEMS, Bench, account, raises
from tests.voting.decks import add_texts, ballot, check_numbers, prose, real_numbers
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.github import TrackerError
from transjury.parsing.ballots import write_ballot
from transjury.records.requests import Request, StoredReport


@pytest.fixture
def bench(tmp_path):
    """A committed deck of 12 pairs and a check, and no judging issue."""
    made = Bench(tmp_path, entries=0, systems=(), open_pairs=0)
    made.push(lambda: add_texts(made.store, 12))
    made.sync()
    made.deck = made.store.latest_deck()
    return made


def line(bench, count=3, start=0, **fields):
    numbers = real_numbers(bench.deck)[start : start + count]
    return write_ballot(ballot(bench.deck, numbers, **fields))


def post(bench, body, by=ANA, title="Ballot"):
    bench.wait(seconds=1)
    return bench.github.create_issue(title, body, [], by=by)


def send(bench, body, by=ANA):
    """Send a ballot as an issue, and return its one reply."""
    number = post(bench, body, by)
    bench.sync()
    assert not bench.github.issues[number].open
    [reply] = bench.replies(number)
    return reply


def without_verdict(reply):
    """The last two paragraphs are the verdict, which has its own tests, and the link."""
    return re.sub(r".*(\n\n\[Back to)", r"VERDICT\1", reply)


def counted(bench):
    return [vote.voter.login for vote in Corpus(bench.store).judgments]


def test_a_ballot_is_counted_answered_and_closed_in_one_pass(bench, said):
    [first, second, *_] = real_numbers(bench.deck)
    shown = current_deck(Corpus(bench.store)).pairs
    answers = (
        *ballot(bench.deck, [first], "b", note="更自然").answers,
        *ballot(bench.deck, [second], "a", swapped=True).answers,
        *ballot(bench.deck, check_numbers(bench.deck)).answers,
    )
    text = write_ballot(ballot(bench.deck, [])._replace(answers=answers))
    number = post(bench, f"Press Create.\n\n```\n{text}\n```")
    assert bench.sync() == ["comment", "close_issue", "edit_issue"]
    said("ballot", without_verdict(*bench.replies(number)))
    one, other = bench.store.judgments
    assert (one.a.text, one.b.text, one.winner) == (shown[first].a, shown[first].b, "b")
    assert (one.note, one.seconds, one.voter, one.via) == ("更自然", 9, ANA.person, "ballot")
    assert (other.a.text, other.winner) == (shown[second].b, "a")


def test_a_ballot_in_a_mailed_comment_counts_and_leaves_the_issue_open(bench):
    [board] = bench.issues("board")
    text = line(bench)
    mail = f"Here.\r\n\r\nOn Mon, 9:00 Li wrote:\r\n> {text[:30]}\r\n> {text[30:]}\r\n"
    assert "Counted: 3 votes" in bench.ask(mail, on=board.number)
    assert counted(bench) == ["ana"] * 3
    assert bench.github.issues[board.number].open
    assert "No open pair" in bench.ask("/tally", on=board.number)


def test_a_ballot_sent_again_with_more_answers_adds_only_those(bench, said):
    send(bench, line(bench, 2))
    said("ballot_repeated", without_verdict(send(bench, line(bench, 3, winner="b"))))
    assert "No new vote" in send(bench, line(bench, 3, browser="my2phone"))
    assert bench.votes() == [("ana", "a"), ("ana", "a"), ("ana", "b")]
    assert len(bench.store.receipts.names()) == 2


def test_a_ballot_sent_by_two_people_counts_for_the_first(bench, said):
    [board] = bench.issues("board")
    bench.github.comment(board.number, line(bench, 2), by=ANA)
    said("ballot_forwarded", without_verdict(send(bench, line(bench, 3), by=BO)))
    assert sorted(counted(bench)) == ["ana", "ana", "bo"]
    assert "Counted: 2 votes" in send(bench, line(bench, 2, browser="bosphone"), by=BO)


def test_damaged_ballots_count_nothing_and_say_what_to_do(bench, said):
    whole = line(bench)
    said("ballot_cut", without_verdict(send(bench, whole[:-12])))
    assert "was changed" in send(bench, whole.replace("a09", "b09", 1))
    assert "holds no ballot" in send(bench, "")
    assert counted(bench) == []
    assert "Counted: 3 votes" in bench.ask(whole, on=max(bench.github.issues))


def test_a_comment_that_is_mended_is_counted_and_answered_again(bench):
    number = post(bench, "Votes", title="Chat")
    comment = bench.github.comment(number, line(bench)[:-3], by=ANA)
    bench.sync()
    for body in (line(bench), line(bench) + "\n\nThanks!"):
        bench.wait(hours=1)
        bench.github.edit_comment(comment, body)
        bench.sync()
    assert ["Counted" in reply for reply in bench.replies(number)] == [False, True]
    assert len(counted(bench)) == 3


def test_only_pairs_that_the_bot_drew_are_votes(bench, said):
    beyond = write_ballot(ballot(bench.deck, [500]))
    foreign = write_ballot(ballot(bench.deck, [0, 1])._replace(deck="0123456789"))
    said("ballot_unknown", without_verdict(send(bench, f"{beyond}\n{foreign}")))
    assert counted(bench) == []


def test_a_ballot_from_an_old_deck_counts_beside_one_from_the_new(bench, said):
    old = line(bench, 2)
    shown = current_deck(Corpus(bench.store)).pairs
    edited = bench.store.entries()[shown[real_numbers(bench.deck)[0]].entry]
    edited = edited.model_copy(update={"source": prose("new")})
    bench.push(lambda: bench.store.update_entries([edited]))
    bench.sync()
    new = bench.store.latest_deck()
    assert new.id != bench.deck.id
    old_keys = {bench.deck.pairs[number].key for number in real_numbers(bench.deck)[:2]}
    numbers = [number for number in real_numbers(new) if new.pairs[number].key not in old_keys]
    reply = send(bench, f"{old}\n{write_ballot(ballot(new, numbers[:1]))}")
    said("ballot_old_deck", without_verdict(reply))
    assert len(bench.votes()) == 3


def test_a_person_has_a_limit_for_each_day(bench, monkeypatch, said):
    for module in ("voting", "handlers"):
        monkeypatch.setattr(f"transjury.{module}.ballots.ANSWERS_A_DAY", 4)
    send(bench, line(bench, 3))
    said("ballot_over_limit", without_verdict(send(bench, line(bench, 3, start=3))))
    assert len(counted(bench)) == 4
    bench.wait(days=1)
    assert "Counted: 2 votes" in send(bench, line(bench, 3, start=3))


@pytest.mark.parametrize(
    "voting", [{"min_account_days": 2}, {"admitted": ["@Newcomer"]}, {"voters": [NEWCOMER.id]}]
)
def test_a_young_accounts_ballot_is_held_until_a_maintainer_allows_it(bench, voting, said):
    said("ballot_held", without_verdict(send(bench, line(bench), by=NEWCOMER)))
    assert "3 answers left out" in send(bench, line(bench), by=NEWCOMER)
    bench.wait(days=60)
    assert counted(bench) == []
    bench.configure(voting=voting)
    assert counted(bench) == ["newcomer"] * 3
    assert "3 answers left out" in send(bench, line(bench), by=NEWCOMER)


def test_held_votes_that_are_sent_again_once_allowed_count_once(bench):
    send(bench, line(bench), by=NEWCOMER)
    bench.github.writers.add(NEWCOMER.login)
    assert "Counted: 3 votes" in send(bench, line(bench), by=NEWCOMER)
    bench.configure(voting={"min_account_days": 0})
    assert counted(bench) == ["newcomer"] * 3


def test_an_excluded_account_and_a_bot_store_nothing(bench, said):
    bench.configure(voting={"excluded": ["bo"]})
    said("ballot_refused", send(bench, line(bench), by=BO))
    post(bench, line(bench), by=account(9, is_bot=True))
    assert bench.sync() == []
    assert bench.store.receipts.names() == []


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("write", ["comment", "close_issue"])
def test_an_interrupted_pass_is_finished_by_the_next(bench, when, write):
    number = post(bench, line(bench))
    getattr(bench.tracker, when)[write] = raises(TrackerError("502"), times=1)
    assert bench.attempt().failures
    assert len(counted(bench)) == 3
    bench.fresh_runner()
    bench.sync()
    [reply] = bench.replies(number)
    assert "Counted: 3 votes" in reply
    assert (len(counted(bench)), bench.github.issues[number].open) == (3, False)


def test_a_failed_lookup_gives_nobody_else_the_ballot(bench):
    bench.github.writers.add(NEWCOMER.login)
    post(bench, line(bench), by=NEWCOMER)
    post(bench, line(bench), by=BO)
    post(bench, line(bench, 1, browser="anaphone"))
    bench.tracker.before["is_collaborator"] = raises(TrackerError("502"))
    assert bench.attempt().failures
    assert counted(bench) == ["ana"]
    bench.tracker.before.clear()
    bench.sync()
    assert sorted(counted(bench)) == ["ana", "newcomer", "newcomer", "newcomer"]


def test_a_locked_ballot_counts_and_one_reopened_with_a_question_stays_open(bench):
    locked = post(bench, line(bench))
    bench.github.change(locked, locked=True)
    bench.sync()
    assert (len(counted(bench)), bench.github.issues[locked].open) == (3, False)
    send(bench, line(bench))
    number = max(bench.github.issues)
    bench.github.change(number, open=True)
    assert bench.ask("Why was nothing counted?", on=number) == ""
    assert bench.github.issues[number].open


def test_a_reply_on_an_open_pair_names_no_system(bench):
    bench.configure(voting={"open_pairs": 1})
    reply = bench.ask(line(bench), on=bench.pair())
    assert "The question is open" in reply
    assert [name for name in SYSTEMS if name.partition(":")[0] in reply] == []


def test_a_pair_counts_once_for_someone_who_meets_it_in_an_issue_and_in_a_deck(bench):
    bench.configure(voting={"open_pairs": 1})
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    assert "Counted: 11 votes" in send(bench, line(bench, 12))
    assert len(counted(bench)) == 12
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    assert (len(bench.votes()), len(counted(bench))) == (13, 12)


def test_the_board_links_to_the_page_only_where_one_is_served(bench):
    assert "https://example.github.io/benchmark/vote.html" in bench.issues("board")[0].body
    bench.configure(budget={"per_month": 1})
    bench.attempt(has_pages=False)
    assert "vote.html" not in bench.issues("board")[0].body
    bench.configure(voting={"page_url": "https://intranet.example/vote.html"})
    bench.attempt(has_pages=False)
    assert "(https://intranet.example/vote.html)" in bench.issues("board")[0].body


def test_a_new_deck_waits_for_the_end_of_a_run(bench):
    store = bench.store
    request = Request(id="7", command="benchmark", words="", at=bench.time)

    def start_run():
        store.requests.add(request.id, [request])
        store.add_report(
            StoredReport(request=request.id, state="running", markdown="", at=bench.time)
        )
        texts = [(one, prose(one.source)) for one in store.entries().values()]
        add_system(store, "third:plain", texts)

    bench.push(start_run)
    bench.attempt()
    assert store.latest_deck() == bench.deck
    done = StoredReport(request=request.id, state="done", markdown="", at=bench.time)
    bench.push(lambda: store.add_report(done))
    bench.sync()
    assert len(store.latest_deck().pairs) > len(bench.deck.pairs)


@pytest.mark.parametrize("failing", [None, "closed_issues", "numbered_issues", "comment"])
def test_a_ballot_that_its_sender_closed_at_once_is_counted_and_answered(bench, failing):
    number = post(bench, line(bench))
    bench.github.change(number, open=False)
    if failing:
        bench.tracker.before[failing] = raises(TrackerError("502"))
        assert bench.attempt().failures
        bench.tracker.before.clear()
    assert "close_issue" not in bench.sync()
    [reply] = bench.replies(number)
    assert "Counted: 3 votes" in reply
    assert counted(bench) == ["ana"] * 3
    assert "numbered_issues" not in bench.tracker.calls


def test_in_a_rush_the_board_waits_for_a_pass_that_has_no_new_ballot(bench):
    updates = []
    for number in range(10, 16):
        post(bench, line(bench, 1, browser=f"{number:08}", winner="tie"), by=account(number))
        assert bench.attempt().failures == []
        assert bench.tracker.writes[:2] == ["comment", "close_issue"]
        updates.append("edit_issue" in bench.tracker.writes)
    assert updates == [True] * 4 + [False] * 2
    assert bench.sync() == ["edit_issue"]
    assert "user15" in bench.issues("board")[0].body
