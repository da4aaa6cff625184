import json
import random

import pytest

from tests.builders import add_system, entry, output, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.cost_forecast import CostModel, Costs, Workload
from transjury.analysis.standings import standings

CACHE_WRITE = 0.05


def sized(entry_type, lengths):
    return [
        entry(f"{entry_type}-{number}", f"{number} ".ljust(length, "x"), "译文")
        for number, length in enumerate(lengths)
    ]


TERMS = sized("term", [8 + number % 20 for number in range(310)])
PARAGRAPHS = sized("paragraph", [300 + 17 * number for number in range(100)])


def price(one):
    return 0.001 + 0.00001 * len(one.source)


def model_of(entries, outputs):
    return CostModel(Workload({one.id: one for one in entries}), outputs)


def translated(entries):
    return [(one, "译文") for one in entries]


def shown_costs(store, entry_type=None):
    found = standings(Corpus(store))
    scope = found.by_type[entry_type] if entry_type else found
    return {candidate.name: candidate.cost for candidate in scope.candidates}


@pytest.mark.parametrize("sample", [TERMS[:45] + PARAGRAPHS[:15], TERMS[:60]])
def test_the_cost_covers_entries_that_have_no_output_yet(store, sample):
    store.add_seeded("test", TERMS + PARAGRAPHS)
    add_system(store, "a:p", translated(sample), cost=0.002)
    assert shown_costs(store)["a:p"] == pytest.approx(0.82)


def test_running_a_floor_changes_no_other_price(store):
    store.add_seeded("test", TERMS + PARAGRAPHS)
    add_system(store, "a:p", translated(PARAGRAPHS[:50]), cost=0.002)
    before = shown_costs(store, "paragraph")["a:p"], shown_costs(store)["a:p"]
    add_system(store, "glossary", translated(TERMS + PARAGRAPHS), cost=0)
    assert (shown_costs(store, "paragraph")["a:p"], shown_costs(store)["a:p"]) == before
    assert before[0] == pytest.approx(0.2)


@pytest.mark.parametrize("sample", [TERMS[:10], PARAGRAPHS[:3], TERMS[:4] + PARAGRAPHS[-1:]])
def test_any_sample_gives_the_price_per_call_and_per_length(sample):
    outputs = [output(system(), one, "译文", cost=price(one)) for one in sample]
    model = model_of(TERMS + PARAGRAPHS, outputs)
    assert model.cost(["term"]).dollars == pytest.approx(sum(map(price, TERMS)))
    assert model.cost(["paragraph"]).dollars == pytest.approx(sum(map(price, PARAGRAPHS)))


@pytest.mark.parametrize("size", [2, 5, 100])
def test_a_cache_write_is_paid_once(size):
    first, *rest = PARAGRAPHS[:size]
    paid = {"cost": price(first) + CACHE_WRITE, "cache_write_cost": CACHE_WRITE}
    outputs = [output(system(), first, "译文", **paid)]
    outputs += [output(system(), one, "译文", cost=price(one)) for one in rest]
    cost = model_of(PARAGRAPHS, outputs).cost(["paragraph"])
    assert cost.dollars == pytest.approx(sum(map(price, PARAGRAPHS)) + CACHE_WRITE)
    assert (cost.covers, cost.sample) == ("all 100 paragraphs", size)


@pytest.mark.parametrize(("size", "writers"), [(5, {0}), (5, {3}), (30, {0, 7, 20})])
def test_a_cache_write_that_was_not_recorded_is_found_from_the_tokens(size, writers):
    rng = random.Random(size)
    outputs = []
    for number, one in enumerate(rng.sample(PARAGRAPHS, size)):
        sent, received = 5_000 + len(one.source) // 4, rng.randrange(100, 400)
        cost = (sent - 4_500) * 2e-6 + received * 1e-5 + CACHE_WRITE * (number in writers)
        tokens = {"input_tokens": sent, "output_tokens": received}
        outputs.append(output(system(), one, "译文", cost=cost, **tokens))
    assert model_of(PARAGRAPHS, outputs).cache_write == pytest.approx(CACHE_WRITE)


def test_a_cache_that_never_holds_is_paid_on_every_call():
    paid = {"cost": 0.06, "cache_write_cost": CACHE_WRITE}
    outputs = [output(system(), one, "译文", **paid) for one in PARAGRAPHS[:5]]
    assert model_of(PARAGRAPHS, outputs).cost(["paragraph"]).dollars == pytest.approx(6)


def test_a_batch_is_priced_as_direct_calls():
    outputs = [output(system(), one, "译文", cost=0.001, batched=True) for one in PARAGRAPHS[:5]]
    assert model_of(PARAGRAPHS, outputs).cost(["paragraph"]).dollars == pytest.approx(0.2)


@pytest.mark.parametrize("seed", range(5))
def test_a_full_run_costs_exactly_what_was_paid(seed):
    rng = random.Random(seed)
    outputs = [output(system(), one, "译文", cost=rng.random()) for one in TERMS + PARAGRAPHS]
    cost = model_of(TERMS + PARAGRAPHS, outputs).cost(["term", "paragraph"])
    assert cost.dollars == pytest.approx(sum(one.cost for one in outputs))
    assert cost.covers == "all 410 entries"


def test_noisy_terms_do_not_price_paragraphs_and_the_total_says_so(store):
    store.add_seeded("test", TERMS + PARAGRAPHS)
    rng, made = random.Random(0), system("a:p")
    outputs = [output(made, one, "译文", cost=rng.uniform(0.001, 0.01)) for one in TERMS[:20]]
    store.systems.add(made.id, [made])
    store.outputs.add(made.id, outputs)
    costs = Costs(Corpus(store))
    assert costs.of(made.id, "paragraph").dollars is None
    assert costs.of(made.id) == costs.of(made.id, "term")
    assert costs.covers() == "all 310 terms"


def test_stats_gives_the_cost_of_each_system_and_type(store, cli):
    store.add_seeded("test", TERMS + PARAGRAPHS)
    add_system(store, "a:p", translated(TERMS[:45] + PARAGRAPHS[:15]), cost=0.002)
    add_system(store, "unpriced", translated(TERMS[:5]))
    costs = json.loads(cli("--root", store.root, "stats", "--json").output)["costs"]
    assert costs == {
        "a:p": {"term": 0.62, "paragraph": 0.2},
        "unpriced": {"term": None, "paragraph": None},
    }
