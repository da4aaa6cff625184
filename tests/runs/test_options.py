import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import entry
from tests.runs.harness import PLAIN_PROMPT, configure
from transjury.records.errors import UserError
from transjury.runs.options import parse_benchmark
from transjury.runs.pull_request import is_trial_file
from transjury.runs.sampling import sample


def test_aliases_need_no_config_and_every_type_is_covered(store):
    options = parse_benchmark("model=claude,openai,gemini", store)
    assert [model.provider for model in options.models] == ["anthropic", "openai", "gemini"]
    assert [prompt.name for prompt in options.prompts] == ["default"]
    assert {each.type for each in options.entries} == {"term", "sentence", "paragraph"}


@pytest.mark.parametrize(
    "words",
    [
        "Model=Claude, OpenAI  Prompt=Action_New TYPE=Terms",
        "model＝claude，openai　prompt＝action-new type＝term",
        "--model=claude-sonnet-5-6,openai prompt=prompts/action-new.txt type=term domain=all",
    ],
)
def test_words_as_people_type_them(words, store):
    typed = parse_benchmark(words, store)
    clean = parse_benchmark("model=claude,openai prompt=action-new type=term", store)
    assert (typed.models, typed.prompts, typed.entries) == (
        clean.models,
        clean.prompts,
        clean.entries,
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("", "Name a model"),
        ("model=claud", "Did you mean 'claude'?"),
        ("model=cpy", "Did you mean 'copy'?"),
        ("model=claude-sonet-5-6", "Did you mean 'claude-sonnet-5-6'?"),
        ("model=claude prompt=acton-new", "Did you mean 'action-new'?"),
        ("model=claude domain=economcs", "Did you mean 'economics'?"),
        ("model=claude dryrun=true", "Did you mean 'dry-run'?"),
        ("model=claude type=sentence domain=mathematics", "No entry has type=sentence domain="),
        ("model=claude repeats=21", "from 1 to 20"),
        ("model=claude base_url=http://127.0.0.1:1", "Unknown option"),
        ("model=claude key_variable=GITHUB_TOKEN", "Unknown option"),
        ("model=http://127.0.0.1:1/v1", "Unknown model"),
        ("model=claude-x/../../files", "Unknown model"),
        ("model=claude prompt=../config", "Unknown prompt"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(words, said, store):
    with pytest.raises(UserError) as caught:
        parse_benchmark(words, store)
    assert said in str(caught.value)


def test_all_mistakes_come_in_one_reply(store):
    with pytest.raises(UserError) as caught:
        parse_benchmark("model=x prompt=y n=0 type=z batch=maybe", store)
    assert len(caught.value.problems) == 5


def test_a_model_newer_than_the_price_list_is_left_to_the_provider(store):
    assert parse_benchmark("model=claude-sonnet-9-1", store).models[0].id == "claude-sonnet-9-1"


@pytest.mark.parametrize(
    "settings", ["parameters: {n: 5}", "parameters: {max_tokens: 9}", "base_url: 'http://a:b@c/'"]
)
def test_config_cannot_slip_past_the_caps_or_hold_a_password(settings, store):
    configure(store, f"models: {{mine: {{provider: openai, id: x, {settings}}}}}")
    with pytest.raises(UserError, match=r"models\.mine"):
        store.config()


def test_only_prompts_and_the_glossary_of_a_pull_request_are_read(store):
    configure(store, "glossary_path: ./terms.json")
    paths = ["prompts/a.txt", "data/glossary.json", "terms.json"]
    others = ["config.yaml", "prompts/a.py", "prompts/old/a.txt", "x/prompts/a.txt"]
    assert [path for path in paths + others if is_trial_file(path, store.config())] == paths


def test_a_pull_request_chooses_its_own_prompts(store):
    changed = parse_benchmark("", store, {"prompts/mine.txt": PLAIN_PROMPT})
    assert {new: old.name for new, old in changed.baselines.items()} == {"mine": "default"}
    glossary = parse_benchmark("", store, {"data/glossary.json": store.glossary_path.read_text()})
    assert set(glossary.baselines) == {"action-new", "action-matches"}
    with pytest.raises(UserError, match="in this pull request"):
        parse_benchmark("", store, {"data/glossary.json": "{"})


def test_parsing_imports_no_sdk(store):
    code = (
        "import sys, pathlib; from transjury.runs.options import *; import transjury.store as s;"
        "parse_benchmark('model=claude', s.Store(pathlib.Path(sys.argv[1])));"
        "print({'anthropic', 'openai', 'genai_prices', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, store.root], text=True) == "set()\n"


MANY = [
    entry(f"{kind}-{n}", domain=f"d{n % 5}")
    for kind, count in (("term", 150), ("sentence", 40), ("paragraph", 10))
    for n in range(count)
]


@given(st.integers(1, 199), st.randoms(use_true_random=True))
def test_a_sample_is_repeatable_nested_and_in_proportion(count, rng):
    chosen = sample(MANY, count)
    assert chosen == sample(rng.sample(MANY, len(MANY)), count + 1)[:count]
    types = Counter(each.type for each in chosen)
    assert abs(types["term"] - 0.75 * count) < 2 and abs(types["paragraph"] - 0.05 * count) < 1
    domains = Counter(each.domain for each in chosen if each.type == "term")
    assert max(domains.values()) - min(domains[f"d{n}"] for n in range(5)) <= 1
