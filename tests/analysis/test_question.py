from datetime import timedelta

import pytest

from tests.builders import NOW, system
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import (
    Question,
    current_question,
    find_system,
    production_system,
    retired_systems,
    systems_in_question,
)
from transjury.records.questions import Comparison
from transjury.records.requests import Cancellation, StoredReport

NAMES = ("big-1:default", "big-1:academic", "small-1:academic", "DeepL Pro v. 2")
MODELS = "models: {big: {provider: openai, id: big-1}}\n"


def corpus_with(store, config=""):
    store.systems.add("all", [system(name) for name in NAMES])
    store.config_path.write_text(MODELS + config)
    return Corpus(store)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("big-1:academic", "big-1:academic"),
        (" BIG:Academic", "big-1:academic"),
        ("big", "big-1:default"),
        ("small-1", "small-1:academic"),
        ("deepl pro v. 2", "DeepL Pro v. 2"),
        ("big:unknown", None),
        ("unknown", None),
    ],
)
def test_a_system_is_found_as_people_type_it(store, typed, found):
    corpus = corpus_with(store, f"production: '{typed}'")
    assert corpus.names.get(find_system(corpus, typed)) == found
    assert production_system(corpus) == find_system(corpus, typed)


def test_a_retired_model_takes_all_its_prompts_with_it(store):
    corpus = corpus_with(store, "retired: [big, DeepL Pro v. 2]")
    retired = {corpus.names[one] for one in retired_systems(corpus)}
    assert retired == set(NAMES) - {"small-1:academic"}


def ask(store, name, names, minute=0, **more):
    systems = tuple(system(one).id for one in names)
    at = NOW + timedelta(minutes=minute)
    store.comparisons.add(name, [Comparison(id=name, words="", systems=systems, at=at, **more)])


def names_in_question(corpus):
    return [corpus.names[one] for one in systems_in_question(corpus, current_question(corpus))]


def test_with_no_comparison_the_question_is_every_system_in_the_running(store):
    store.systems.add("floor", [system("copy", kind="floor")])
    corpus = corpus_with(store, "production: DeepL Pro v. 2\nretired: [small-1]")
    assert names_in_question(corpus) == ["DeepL Pro v. 2", "big-1:academic", "big-1:default"]


def test_the_newest_comparison_is_the_question_and_production_is_in_it(store):
    corpus = corpus_with(store, "production: big")
    ask(store, "9", ["small-1:academic"])
    ask(store, "10", ["DeepL Pro v. 2"], minute=1, types=("sentence",))
    assert names_in_question(corpus) == ["big-1:default", "DeepL Pro v. 2"]
    assert current_question(corpus).entry_filter.describe() == "type=sentence"


def test_cancelling_a_comparison_does_not_bring_back_the_one_that_it_replaced(store):
    corpus = corpus_with(store)
    ask(store, "9", NAMES[:2])
    ask(store, "10", NAMES[2:], minute=1)
    store.cancellations.add("10", [Cancellation(request="10", reason="cancel_command", at=NOW)])
    assert current_question(corpus) == Question()


def test_a_comparison_whose_run_was_cancelled_replaces_nothing(store):
    corpus = corpus_with(store)
    ask(store, "9", NAMES[:2])
    ask(store, "10", NAMES[2:], minute=1)
    store.cancellations.add("10", [Cancellation(request="10", reason="cancel_command", at=NOW)])
    store.add_report(StoredReport(request="10", state="cancelled", markdown="", at=NOW))
    assert current_question(corpus).id == "9"
