import pytest

from tests.analysis.benches import add_votes, rated
from tests.builders import add_system, entry, judgment, output, system
from transjury.analysis.corpus import Corpus

THINKING = "<think>It is a term of economics.</think>\n\n通货膨胀"


def store_answer(store, text, source="inflation"):
    term = entry(source=source)
    store.add_seeded("test", [term])
    model = system("alpha:default", prompt_text="Translate: {text}")
    store.systems.add(model.id, [model])
    store.outputs.add(f"{model.id}/all", [output(model, term, text)])
    return term


@pytest.mark.parametrize("text", [THINKING, "It is a term.</think>通货膨胀"])
def test_stored_reasoning_is_no_part_of_the_translation(store, text):
    term = store_answer(store, text)
    assert list(Corpus(store).system_texts(term.id).values()) == ["通货膨胀"]
    assert [stored.text for stored in store.outputs] == [text]


def test_tags_that_the_source_has_are_kept(store):
    term = store_answer(store, THINKING, source="<think>An aside.</think> inflation")
    assert list(Corpus(store).system_texts(term.id).values()) == [THINKING]


def test_a_stored_runaway_answer_is_read_as_cut_off(store):
    term = store_answer(store, "通胀" * 600_000)
    [read] = Corpus(store).outputs[term.id]
    assert (read.status, len(read.text)) == ("truncated", 2_000)


def test_a_vote_on_an_answer_with_its_reasoning_still_counts(store):
    term = store_answer(store, THINKING)
    add_system(store, "beta:default", [(term, "通胀")])
    add_votes(store, [judgment(term, THINKING, "通胀")])
    rows = rated(store)
    assert rows["alpha:default"].rating > rows["beta:default"].rating
