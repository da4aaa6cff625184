"""Which differences from a glossary are faults. The texts are model-written."""

import pytest

from transjury_scoring.checks import Rules, check
from transjury_scoring.checks.terms import term_findings
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language

TERMS = [
    ("tax rate", "税率"),
    ("VAT", "增值税"),
    ("Laffer curve", "拉弗曲线"),
    ("second derivative", "二阶导数"),
    ("price of land", "土地价格"),
    ("bond", "债券"),
]


def are_warnings(source, translation):
    report = check(source, translation, Rules(language("en"), language("zh-cn")))
    return [one.is_warning for one in term_findings(report, Matcher(TERMS, "en", "zh-cn"))]


@pytest.mark.parametrize(
    ("source", "translation", "is_warning"),
    [
        ("The tax rate rose.", "税收比例上升了。", False),
        ("The bond is sold.", "票据已经售出。", False),
        ("The VAT rose.", "VAT上升了。", True),
        ("Draw the Laffer curve.", "画出Laffer曲线。", True),
        ("Take the second derivative.", "现在求二阶导。", True),
        ("The price of land rose.", "土地的价格上升了。", True),
    ],
)
def test_other_words_are_a_fault_and_a_kept_name_or_a_short_form_is_not(
    source, translation, is_warning
):
    assert are_warnings(source, translation) == [is_warning]


def test_one_word_is_a_fault_in_a_page_that_mostly_follows_the_glossary():
    source = "The bond is strong.\n\nThe bond is old."
    assert are_warnings(source, "这个纽带很牢固。\n\n这个纽带很古老。") == [True, True]
    assert are_warnings(source, "这个债券很坚挺。\n\n这个票据很古老。") == [False]
