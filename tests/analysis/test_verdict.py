import pytest

from tests.analysis.benches import add_votes, named, sentences, written
from tests.builders import add_system, entry, judgment, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import Question
from transjury.analysis.standings import standings
from transjury.records.entry_filter import EntryFilter


def verdict(store, question=None):
    return standings(Corpus(store), question=question).verdict


def vote(store, a, b, entries, winners="a", via="reaction"):
    """Five people take turns. `winners` repeats, and "t" is a tie."""
    votes = []
    for n, one in enumerate(entries):
        winner = winners[n // 5 % len(winners)].replace("t", "tie")
        votes.append(judgment(one, f"{a} {one.id}", f"{b} {one.id}", winner, voter=n % 5, via=via))
    add_votes(store, votes)


def old_and_new(store, new_cost, count=300):
    entries = sentences(store, count)
    add_system(store, "old", written("old", entries), cost=0.01)
    add_system(store, "new", written("new", entries), cost=new_cost)
    store.config_path.write_text("production: old\n")
    return entries


def test_two_wins_crown_nobody(store):
    add_votes(store, named("A", "B", "aa"))
    found = verdict(store)
    assert (found.ship, found.ending) == (None, None)
    assert f"About {found.votes_needed} more votes would settle it" in found.sentence


def test_nothing_settles_on_fewer_than_20_votes(store):
    entries = old_and_new(store, 0.001)
    vote(store, "new", "old", entries[:19])
    found = verdict(store)
    assert (found.ship, found.leader, found.votes_needed) == (None, "new", 10)
    assert 0 < found.progress < 1
    vote(store, "new", "old", entries[19:20])
    assert verdict(store).ship == "new"


@pytest.mark.parametrize("winners", ["a" * 20, "aaab" * 15, "aaabb" * 80])
def test_a_clear_lead_is_shipped_and_one_voter_can_settle_it(store, winners):
    add_votes(store, named("A", "B", winners))
    found = verdict(store)
    assert found.headline == "Ship A: it is better than B (over 99% likely)."
    assert found.sentence.endswith(f"This rests on {len(winners)} votes by one person.")
    assert (found.ship, found.ending, found.votes_needed) == ("A", "better", None)


def test_equal_systems_get_an_answer_that_does_not_say_better(store):
    add_votes(store, named("A", "B", ["tie"] * 500))
    found = verdict(store)
    assert found.ending == "as_good"
    assert {found.ship, *found.level_with} == {"A", "B"}


@pytest.mark.parametrize(
    ("new_cost", "winners", "ship", "ending"),
    [
        (0.02, "aaat", "new", "better"),
        (0.001, "abtt", "new", "cheaper"),
        (0.001, "bbba", "old", "keep"),
        (0.01, "abtt", "old", "keep"),
        (0.0095, "abtt", "old", "keep"),
        (None, "abtt", "old", "keep"),
    ],
)
def test_the_three_endings_each_give_the_chance_and_the_price(
    store, new_cost, winners, ship, ending
):
    vote(store, "new", "old", old_and_new(store, new_cost), winners)
    found = verdict(store)
    assert (found.ship, found.ending, found.production) == (ship, ending, "old")
    assert found.headline.startswith("Keep old" if ship == "old" else "Switch to new")
    assert found.chance > 0.85
    assert "% likely" in found.headline
    assert "$3.00" in found.sentence
    assert "300 votes by 5 people" in found.sentence


def test_a_challenger_that_costs_as_much_needs_a_real_margin(store):
    entries = old_and_new(store, 0.01, 1_000)
    vote(store, "new", "old", entries, "a" + "t" * 39)
    assert standings(Corpus(store)).between("new", "old")[0] > 0.99
    assert verdict(store).ending == "keep"


def test_a_saving_is_not_given_up_on_a_slight_lead(store):
    vote(store, "old", "new", old_and_new(store, 0.008), "a" * 7 + "b" * 6 + "t" * 47)
    found = verdict(store)
    assert found.ship is None
    assert found.votes_needed > 30


def test_a_production_that_was_never_run_is_not_ignored(store):
    vote(store, "new", "old", old_and_new(store, 0.01)[:40])
    store.config_path.write_text("production: olde\n")
    found = verdict(store)
    assert found.ship is None
    assert "until olde, which config.yaml names as production, has been run" in found.sentence


def test_the_votes_said_to_be_needed_are_about_enough(store):
    add_votes(store, named("A", "B", "aaabb" * 6))
    needed = verdict(store).votes_needed
    for share, expected in ((0.2, None), (3, "A")):
        store.judgments.replace("batch-0", named("A", "B", "aaabb" * int(6 + share * needed / 5)))
        assert verdict(store).ship == expected


def test_no_leader_is_named_while_none_stands_out(store):
    entries = sentences(store, 400)
    for name in "ABC":
        add_system(store, name, written(name, entries))
    vote(store, "A", "B", entries[:15], "aba")
    vote(store, "B", "C", entries[15:30], "aba")
    vote(store, "C", "A", entries[30:45], "aba")
    found = verdict(store)
    assert (found.leader, found.probability_best, found.needs_entries) == (None, None, False)
    assert found.headline == "Not enough evidence: no system stands out yet."
    assert found.minutes_needed >= found.votes_needed / 10


def test_it_says_to_add_entries_when_they_cannot_settle_it(store):
    vote(store, "new", "old", old_and_new(store, 0.01, 25)[:20], "ab")
    found = verdict(store)
    assert found.needs_entries
    assert "add entries" in found.sentence


def test_it_says_to_add_entries_when_reveals_have_named_the_texts_of_production(store):
    entries = old_and_new(store, 0.01, 150)
    add_system(store, "past", written("past", entries))
    vote(store, "past", "old", entries, "ab")
    store.config_path.write_text("production: old\nretired: [past]\n")
    assert verdict(store).needs_entries


def test_it_asks_for_no_entries_while_several_voters_on_each_pair_would_do(store):
    old_and_new(store, 0.01, 25)
    found = verdict(store)
    assert found.votes_needed > 25
    assert not found.needs_entries


def test_it_asks_for_no_entries_while_other_voters_can_settle_it_on_the_same_pairs(store):
    entries = old_and_new(store, 0.01, 24)
    vote(store, "new", "old", entries, "aab", via="ballot")
    found = verdict(store)
    assert (found.ship, found.needs_entries) == (None, False)

    again = [judgment(one, f"new {one.id}", f"old {one.id}", "a", voter=9) for one in entries]
    add_votes(store, again)
    assert verdict(store).ship == "new"


def test_a_lone_voter_is_told_that_others_can_make_up_for_few_pairs(store):
    old_and_new(store, 0.01, 18)
    assert "ask others to vote too, or add entries" in verdict(store).sentence


def terms_and_paragraphs(store, terms, paragraphs):
    short = [entry(f"term-{n}", f"term {n}") for n in range(terms)]
    long = [entry(f"paragraph-{n}", f"Prices rose by {n}. " * 30) for n in range(paragraphs)]
    store.add_seeded("test", short + long)
    for name in "AB":
        add_system(store, name, written(name, short + long))
    return short, long


def test_votes_on_terms_do_not_decide_for_paragraphs(store):
    terms, _ = terms_and_paragraphs(store, 30, 300)
    vote(store, "A", "B", terms)
    found = standings(Corpus(store))
    assert found.verdict.ship is None
    assert found.between("A", "B")[0] < 0.9
    assert found.by_type["term"].verdict.ship == "A"
    assert verdict(store, Question(entry_filter=EntryFilter(types=("term",)))).ship == "A"


def test_a_sweep_on_paragraphs_is_not_outweighed_by_many_short_terms(store):
    terms, paragraphs = terms_and_paragraphs(store, 314, 28)
    vote(store, "A", "B", paragraphs)
    vote(store, "A", "B", terms[:60], "ab")
    found = standings(Corpus(store))
    assert found.verdict.ending == "better"
    assert found.by_system[0].rating - found.by_system[1].rating > 250


def test_the_cheapest_twin_is_shipped_and_an_unknown_price_is_not_free(store):
    entries = sentences(store, 40)
    for name, cost in (("costly", 0.1), ("thrifty", 0.01), ("unpriced", None)):
        add_system(store, name, written("A", entries), cost=cost)
    add_system(store, "poor", written("B", entries), cost=0.0)
    vote(store, "A", "B", entries)
    found = verdict(store)
    assert {found.ship, *found.level_with} == {"costly", "thrifty", "unpriced"}
    assert found.probability_best == pytest.approx(1 / 3, abs=0.05)
    assert (found.ship, found.cheapest, found.ending) == ("thrifty", "thrifty", "cheaper")
    assert "It costs $0.40 for all 40 sentences, against $4.00 for costly" in found.sentence


def test_a_floor_is_never_shipped_nor_is_what_it_beats(store):
    entries = sentences(store, 80)
    floor = system("glossary", kind="floor")
    store.systems.add(floor.id, [floor])
    store.outputs.add("floor", [output(floor, *pair) for pair in written("F", entries)])
    for name in "AB":
        add_system(store, name, written(name, entries))
    vote(store, "F", "A", entries[:40])
    vote(store, "A", "B", entries[40:])
    found = standings(Corpus(store))
    assert (found.by_system[0].system, found.by_system[0].is_floor) == ("glossary", True)
    assert found.verdict.ship is None
    assert "behind the floor glossary" in found.verdict.sentence


def test_a_system_that_wins_on_a_few_entries_must_be_run_on_the_rest_unless_asked_about(store):
    entries = sentences(store, 100)
    ids = {}
    for name, count in (("A", 100), ("B", 100), ("P", 30)):
        ids[name] = add_system(store, name, written(name, entries[:count])).id
    vote(store, "A", "B", entries[50:])
    assert verdict(store).ship == "A"
    vote(store, "P", "A", entries[:30])
    found = verdict(store)
    assert found.ship is None
    assert "Ahead, but run on too few entries to ship: P." in found.sentence
    assert verdict(store, Question((ids["A"], ids["P"]))).ship == "P"


@pytest.mark.parametrize(("winner", "loser", "shipped"), [("A", "P", "A"), ("P", "A", None)])
def test_the_only_complete_system_still_has_to_win(store, winner, loser, shipped):
    entries = sentences(store, 100)
    for name, count in (("A", 100), ("P", 30)):
        add_system(store, name, written(name, entries[:count]))
    vote(store, winner, loser, entries[:30])
    assert (verdict(store).leader, verdict(store).ship) == (winner, shipped)


@pytest.mark.parametrize(
    "failure", [{"text": "", "status": "refused"}, {"text": " "}, {"text": "# 物价\n\n物价是指……"}]
)
def test_a_system_whose_every_answer_failed_simply_loses(store, failure):
    entries = sentences(store, 30)
    add_system(store, "A", written("A", entries))
    broken = add_system(store, "broken", [])
    store.outputs.add("failures", [output(broken, one, **failure) for one in entries])
    assert (verdict(store).ship, verdict(store).votes_needed) == ("A", None)

    add_system(store, "B", written("B", entries))
    assert verdict(store).ship is None
    vote(store, "A", "B", entries)
    found = verdict(store)
    assert found.ship == "A"
    assert "Every answer of broken failed." in found.sentence


def test_an_unlinked_system_that_mostly_failed_is_named_too(store):
    entries = sentences(store, 80)
    for name in "ABC":
        add_system(store, name, written(name, entries))
    poor = add_system(store, "poor", written("poor", entries[:20]))
    refusals = [output(poor, one, "", status="refused") for one in entries[20:]]
    store.outputs.add(f"{poor.id}/refused", refusals)
    vote(store, "A", "B", entries[:10])
    said = verdict(store).sentence
    assert "No votes link C to the rest." in said
    assert "No vote is needed on poor, which failed on most of the text." in said


def test_a_failed_production_is_not_replaced_by_a_system_that_nobody_read(store):
    entries = sentences(store, 30)
    add_system(store, "new", written("new", entries))
    add_system(store, "old", [(one, "") for one in entries], status="refused")
    store.config_path.write_text("production: old\n")
    found = verdict(store)
    assert (found.ship, found.votes_needed) == (None, None)
    assert "only new translated anything" in found.sentence


def test_a_retired_system_is_not_shipped_but_its_votes_inform_the_rest(store):
    entries = sentences(store, 80)
    for name in "ABR":
        add_system(store, name, written(name, entries))
    vote(store, "A", "R", entries[:40], "aab")
    vote(store, "R", "B", entries[40:])
    store.config_path.write_text("retired: [R]\n")
    found = verdict(store)
    assert (found.ship, found.systems) == ("A", ("A", "B"))


def test_no_votes_are_asked_for_when_all_outputs_are_the_same(store):
    entries = sentences(store, 3)
    for name in "AB":
        add_system(store, name, written("same", entries))
    assert verdict(store).sentence.endswith("no entry has two different translations.")


def test_a_new_system_reopens_the_question_but_an_imported_name_does_not(store):
    entries = sentences(store, 40)
    for name in "AB":
        add_system(store, name, written(name, entries))
    vote(store, "A", "B", entries)
    add_votes(store, named("old", "older", ["tie"]))
    assert verdict(store).ship == "A"
    add_system(store, "new", written("N", entries))
    assert verdict(store).ship is None


def test_a_system_that_is_called_better_is_ranked_higher(store):
    add_votes(store, named("A", "B", "a" * 24 + "b" * 8))
    found = standings(Corpus(store))
    assert found.verdict.ending == "better"
    assert 0.95 <= found.verdict.chance < 0.975
    assert [row.rank for row in found.by_system] == [1, 2]
    assert found.verdict.level_with == ()
