import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import entry
from transjury.analysis.corpus import Corpus
from transjury.glossary.evidence import PublishedPassage
from transjury.glossary.review import review
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury_scoring.variants import Segment, count_renderings

SOURCE = """# Chains

A Markov chain has states.

We simulate the Markov chain,
and then a second Markov chain.

```python
markov_chain = "Markov chain"
```

Markov chains forget their past.

The interest rate rose.

The real interest rate fell.
"""
TRANSLATION = """# 链

马尔可夫链具有状态。

我们先模拟它，
也就是这条马尔科夫链。

```python
markov_chain = "Markov chain"
```

马尔科夫链会忘记过去。

利率上升了。

实际利率下降了。
"""
TERMS = {"Markov chain": "马尔可夫链", "interest rate": "利率", "real interest rate": "实际利率"}


def variants(pairs, known, target):
    segments = [Segment(source, text, f"line {n}") for n, (source, text) in enumerate(pairs)]
    counted = count_renderings(segments, known, "en", target)
    return {each.term: {one.text: one.count for one in each.variants} for each in counted}


@pytest.fixture
def run(cli, store, tmp_path):
    terms = [GlossaryTerm(source=source, target=target) for source, target in TERMS.items()]
    store.save_glossary(Glossary(terms=terms))
    texts = {"en": SOURCE, "zh": TRANSLATION, "tidy": TRANSLATION.replace("科夫", "可夫")}
    for name, text in texts.items():
        (tmp_path / name / "part").mkdir(parents=True)
        (tmp_path / name / "part" / "chains.md").write_text(text, encoding="utf-8")
    return lambda *words: cli("--root", store.root, *words)


def test_the_command_lists_each_rendering_with_its_lines(run, tmp_path):
    words = ("glossary", "variants", tmp_path / "en", tmp_path / "zh")
    [row] = json.loads(run(*words, "--json").output)
    assert row["term"] == "Markov chain"
    assert [tuple(variant.values()) for variant in row["variants"]] == [
        ("马尔科夫链", 2, ["part/chains.md:6", "part/chains.md:12"], False),
        ("马尔可夫链", 1, ["part/chains.md:3"], True),
    ]
    shown = run(*words).output
    assert "1 * 马尔可夫链   part/chains.md:3" in shown and "1 of the 3 terms" in shown
    assert (
        run("glossary", "variants", tmp_path / "en", tmp_path / "tidy", "--json").output == "[]\n"
    )


def test_a_comparison_counts_each_systems_inconsistent_terms(run, tmp_path):
    run("import", "documents", tmp_path / "en")
    for name in ("zh", "tidy"):
        run("import", "outputs", tmp_path / name, "--system", name)
    shown = run("compare", "zh", "tidy", "judge=false").output
    [row] = [line for line in shown.splitlines() if "Inconsistent terms" in line]
    assert row.split()[2:5] == ["1", "0", "−1"]


def test_the_review_names_the_renderings_and_covers_term_entries(run, store):
    store.add_seeded("terms", [entry("term-1", "price level", "价格水平")])
    texts = ["马尔可夫链有状态。", "马尔可夫链很常见。", "这是马尔科夫链。"]
    passages = [PublishedPassage(f"a.md:{n}", f"Markov chain {n}", t) for n, t in enumerate(texts)]
    passages.append(PublishedPassage("a.md:9", "The price level.", "物价水平。"))
    found = review(Corpus(store), passages)
    [proposal] = found.proposals["inconsistent"]
    assert [(one.text, one.count) for one in proposal.term.variants] == [
        ("马尔可夫链", 2),
        ("马尔科夫链", 1),
    ]
    assert "<code>马尔科夫链</code> ×1" in found.markdown
    assert found.proposals["addition"][0].term.variants[0].text == "物价水平"


def test_inflections_and_compounds_are_not_variants():
    pairs = [
        ("The interest rate rose.", "Der Zinssatz stieg."),
        ("Interest rates fell.", "Die Zinssätze fielen."),
        ("The key interest rate stays.", "Der Leitzinssatz bleibt."),
    ]
    assert variants(pairs, {"interest rate": ["Zinssatz"]}, "de") == {
        "interest rate": {"Zinssatz": 3}
    }


def test_a_rendering_with_other_letters_is_found_by_its_company():
    pairs = [
        ("The array is empty.", "Le tableau est vide."),
        ("We sort the array.", "Nous trions la matrice."),
        ("Each array has a shape.", "Chaque matrice a une forme."),
        ("Copy two arrays first.", "Copiez deux matrices au début."),
        ("We sort the list.", "Nous trions la liste."),
        ("It is an array, so it has a length.", "Il a donc une longueur."),
    ]
    assert variants(pairs, {"array": ["tableau"]}, "fr") == {"array": {"matrice": 3, "tableau": 1}}


def test_a_neighbour_of_the_term_is_not_its_rendering():
    pairs = [(f"The bond matures in year {n}.", f"它在第{n}年到期。") for n in range(4)]
    pairs += [("The bond is safe.", "债券很安全。"), ("The loan matures.", "贷款到期了。")]
    assert variants(pairs, {"bond": ["债券"]}, "zh-cn") == {"bond": {"债券": 1}}


def test_a_word_that_only_sometimes_stands_beside_a_variant_is_no_part_of_it():
    starts = ["与", "与", "比", "先看", "再看", "又看"]
    pairs = [("It has a normal distribution.", f"{start}常态分布。") for start in starts]
    pairs += [("The Gaussian is smooth.", "常态分布很平滑。")] * 7
    assert variants(pairs, {"normal distribution": ["正态分布"]}, "zh-cn") == {
        "normal distribution": {"常态分布": 6}
    }


def test_a_word_that_mostly_stands_beside_a_variant_is_a_part_of_it():
    pairs = [(f"Corporate bond {n}.", f"企业债券{n}。") for n in range(3)]
    pairs += [("This corporate bond.", "这种债券。"), ("A corporate bond.", "公司债券。")]
    pairs += [("The bond is safe.", "债券很安全。")] * 3
    assert variants(pairs, {"corporate bond": ["公司债券"]}, "zh-cn") == {
        "corporate bond": {"企业债券": 3, "公司债券": 1}
    }


def test_a_term_that_is_left_in_english_is_a_variant():
    pairs = [("GDP grew.", "GDP增长了。"), ("GDP fell.", "国内生产总值下降了。")]
    assert variants(pairs, {"GDP": ["国内生产总值"]}, "zh-cn")["GDP"] == {
        "国内生产总值": 1,
        "GDP": 1,
    }


@given(
    st.lists(
        st.tuples(st.sampled_from(["折现因子", "贴现因子"]), st.text("我们的，a 1", max_size=4))
    )
)
def test_every_use_is_counted_once(uses):
    pairs = [("The discount factor.", f"{before}，{text}。") for text, before in uses]
    counted = variants(pairs, {"discount factor": ["贴现因子", "折现因子"]}, "zh-cn")
    texts = [text for text, _ in uses]
    assert counted.get("discount factor", {}) == {text: texts.count(text) for text in texts}
