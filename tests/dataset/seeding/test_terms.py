"""`seed glossary`, `seed contexts`, and the completion of a new entry."""

import json

import pytest

from tests.builders import entry
from transjury.analysis.corpus import Corpus
from transjury.dataset.completion import complete
from transjury.records.entries import Context


@pytest.fixture
def seed_glossary(store, cli):
    def run(*rows, target="zh-cn"):
        terms = [dict(zip(("en", target, "context"), row, strict=False)) for row in rows]
        (store.root / "terms.json").write_text(json.dumps({"terms": terms}))
        store.config_path.write_text(
            f"language_pair: {{target: {target}}}\nglossary_path: terms.json\n"
            "domains: [economics, linear-algebra, other]"
        )
        return cli("--root", store.root, "seed", "glossary")

    return run


def test_glossary_terms_become_entries_in_the_domain_of_their_context(store, seed_glossary):
    said = seed_glossary(
        ("Seigniorage", "Seigneuriage", "monetary economics"),
        ("Rank", "Rang", "Linear Algebra"),
        ("rank", "Ordre"),
        ("Irving Fisher", "Irving Fisher", "economist name"),
        target="fr",
    )
    assert {(e.source, e.domain, e.alternatives) for e in store.entries().values()} == {
        ("Seigniorage", "economics", ()),
        ("Rank", "linear-algebra", ("Ordre",)),
        ("Irving Fisher", "other", ()),
    }
    assert "for 1 of them, now filed under 'other'" in said.output


def test_a_term_already_held_is_left_alone(store, seed_glossary):
    store.add_seeded("own", [entry()])
    assert "Nothing new" in seed_glossary(("Inflation", "通胀")).output
    assert list(store.entries().values()) == [entry()]


def test_an_explanation_in_place_of_a_rendering_is_skipped_and_named(store, seed_glossary):
    said = seed_glossary(("Tax", "政府为了提供公共服务而依法向个人和企业强制征收的款项"))
    assert "Skipped 'Tax'" in said.output
    assert not store.entries()


def test_without_a_glossary_the_setting_is_named(store, cli):
    said = cli("--root", store.root, "seed", "glossary")
    assert said.exit_code == 2
    assert "glossary_path" in said.output


def test_passages_seeded_earlier_are_linked_to_the_new_terms(store, seed, seed_glossary):
    seed(
        one=(
            "High inflation wipes out the savings of the middle class.",
            "高通胀会吞噬中产阶级的储蓄。",
        )
    )
    seed_glossary(("inflation", "通胀"))
    term, sentence = store.entries().values()
    assert sentence.key_terms == (term.id,)


def test_contexts_are_whole_sentences_with_their_math_and_stop_at_five(store, cli, tmp_path):
    own = Context(text="My own sentence on inflation.")
    store.add_seeded("own", [entry(contexts=(own,)), entry("term-2", "money", "货币")])
    with_math = "Printing money at rate $\\mu. M_t$ raises the level of prices in the long run."
    (tmp_path / "a.md").write_text(
        f"Nothing here. {with_math}\n\nThe demand for money is given by the following formula\n\n"
        "```\nA sentence about money inside a block of code is not running text.\n```\n\n"
        "High inflation wipes out the savings of the middle class.\n\n"
        "Central banks usually aim for inflation of about two percent.\n\n"
        "Wage contracts are sometimes indexed to last year's inflation.\n\n"
        "Nobody in the country had foreseen so much inflation that winter.\n\n"
        "A war can bring inflation even where the budget looks balanced.\n"
    )
    cli("--root", store.root, "seed", "contexts", tmp_path)
    first = store.entries()
    assert len(first["term-1"].contexts) == 5
    assert first["term-1"].contexts[0] == own
    assert first["term-2"].contexts == (Context(text=with_math, origin=f"{tmp_path.name}/a.md:1"),)
    assert ": 0." in cli("--root", store.root, "seed", "contexts", tmp_path).output
    assert store.entries() == first


@pytest.mark.parametrize(
    ("entry_id", "source", "difficulty"),
    [
        ("term-9", "tax", "basic"),
        ("term-9", "opportunity cost", "intermediate"),
        ("term-9", "subgame perfect equilibrium", "advanced"),
        ("sentence-9", "Inflation is high.", "basic"),
        ("sentence-9", "Inflation $\\pi$ is high.", "intermediate"),
        ("sentence-9", "Inflation $\\pi$ is high in {eq}`a`, says `f`.", "advanced"),
    ],
)
def test_difficulty_follows_the_documented_rule(store, entry_id, source, difficulty):
    store.add_seeded("own", [entry()])
    assert complete(entry(entry_id, source), Corpus(store)).difficulty == difficulty


def test_completion_keeps_a_chosen_difficulty_and_finds_terms_only_in_prose(store):
    store.add_seeded("own", [entry(), entry("term-2", "bond", "债券")])
    new = entry("sentence-1", "Bonds pay `inflation`.", difficulty="intermediate")
    done = complete(new.model_copy(update={"difficulty": "advanced"}), Corpus(store))
    assert (done.difficulty, done.features, done.key_terms) == ("advanced", ("code",), ("term-2",))


def test_a_sentence_in_another_language_is_no_context(store, cli, tmp_path):
    store.add_seeded("own", [entry("term-2", "GDP", "国内生产总值")])
    (tmp_path / "a.md").write_bytes("这个国家的 GDP 在过去十年里增长得非常缓慢。".encode())
    cli("--root", store.root, "seed", "contexts", tmp_path)
    assert not store.entries()["term-2"].contexts
