import pytest

from tests.analysis.benches import add_votes, named, sentences, written
from tests.builders import add_system, judgment, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings


def verdict(store):
    return standings(Corpus(store)).verdict


def beat(store, winner, loser, entries):
    add_votes(store, [judgment(e, f"{winner} {e.id}", f"{loser} {e.id}") for e in entries])


def test_two_wins_crown_nobody(store):
    add_votes(store, named("A", "B", "aa"))
    found = verdict(store)
    assert (found.ship, found.leader) == (None, "A")
    assert f"About {found.votes_needed} more votes would settle it." in found.sentence


@pytest.mark.parametrize("winners", ["a" * 20, "aaab" * 15, "aaabb" * 80])
def test_a_clear_lead_is_shipped(store, winners):
    add_votes(store, named("A", "B", winners))
    found = verdict(store)
    assert found.sentence == "Ship A: over 99% likely to be the best."
    assert (found.ship, found.votes_needed) == ("A", None)


@pytest.mark.parametrize("winners", ["ab" * 1500, ["tie"] * 500])
def test_equal_systems_are_not_shipped_however_many_vote(store, winners):
    add_votes(store, named("A", "B", winners))
    assert verdict(store).ship is None


def test_the_votes_said_to_be_needed_are_about_enough(store):
    add_votes(store, named("A", "B", "aaabb" * 20))
    needed = verdict(store).votes_needed
    for share, expected in ((0.2, None), (3, "A")):
        store.judgments.replace("batch-0", named("A", "B", "aaabb" * int(20 + share * needed / 5)))
        assert verdict(store).ship == expected


def test_the_cheapest_twin_is_named_and_an_unknown_price_is_not_free(store):
    entries = sentences(store, 40)
    for name, cost in (("costly", 0.1), ("thrifty", 0.01), ("unpriced", None)):
        add_system(store, name, written("A", entries), cost=cost)
    add_system(store, "poor", written("B", entries), cost=0.0)
    beat(store, "A", "B", entries)
    found = verdict(store)
    assert {found.ship, *found.level_with} == {"costly", "thrifty", "unpriced"}
    assert found.probability_best == pytest.approx(1 / 3, abs=0.05)
    assert found.cheapest == "thrifty"
    assert "with a known price is thrifty: $0.40 for all 40 sentences" in found.sentence


def test_a_floor_is_never_shipped_nor_is_what_it_beats(store):
    entries = sentences(store, 80)
    floor = system("glossary", kind="floor")
    store.systems.add(floor.id, [floor])
    store.outputs.add("floor", [output(floor, *pair) for pair in written("F", entries)])
    for name in "AB":
        add_system(store, name, written(name, entries))
    beat(store, "F", "A", entries[:40])
    beat(store, "A", "B", entries[40:])
    found = standings(Corpus(store))
    assert (found.by_system[0].system, found.by_system[0].is_floor) == ("glossary", True)
    assert found.verdict.ship is None
    assert "behind the floor glossary" in found.verdict.sentence


def test_a_system_that_wins_on_a_few_entries_must_be_run_on_the_rest(store):
    entries = sentences(store, 100)
    for name, count in (("A", 100), ("B", 100), ("P", 30)):
        add_system(store, name, written(name, entries[:count]))
    beat(store, "A", "B", entries[50:])
    assert verdict(store).ship == "A"
    beat(store, "P", "A", entries[:30])
    found = verdict(store)
    assert found.ship is None
    assert "Ahead, but run on too few entries to ship: P." in found.sentence


@pytest.mark.parametrize(("winner", "loser", "shipped"), [("A", "P", "A"), ("P", "A", None)])
def test_the_only_complete_system_still_has_to_win(store, winner, loser, shipped):
    entries = sentences(store, 100)
    for name, count in (("A", 100), ("P", 30)):
        add_system(store, name, written(name, entries[:count]))
    beat(store, winner, loser, entries[:30])
    assert (verdict(store).leader, verdict(store).ship) == (winner, shipped)


def test_no_votes_are_asked_for_when_all_outputs_are_the_same(store):
    entries = sentences(store, 3)
    for name in "AB":
        add_system(store, name, written("same", entries))
    assert verdict(store).sentence.endswith("no entry has two different translations.")


def test_a_new_system_reopens_the_question_but_an_imported_name_does_not(store):
    entries = sentences(store, 40)
    for name in "AB":
        add_system(store, name, written(name, entries))
    beat(store, "A", "B", entries)
    add_votes(store, named("old", "older", ["tie"]))
    assert verdict(store).ship == "A"
    add_system(store, "new", written("N", entries))
    assert verdict(store).ship is None
