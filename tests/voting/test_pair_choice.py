import random
from collections import Counter

from tests.analysis.benches import add_votes, sentences, written
from tests.builders import NOW, add_system, entry, judgment
from transjury.analysis.corpus import Corpus
from transjury.records.entry_filter import EntryFilter
from transjury.records.judgments import Pair
from transjury.voting.pair_choice import MAX_SHOWN, choose_pairs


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
        add_votes(store, [judgment(*proposal) for proposal in batch])
    assert sorted(asked) == [(e.id, both) for e in entries for both in ("AB", "AC", "BC")]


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
