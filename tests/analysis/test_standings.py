import random
from dataclasses import astuple
from datetime import timedelta

import numpy as np
import pytest

from tests.analysis.benches import add_votes, named, rated, sentences, written
from tests.builders import NOW, add_system, entry, judgment, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.mean import Mean
from transjury.analysis.standings import Tally, standings
from transjury.records.base import digest
from transjury.records.judging import JudgeScore
from transjury.records.judgments import Side


def width(row):
    return row.high - row.low


def test_a_split_and_two_stray_votes_give_finite_intervals(store):
    add_votes(store, named("A", "B", "a" * 10 + "b" * 10) + named("C", "A", "ab"))
    rows = rated(store)
    assert set(rows) == {"A", "B", "C"}
    assert all(0 < row.low < row.rating < row.high < 3000 for row in rows.values())


def test_ties_alone_give_equal_ratings_and_wide_intervals(store):
    add_votes(store, named("A", "B", ["tie"]) + named("B", "C", ["tie"]))
    for row in rated(store).values():
        assert (row.rating, row.rank) == (pytest.approx(1500), 1)
        assert width(row) > 100


def test_only_the_newcomers_interval_is_wide(store):
    known = [vote for a, b in ("AB", "BC", "CA") for vote in named(a, b, "ab" * 50)]
    add_votes(store, known + named("D", "A", "ab"))
    rows = rated(store)
    assert all(width(rows[name]) < 80 for name in "ABC")
    assert width(rows["D"]) > 160


def test_many_votes_give_the_textbook_gap_around_1500(store):
    add_votes(store, named("A", "B", "aaab" * 250))
    rows = rated(store)
    assert rows["A"].rating - rows["B"].rating == pytest.approx(400 * np.log10(3), abs=5)
    assert rows["A"].rating + rows["B"].rating == pytest.approx(3000)
    assert [(row.rank, row.votes) for row in rows.values()] == [(1, 1000), (2, 1000)]


def test_the_order_of_votes_changes_nothing(store):
    entries = sentences(store, 30)
    for name in "ABC":
        add_system(store, name, written(name, entries))
    rng = random.Random(1)
    votes = [
        judgment(e, *(f"{name} {e.id}" for name in rng.sample("ABC", 2)), rng.choice("aab"), voter)
        for e in entries
        for voter in (1, 2)
    ]
    results = []
    for _ in range(2):
        times = rng.sample(range(len(votes)), len(votes))
        moved = [{"at": NOW + timedelta(hours=hours)} for hours in times]
        store.judgments.replace("all", map(lambda v, m: v.model_copy(update=m), votes, moved))
        results.append(rated(store))
    for name, row in results[0].items():
        assert astuple(results[1][name]) == pytest.approx(astuple(row))


def test_a_vote_counts_for_a_system_that_writes_the_text_later(store):
    entries = sentences(store, 20)
    for name in "AB":
        add_system(store, name, written(name, entries))
    add_votes(store, [judgment(e, f"A {e.id}", f"B {e.id}") for e in entries])
    add_system(store, "later", written("A", entries))
    rows = rated(store)
    assert rows["later"].votes == 20
    assert rows["later"].rating == pytest.approx(rows["A"].rating, abs=0.01)
    assert rows["later"].rating > rows["B"].rating


def test_identical_outputs_are_ties_that_nobody_was_asked_about(store):
    entries = sentences(store, 400)
    differing, same = entries[:200], entries[200:]
    for name in "AB":
        add_system(store, name, written(name, differing) + written("same", same))
    winners = zip(differing, "aaab" * 50, strict=True)
    add_votes(store, [judgment(e, f"A {e.id}", f"B {e.id}", winner) for e, winner in winners])
    rows = rated(store)
    # A takes three quarters of one half and half of the other: 5 games to 3.
    assert rows["A"].rating - rows["B"].rating == pytest.approx(400 * np.log10(5 / 3), abs=4)


