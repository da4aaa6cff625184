import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury_scoring.documents import differences as engine
from transjury_scoring.documents.differences import differences


def marked(a, b):
    """Both texts, with each difference in angle brackets."""
    return tuple(
        "".join(f"<{text}>" if differs else text for text, differs in pieces)
        for pieces in differences(a, b)
    )


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("the <rate> rose", "the <ratio> rose"),
        ("物价<上涨>了", "物价<上升>了"),
        ("<価格>が上がる", "<物価>が上がる"),
        ("<कीमत> बढ़ी", "<कीमतें> बढ़ी"),
        ("prices rose< fast>", "prices rose<>"),
        ("见<https://a.org/x?p=1>。", "见<https://a.org/y?p=1>。"),
        ("At <https://a.org/wiki/通货_(经济)>.", "At <https://a.org/wiki/通胀_(经济)>."),
        ("[here](<../en/a.md>)", "[here](<../fr/a.md>)"),
        ("GDP< >增长", "GDP增长"),
    ],
)
def test_whole_words_addresses_and_omissions_are_marked(a, b):
    plain = [text.replace("<", "").replace(">", "") for text in (a, b)]
    assert marked(*plain) == (a, b)


def test_an_omission_is_an_empty_piece():
    _, pieces = differences("物价迅速上涨", "物价上涨")
    assert [piece.is_omission for piece in pieces] == [False, True, False]


def test_decomposed_accents_are_no_difference():
    decomposed = unicodedata.normalize("NFD", "l'été dernier")
    assert marked("l'été dernier", decomposed) == ("l'été dernier", decomposed)


def test_very_long_texts_are_compared_by_line(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_COMPARISONS", 10)
    assert marked("a b\nc d", "a b\nc e") == ("a b\n<c d>", "a b\n<c e>")


PIECES = ["https://", "a", " ", "](", ")", "通货", "😀", "\n", ".", "\ud800", "\0"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(texts, texts)
def test_the_pieces_spell_each_text_and_agree_on_what_is_shared(a, b):
    left, right = differences(a, b)
    assert "".join(piece.text for piece in left) == a
    assert "".join(piece.text for piece in right) == b
    assert [piece for piece in left if not piece.differs] == [
        piece for piece in right if not piece.differs
    ]
