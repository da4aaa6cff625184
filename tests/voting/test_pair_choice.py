import random
from collections import Counter

from tests.analysis.benches import add_votes, sentences, written
from tests.builders import NOW, add_system, entry, judgment
from transjury.analysis.corpus import Corpus
from transjury.analysis.votable import MAX_SHOWN
from transjury.records.entry_filter import EntryFilter
from transjury.records.judgments import Pair
from transjury.records.questions import Comparison
from transjury.voting.pair_choice import choose_deck, choose_pairs


def pairs(store, count, seed=0, **filters):
    return choose_pairs(Corpus(store), count, random.Random(seed), **filters)


def authors(proposal):
    return "".join(sorted(proposal.a[0] + proposal.b[0]))


def post(store, proposals):
    for one, a, b in proposals:
        pair = Pair(id=one.id, entry=one.id, source=one.source, a=a, b=b, created=NOW)
        store.pairs.add(pair.id, [pair])


def test_there_is_nothing_to_ask_without_different_texts(store):
    assert pairs(store, 5) == []
    entries = sentences(store, 3)
    for name in "AB":
        add_system(store, name, written("same", entries))
    assert pairs(store, 5) == []


def test_every_pair_of_texts_is_asked_exactly_once(store):
    entries = sentences(store, 4)
    for name, author in zip("ABCD", "ABCC", strict=True):
        add_system(store, name, written(author, entries))
    asked = []
    while batch := pairs(store, 10):
        assert len({proposal.entry.id for proposal in batch}) == len(batch)
        asked += [(proposal.entry.id, authors(proposal)) for proposal in batch]
        add_votes(store, [judgment(*proposal, via="ballot") for proposal in batch])
    assert sorted(asked) == [(e.id, both) for e in entries for both in ("AB", "AC", "BC")]


def test_a_text_whose_author_was_revealed_is_in_no_later_pair(store):
    entries = sentences(store, 4)
    for name in "ABCDE":
        add_system(store, name, written(name, entries))
    shown = []
    while batch := pairs(store, 10):
        shown += [proposal.a for proposal in batch] + [proposal.b for proposal in batch]
        add_votes(store, [judgment(*proposal) for proposal in batch])
    assert len(shown) == len(set(shown)) == 16
    store.config_path.write_text("voting: {excluded: [voter1]}\n")
    assert pairs(store, 10) == []


def test_a_revealed_reference_does_not_meet_a_lone_system_again(store):
    [one] = sentences(store, 1)
    add_system(store, "A", written("A", [one]))
    add_votes(store, [judgment(one, "an earlier text", one.reference)])
    assert pairs(store, 5) == []


def test_open_entries_and_overlong_texts_are_left_alone(store):
    busy, overlong, free = entries = sentences(store, 3)
    add_system(store, "A", written("A", entries))
    add_system(store, "B", [*written("B", [busy, free]), (overlong, "长" * (MAX_SHOWN + 1))])
    post(store, [(busy, "x", "y")])
    assert [proposal.entry for proposal in pairs(store, 5)] == [free]


def test_a_lone_system_meets_the_reference_once_where_they_differ(store):
    exact, other = sentences(store, 2)
    add_system(store, "A", [(exact, exact.reference), (other, "别的")])
    (proposal,) = pairs(store, 5)
    assert (proposal.entry, {proposal.a, proposal.b}) == (other, {"别的", other.reference})
    add_votes(store, [judgment(*proposal)])
    assert pairs(store, 5) == []


def test_sides_are_drawn_and_types_are_mixed_unless_filtered(store):
    terms = [entry(f"term-{n}", f"term {n}") for n in range(400)]
    store.add_seeded("terms", terms)
    entries = terms + sentences(store, 40, domain="mathematics")
    for name in "AB":
        add_system(store, name, written(name, entries))
    batch = pairs(store, 100)
    assert 35 < sum(proposal.a[0] == "A" for proposal in batch) < 65
    assert 8 < Counter(proposal.entry.type for proposal in batch)["sentence"] < 35
    sentences_only = EntryFilter(types=("sentence",))
    math_only = EntryFilter(domains=("mathematics",))
    math_terms = EntryFilter(types=("term",), domains=("mathematics",))
    assert {p.entry.type for p in pairs(store, 9, entry_filter=sentences_only)} == {"sentence"}
    assert {p.entry.domain for p in pairs(store, 9, entry_filter=math_only)} == {"mathematics"}
    assert pairs(store, 9, entry_filter=math_terms) == []