def test_imported_votes_say_as_much_as_the_same_votes_on_texts(store):
    entries = sentences(store, 300)
    a, _, b = (add_system(store, n, written(n[0], entries)) for n in ("A", "A-twin", "B"))
    add_votes(store, named(a.id, b.id, "aaab" * 75, "sentence"))
    add_votes(store, named(a.id, "bare", "ab" * 150, "sentence"))
    rows = rated(store)
    # The prior holds a gap back a little.
    assert rows["A"].rating - rows["B"].rating == pytest.approx(400 * np.log10(3), rel=0.1)
    assert rows["A"].rating == pytest.approx(rows["bare"].rating, abs=8)
    assert "A-twin" not in rows


def test_refusing_entries_is_no_way_to_win(store):
    entries = sentences(store, 200)
    easy, hard = entries[:100], entries[100:]
    add_system(store, "steady", written("A", entries))
    picky = add_system(store, "picky", written("B", easy))
    store.outputs.add("refusals", [output(picky, e, "", status="refused") for e in hard])
    winners = zip(easy, "bbba" * 25, strict=True)
    add_votes(store, [judgment(e, f"A {e.id}", f"B {e.id}", winner) for e, winner in winners])
    assert list(rated(store)) == ["steady", "picky"]


def test_lopsided_voting_on_one_type_does_not_decide_the_overall_rating(store):
    terms = [entry(f"term-{n}", f"A term as long as a sentence, {n}") for n in range(900)]
    store.add_seeded("terms", terms)
    long = sentences(store, 300)
    for name in "AB":
        add_system(store, name, written(name, terms + long))
    votes = [(e, "a") for e in terms[:80]] + [(e, "b") for e in long]
    add_votes(store, [judgment(e, f"A {e.id}", f"B {e.id}", winner) for e, winner in votes])
    found = standings(Corpus(store))
    assert found.by_system[0].system == "A"
    assert {kind: s.verdict.ship for kind, s in found.by_type.items()} == {
        "term": "A",
        "sentence": "B",
    }


def test_a_crowd_on_one_entry_is_not_many_votes(store):
    (one,) = sentences(store, 1)
    add_system(store, "A", [(one, "甲")])
    add_system(store, "B", [(one, "乙")])
    add_votes(store, [judgment(one, "甲", "乙", voter=voter) for voter in range(100)])
    found = standings(Corpus(store))
    assert found.verdict.ship is None
    assert width(found.by_system[0]) > 200


def test_groups_that_never_met_are_ranked_apart(store):
    add_votes(store, named("A", "B", "a" * 30) + named("C", "D", "a" * 20))
    rows = rated(store)
    assert [(row.group, row.rank) for row in rows.values()] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert rows["C"].rating + rows["D"].rating == pytest.approx(3000)
    verdict = standings(Corpus(store)).verdict
    assert verdict.ship is None
    assert "No votes link C and D to the rest." in verdict.sentence


def test_by_model_leaves_out_votes_between_its_own_prompts(store):
    made = [system(name) for name in ("big:one", "big:two", "small")]
    store.systems.add("all", made)
    one, two, small = (s.id for s in made)
    add_votes(store, named(one, two, "a" * 9) + named(one, small, "aa") + named(small, two, "bb"))
    by_model = standings(Corpus(store)).by_model
    assert [(row.system, row.votes) for row in by_model] == [("big", 4), ("small", 4)]


def test_many_prompts_do_not_make_a_model_well_known(store):
    made = [system(f"{model}:{prompt}") for model in ("big", "small") for prompt in "abcd"]
    store.systems.add("all", made)
    for big, small in zip(made[:4], made[4:], strict=True):
        add_votes(store, named(big.id, small.id, ["tie"]))
    assert all(width(row) > 100 for row in standings(Corpus(store)).by_model)


@pytest.mark.parametrize("removed", [False, True])
def test_votes_on_an_old_source_stay_with_those_who_wrote_for_it(store, removed):
    (old,) = sentences(store, 1)
    a, b = add_system(store, "A", [(old, "甲")]), add_system(store, "B", [(old, "乙")])
    add_votes(store, [judgment(old, "甲", "乙")])
    new = old.model_copy(update={"source": "Edited."})
    store.write_entry_file(store.entry_files()[0], [] if removed else [new])
    store.outputs.add("swapped", [output(a, new, "乙"), output(b, new, "甲")])
    rows = rated(store)
    assert [(name, row.votes) for name, row in rows.items()] == [("A", 1), ("B", 1)]
    assert rows["A"].rating > 1500


