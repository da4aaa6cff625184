import pytest

from tests.builders import system
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import find_system, production_system, retired_systems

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