def test_a_new_system_is_paired_at_once(store):
    entries = sentences(store, 60)
    for name in "ABC":
        add_system(store, name, written(name, entries))
    add_votes(store, [judgment(*proposal, "tie") for proposal in pairs(store, 60)])
    add_system(store, "N", written("N", entries[:3]))
    assert all("N" in authors(pairs(store, 1, seed)[0]) for seed in range(5))


def test_votes_go_where_the_order_is_open(store):
    entries = sentences(store, 90)
    for name in "ABC":
        add_system(store, name, written(name, entries))
    cast = [("A", "C", "a"), ("B", "C", "a"), ("A", "B", "a"), ("A", "B", "b")] * 15
    votes = zip(entries, cast, strict=False)
    add_votes(store, [judgment(e, f"{a} {e.id}", f"{b} {e.id}", w) for e, (a, b, w) in votes])
    assert Counter(map(authors, pairs(store, 10)))["AB"] > 5


def test_posted_pairs_count_as_asked(store):
    entries = sentences(store, 30)
    for name in "ABCD":
        add_system(store, name, written(name, entries))
    post(store, [(e, f"A {e.id}", f"B {e.id}") for e in entries[:10]])
    assert "AB" not in map(authors, pairs(store, 6))


def deck(store, count, **options):
    return choose_deck(Corpus(store), count, random.Random(0), **options)


def test_no_vote_is_spent_on_an_empty_answer_or_an_invented_page(store):
    empty, page, sound = entries = sentences(store, 3)
    add_system(store, "A", written("A", entries))
    add_system(store, "B", [(empty, " "), (page, "# 物价\n\n物价是指……"), (sound, "B")])
    assert [chosen.entry for chosen in pairs(store, 5)] == [sound]
    assert [chosen.entry for chosen in deck(store, 5)] == [sound]


def test_a_retired_system_is_not_paired(store):
    entries = sentences(store, 20)
    for name in "ABR":
        add_system(store, name, written(name, entries))
    store.config_path.write_text("retired: [R]\n")
    assert set(map(authors, pairs(store, 20) + deck(store, 99))) == {"AB"}


def test_votes_go_to_the_question_until_it_is_settled_and_then_to_the_whole_order(store):
    entries = sentences(store, 60)
    a, b, _ = (add_system(store, name, written(name, entries)) for name in "ABC")
    asked = Comparison(id="question", words="A B", systems=(a.id, b.id), at=NOW)
    store.comparisons.add(asked.id, [asked])
    assert set(map(authors, pairs(store, 20) + deck(store, 999))) == {"AB"}
    add_votes(store, [judgment(e, f"A {e.id}", f"B {e.id}") for e in entries[:20]])
    assert "C" in authors(pairs(store, 1)[0])


def test_any_part_of_a_deck_goes_mostly_to_the_systems_that_could_win(store):
    entries = sentences(store, 500)
    for name in "ABCD":
        add_system(store, name, written(name, entries))
    cast = [("A", "C", "a"), ("B", "D", "a"), ("A", "B", "a"), ("A", "B", "b")] * 15
    votes = zip(entries, cast, strict=False)
    add_votes(store, [judgment(e, f"{a} {e.id}", f"{b} {e.id}", w) for e, (a, b, w) in votes])
    drawn = deck(store, 400)
    assert len({(chosen.entry.id, authors(chosen)) for chosen in drawn}) == 400
    for part in (drawn[:100], drawn[-100:]):
        assert Counter(map(authors, part))["AB"] > 60


def test_a_deck_does_not_fill_up_with_terms_that_hardly_count(store):
    terms = [entry(f"term-{n}", f"term {n}") for n in range(300)]
    long = [entry(f"paragraph-{n}", f"Prices rose by {n}. " * 30) for n in range(60)]
    store.add_seeded("test", terms + long)
    for name in "AB":
        add_system(store, name, written(name, terms + long))
    types = Counter(chosen.entry.type for chosen in deck(store, 1_000))
    assert types["paragraph"] == 60 > types["term"]
    assert len(deck(store, 1_000, fresh_only=True)) == 360


def test_a_small_deck_asks_again_until_a_pair_has_three_votes(store):
    done, again, fresh = entries = sentences(store, 3)
    for name in "AB":
        add_system(store, name, written(name, entries))
    cast = [(done, 1), (done, 2), (done, 3), (again, 1)]
    # A ballot reveals no author, so its pair can be asked again.
    votes = [judgment(e, f"A {e.id}", f"B {e.id}", voter=voter, via="ballot") for e, voter in cast]
    add_votes(store, votes)
    assert [chosen.entry for chosen in deck(store, 9)] == [fresh, again]
    assert [chosen.entry for chosen in deck(store, 9, fresh_only=True)] == [fresh]
