import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury.dataset.seeding import sentences
from transjury_scoring.documents import Block
from transjury_scoring.documents.sentences import is_whole_sentence
from transjury_scoring.languages import language


def split(text, code="en"):
    return sentences.split(Block("paragraph", 1, 1, text), language(code))


@pytest.mark.parametrize(
    ("code", "pieces"),
    [
        ("en", ["Prices rise.", "Do wages follow?", "They do."]),
        ("en", ["Take $x = 1. Y = 2$ as given.", "Call `a. B` next."]),
        ("en", ["Prof. Sargent and J. M. Keynes agree, e.g. In Fig. 2."]),
        ("en", ["See [Vol. One. Two](https://example.org/a.B) first.", "$x$ is fixed."]),
        ("en", ["It fell (by a lot. Really) in 1930.", "Output was 3.5 percent lower."]),
        ("fr", ["Les prix montent.", "Évidemment, M. Dupont le sait."]),
        ("fa", ["قیمت‌ها بالا می‌رود.", "آیا دستمزد هم بالا می‌رود؟"]),
    ],
)
def test_sentences_are_split_only_where_they_end(code, pieces):
    assert split(" ".join(pieces), code) == pieces


def test_wrapped_lines_are_joined_as_the_language_joins_words():
    assert split("Prices\n  rise.") == ["Prices rise."]
    assert split("物价\n上涨。工资\n$w$ 不变。", "zh-cn") == ["物价上涨。", "工资 $w$ 不变。"]


@pytest.mark.parametrize("text", ["The price is", "where $x$ is fixed.", "It is **not. "])
def test_a_fragment_is_not_whole(text):
    assert not is_whole_sentence(text.strip())


@given(st.text("aB.。$`()[]*\\ \n?", max_size=60))
def test_splitting_loses_nothing(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())