def test_the_reference_and_consensus_give_marks_but_no_rating(store):
    (one,) = sentences(store, 1)
    a, b = add_system(store, "A", [(one, "甲")]), add_system(store, "B", [(one, "甲")])
    against = {"b": Side(text=one.reference, is_reference=True, accuracy=1)}
    shared = {"a": Side(system=a.id, accuracy=4), "b": Side(system=b.id, accuracy=4)}
    add_votes(
        store,
        [
            judgment(one, "甲", one.reference).model_copy(update=against),
            judgment(one, "", "", "tie", via="consensus").model_copy(update=shared),
        ],
    )
    found = standings(Corpus(store))
    assert found.by_system == found.by_model == []
    assert found.quality.accuracy == Mean(4, 1)
    assert [(m.system, m.accuracy, m.against_reference) for m in found.quality.by_system] == [
        ("A", Mean(4, 1), Mean(1, 1)),
        ("B", Mean(4, 1), Mean(1, 1)),
    ]


def test_vote_quality_head_to_head_and_history(store):
    first, second = entries = sentences(store, 2)
    for name in "AB":
        add_system(store, name, [(e, name) for e in entries])
    cast = [(first, "a", 1), (first, "a", 2), (second, "b", 1), (second, "neither", 2)]
    add_votes(store, [judgment(e, "A", "B", winner, voter) for e, winner, voter in cast])
    judged = {"entry": first.id, "source_digest": first.source_digest, "judge": "j", "at": NOW}
    scores = [JudgeScore(text_digest=digest(t), score=s, **judged) for t, s in (("A", 1), ("B", 0))]
    store.judge_scores.add("run", scores)
    found = standings(Corpus(store))
    quality = found.quality
    assert (quality.neither, quality.agreement) == (Mean(1 / 4, 4), Mean(1 / 2, 2))
    assert quality.side_a == Mean(2 / 3, 3)
    assert quality.judge_agreement == Mean(1, 2)
    assert not quality.side_bias
    assert found.head_to_head == {("A", "B"): Tally(2, 1, 1), ("B", "A"): Tally(1, 1, 2)}
    assert [snapshot.votes for snapshot in found.history] == [1, 2, 3, 4]
    assert found.history[-1].by_system == found.by_system


@pytest.mark.parametrize(("second_winner", "agreement"), [("b", 1), ("a", 0)])
def test_voters_agree_on_a_text_whichever_side_it_was_on(store, second_winner, agreement):
    (one,) = sentences(store, 1)
    for name in "AB":
        add_system(store, name, [(one, name)])
    first = judgment(one, "A", "B", "a", 1, via="ballot")
    second = judgment(one, "B", "A", second_winner, 2, via="ballot", pair=first.pair)
    add_votes(store, [first, second])
    assert standings(Corpus(store)).quality.agreement == Mean(agreement, 1)


def test_a_table_with_the_better_system_always_first_shows_no_side_bias(store):
    entries = sentences(store, 12)
    for name in "AB":
        add_system(store, name, [(e, name) for e in entries])
    add_votes(store, [judgment(e, "A", "B", "a", via="import") for e in entries])
    quality = standings(Corpus(store)).quality
    assert (quality.side_a.count, quality.side_bias) == (0, False)


def test_differences_leave_out_the_entries_that_one_system_lacks(store):
    easy, hard = sentences(store, 2)
    add_system(store, "good", [(easy, easy.reference), (hard, hard.reference[:4])])
    add_system(store, "picky", [(easy, easy.reference[:-2])])
    found = standings(Corpus(store))
    [differences] = found.differences
    [chrf] = [row for measure, row in differences.rows if measure.label == "chrF"]
    assert (differences.baseline, differences.entries, chrf.before) == ("good", 1, 100)
    assert chrf.after < chrf.before
    assert found.by_system == []


def test_an_empty_benchmark_has_empty_standings(store):
    found = standings(Corpus(store))
    assert found.by_system == found.by_model == found.differences == found.history == []
    assert found.by_type == found.head_to_head == {}
    assert found.verdict.sentence.startswith("Not enough evidence")
