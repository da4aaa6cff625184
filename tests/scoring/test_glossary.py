import pytest

from tests.scoring.samples import compliance
from transjury_scoring.glossary import Matcher

TERMS = [
    ("Matrix", "矩阵"),
    ("Adjacency matrix", "邻接矩阵"),
    ("Rate of return", "收益率"),
    ("Rate of return", "回报率"),
    ("Risk-free", "无风险"),
    ("Bond", "债券"),
    ("US", "美国"),
]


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
    assert compliance(matcher, "The bond's rate of return", "债券的回报率") == 1
    assert compliance(matcher, "The bond's rate of return", "`债券`的收益率") == 0.5
    assert compliance(matcher, "Nothing listed", "无") is None
    assert Matcher([], "en", "zh-cn").find("bond") == []
    assert compliance(Matcher([("矩阵", "matrix")], "zh", "en"), "这些矩阵", "these matrices") == 1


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
    assert compliance(Matcher([("thing", term)], "en", target), "a thing", text) == share


@pytest.mark.parametrize(
    ("code", "rendering", "translation", "is_used"),
    [
        ("ru", "процентная ставка", "Банки конкурируют процентными ставками.", True),
        ("ru", "процентная ставка", "Рост процентных ставок.", True),
        ("ru", "процентная ставка", "Ставка выросла.", False),
        ("de", "Inflation", "Das Inflationsziel wurde verfehlt.", True),
        ("de", "Zinssatz", "Die Leitzinssätze steigen.", True),
        ("de", "Rat", "Die Operation gelang.", False),
        ("fi", "inflaatio", "Inflaatiotavoitteesta jäätiin.", True),
        ("tr", "faiz oranı", "Faiz oranlarından söz etti.", True),
        ("es", "tipo de interés", "Los tipos de interés suben.", True),
        ("pl", "stopa procentowa", "Wzrost stopy procentowej.", True),
        ("fr", "prix", "Le grandprix.", False),
        ("xx", "prix", "Le prix.", True),
    ],
)
def test_a_rendering_counts_in_any_inflection_or_compound(code, rendering, translation, is_used):
    assert Matcher([], "en", code).uses(rendering, translation) is is_used
