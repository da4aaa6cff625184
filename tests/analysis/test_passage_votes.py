import random

from tests.analysis.benches import add_votes
from tests.builders import add_system, entry, judgment, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.records.judgments import HeldVote
from transjury.voting.pair_choice import choose_deck


def sections(word, number):
    return "\n\n".join(f"## {word} {n}\n\n{word} {number}, {n}." for n in range(20))


def documents(store, count):
    """Documents with no reference, whose 20 passages two systems translate differently."""
    made = []
    for number in range(count):
        source = sections("Prices rose again", number)
        made.append(entry(f"document-{number}", source, "", path=f"{number}.md"))
    store.add_seeded("test", made)
    for name, word in (("A", "物价再次上涨"), ("B", "价格又一次上升")):
        add_system(store, name, [(one, sections(word, n)) for n, one in enumerate(made)])
    return made


def vote_on_all(store, prefers_a):
    votes = []
    deck = choose_deck(Corpus(store), 999, random.Random(0))
    for n, (passage, a, b) in enumerate(deck):
        winner = "a" if ("物价" in a) == prefers_a(passage.id, n) else "b"
        votes.append(judgment(passage, a, b, winner, voter=n % 3))
    add_votes(store, votes)
    return standings(Corpus(store))


def test_votes_on_passages_with_no_reference_settle_a_question(store):
    documents(store, 5)
    found = vote_on_all(store, lambda _, n: n % 5 != 0)
    assert (found.votes, found.verdict.ship, found.verdict.ending) == (100, "A", "better")


def test_the_same_share_of_wins_settles_nothing_if_the_documents_disagree(store):
    documents(store, 5)
    found = vote_on_all(store, lambda passage, _: not passage.startswith("document-0"))
    assert (found.votes, found.verdict.ship, found.verdict.needs_entries) == (100, None, True)


def test_votes_on_passages_still_count_after_their_document_changed(store):
    made = documents(store, 2)
    vote_on_all(store, lambda *_: True)
    edited = made[0].model_copy(update={"source": "## Other\n\nAll new words."})
    store.update_entries([edited])
    found = standings(Corpus(store))
    assert (found.votes, found.verdict.ship) == (40, "A")


def test_a_vote_stays_when_the_loser_later_writes_the_winners_text(store):
    [document] = documents(store, 1)
    vote_on_all(store, lambda *_: True)
    ending = "\n\n## Wages\n\nWages follow."
    edited = document.model_copy(update={"source": document.source + ending})
    store.update_entries([edited])
    text = sections("物价再次上涨", 0) + "\n\n## 工资\n\n工资随之变动。"
    for name in "AB":
        store.outputs.add(f"{system(name).id}/again", [output(system(name), edited, text)])
    found = standings(Corpus(store))
    assert found.head_to_head["A", "B"] == (20, 0, 0)


def test_a_held_vote_that_is_released_counts_after_its_document_changed(store):
    made = documents(store, 2)
    deck = choose_deck(Corpus(store), 999, random.Random(0))
    held = [HeldVote(judgment=judgment(*pair), account_days=400) for pair in deck]
    store.held_votes.add("all", held)
    store.update_entries([made[0].model_copy(update={"source": "## Other\n\nAll new words."})])
    assert standings(Corpus(store)).votes == 40
