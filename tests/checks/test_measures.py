"""MyST features, the alignment rule, the glossary and closeness to a reference."""

import pytest

from tests.checks.samples import LECTURES, LINES
from transjury_scoring import documents
from transjury_scoring.checks.references import misalignments
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language
from transjury_scoring.metrics.chrf import chrf, chrf_signature
from transjury_scoring.metrics.exact import is_exact
from transjury_scoring.metrics.overlap import similarity

TERMS = [
    ("Matrix", "矩阵"),
    ("Adjacency matrix", "邻接矩阵"),
    ("Rate of return", "收益率"),
    ("Rate of return", "回报率"),
    ("Risk-free", "无风险"),
    ("Bond", "债券"),
    ("US", "美国"),
]


def test_features_and_prose():
    assert documents.features(LECTURES["en"]) == ("math", "code", "directives", "roles")
    assert documents.features("It costs $5 or $6.") == ()
    text = "# A *title*\n\nSee [this](http://a.org), $x$ and {doc}`that <b>`.\n\n```\ncode\n```"
    assert documents.prose(text) == "A title\nSee this, and that."


def test_a_new_heading_is_paired_with_nothing():
    source = "## Overview\n\n## Numerical experiments and their limits\n\n## Exercises"
    ours, theirs = documents.parse(source), documents.parse("## 概述\n\n## 练习")
    matches = documents.align(ours, theirs, language("en"), language("zh-cn"))
    assert [[block.text for block in match.target] for match in matches] == [["概述"], [], ["练习"]]


def test_languages_fall_back_by_region():
    assert [language(code).name for code in ("zh-CN", "zh_TW", "fr-ca", "qq")] == [
        *("Simplified Chinese", "Traditional Chinese", "French", "qq")
    ]
    assert language("zh-tw").punctuation == language("zh").punctuation


@pytest.mark.parametrize("target", ["zh-cn", "fr", "fa", "ja"])
def test_sound_references_are_aligned(target):
    for source, reference in zip(LINES["en"], LINES[target], strict=True):
        assert misalignments(source, reference, "sentence", "en", target) == []


@pytest.mark.parametrize(
    ("source", "reference", "entry_type", "problem"),
    [
        (
            "| Good | Units |\n|-|-|\n| $x_1$ | $2$ |\n| $x_2$ | $5$ |",
            "设 $x_1$ 为产量。",
            "paragraph",
            "$x_2$",
        ),
        (
            "| Good | Material per unit | Labour per unit |\n|-|-|-|\n| $x_1$ | 2 | 4 |",
            "工厂希望 $x_1$ 的产量尽可能高，同时满足各项约束。",
            "paragraph",
            "table",
        ),
        ("Both $a$ and $b$ rise.", "$a$ 和 $c$ 都上升。", "sentence", "$b$"),
        ("See {eq}`a`.", "见 {eq}`b`。", "sentence", "{eq}`a`"),
        ("See above.", "见 {eq}`b`。", "sentence", "{eq}`b`"),
        (LINES["en"][9], "收敛。", "sentence", "too short"),
        ("Bond", LINES["zh-cn"][9], "term", "too long"),
    ],
)
def test_misaligned_references_are_refused(source, reference, entry_type, problem):
    assert problem in misalignments(source, reference, entry_type, "en", "zh-cn")[0]


def test_an_acronym_may_be_spelled_out():
    assert misalignments("GDP", "Produit intérieur brut (PIB)", "term", "en", "fr") == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Two adjacency\nmatrices and a matrix", ["Adjacency matrix", "Matrix"]),
        ("Risk free *rates* of return", ["Risk-free", "Rate of return"]),
        ("A vagabond and bonding tell us little", []),
        ("US bonds", ["US", "Bond"]),
        ("`bond`, $\\text{bond}$, {ref}`bond` and [it](http://a.org/bond)", []),
    ],
)
def test_terms_are_whole_words_of_prose(text, found):
    assert [source for source, _ in Matcher(TERMS, "en", "zh-cn").find(text)] == found


def test_compliance():
    matcher = Matcher(TERMS, "en", "zh-cn")
    assert matcher.compliance("The bond's rate of return", "债券的回报率") == 1
    assert matcher.compliance("The bond's rate of return", "`债券`的收益率") == 0.5
    assert matcher.compliance("Nothing listed", "无") is None
    assert Matcher([], "en", "zh-cn").find("bond") == []
    assert Matcher([("矩阵", "matrix")], "zh", "en").compliance("这些矩阵", "these matrices") == 1


@pytest.mark.parametrize(
    ("target", "term", "text", "share"),
    [
        ("fr", "État accessible", "les états accessibles", 1),
        ("fr", "Matrice d'adjacence", "des matrices d’adjacence", 1),
        ("fr", "Produit intérieur brut (PIB)", "le PIB", 1),
        ("fr", "Rente", "une vue différente", 0),
        ("fa", "ماتریس مجاورت", "ماتریس‌های مجاورت", 1),
        ("ja", "マルコフ連鎖", "このマルコフ連鎖は", 1),
    ],
)
def test_translations_may_be_inflected(target, term, text, share):
    assert Matcher([("thing", term)], "en", target).compliance("a thing", text) == share


def test_closeness():
    assert chrf("通胀", "通胀") == 100
    assert chrf("", "通胀") == 0
    assert chrf("abc", "xyz", "abd") == pytest.approx(100 * (2 / 3 + 1 / 2) / 3)
    assert chrf_signature().startswith("chrF2|nrefs:1|case:mixed|eff:yes|nc:6|nw:0")
    assert similarity("通货膨胀", "通胀") == pytest.approx(2 / 3)
    assert is_exact("ＡＲ(1) 过程。", ["AR（1）过程"])
    assert not is_exact("通胀", ["通货膨胀"])
