import random
from dataclasses import replace

from tests.builders import entry, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.paired import COST, INTACT, compare, interval, pair_by_entry
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.scored_outputs import score_outputs

ENTRIES = [entry(f"term-{number}", f"word {number}", f"词{number}") for number in range(12)]


def scored(store, entries, **fields):
    outputs = [(one, output(system(), one, one.reference, **fields)) for one in entries]
    return score_outputs(Scorecards(Corpus(store)), outputs)


def test_systems_are_compared_on_the_entries_that_both_have(store):
    before = scored(store, ENTRIES[:10], cost=0.002)
    after = scored(store, ENTRIES[2:], cost=0.001, status="refused")
    entries = pair_by_entry(before, after).values()
    assert len(entries) == 8
    intact = compare(INTACT, entries)
    assert (intact.before, intact.after, intact.conclusion) == (1, 0, "worse")
    assert compare(COST, entries).conclusion == "better"
    assert compare(replace(COST, higher_is_better=True), entries).conclusion == "worse"


def test_a_measure_that_applies_to_no_entry_gives_no_difference(store):
    entries = pair_by_entry(scored(store, ENTRIES), scored(store, ENTRIES)).values()
    assert compare(COST, entries) is None
    assert compare(INTACT, entries).conclusion == "the same"


def test_a_few_changed_entries_are_no_clear_change():
    for changes in ([-1.0], [-1.0] * 3, [0.2] * 5, [1.0] * 7 + [-1.0] * 2):
        for unchanged in (5, 300):
            low, high = interval(changes + [0.0] * unchanged)
            assert -1 <= low < 0 < high <= 1
    assert interval([-1.0] * 8 + [0.0] * 300)[1] < 0
    assert interval([1.0] * 5) is None


def test_intervals_cover_the_true_change():
    rng = random.Random(1)
    samples = ([rng.choice((-1, 0, 0, 1, 1)) * 1.0 for _ in range(40)] for _ in range(60))
    assert sum(low <= 0.2 <= high for low, high in map(interval, samples)) >= 54
