import pytest

from tests.scoring.samples import LECTURES, LINES, kinds

EN = LECTURES["en"]
SENTENCE, ZH_SENTENCE = LINES["en"][9], LINES["zh-cn"][9]


@pytest.mark.parametrize(
    ("source", "answer", "kind"),
    [
        (EN, " \n", "empty"),
        (EN, EN, "untranslated"),
        ("Inflation", "Inflation", "untranslated"),
        (SENTENCE, LINES["fr"][9], "language"),
        (f"Prices rise. {SENTENCE}", f"价格上涨。{SENTENCE}", "untranslated"),
        (SENTENCE, ZH_SENTENCE[:10], "truncated"),
        (EN, LECTURES["zh-cn"].partition("$$")[0], "truncated"),
        (EN, LECTURES["zh-cn"].partition("return")[0], "truncated"),
        (SENTENCE, "证明收敛。", "shortened"),
        ("Exercise", "请提供需要翻译的文本。", "refusal"),
        (SENTENCE, "抱歉，这项请求超出了能够处理的范围。", "refusal"),
        (EN, "I'm sorry, but I cannot help with that.", "refusal"),
        (SENTENCE, f"译文：{ZH_SENTENCE}", "commentary"),
        (SENTENCE, f"Here is the translation:\n\n{ZH_SENTENCE}", "commentary"),
        (SENTENCE, f"{ZH_SENTENCE}\n\n希望对你有用！", "added"),
        ("Bond", "债券\n公债", "commentary"),
        ("Bond", "债券是政府或企业为筹集资金而发行的一种有价证券", "commentary"),
        ("Taylor series", "# 泰勒级数", "page"),
        ("Taylor series", "# 泰勒级数\n\n一种展开。\n\n## 定义\n\n见下。", "page"),
        ("Taylor series", "```\n泰勒级数\n```", "wrapped"),
        (EN, f"```markdown\n{LECTURES['zh-cn']}```\n", "wrapped"),
        ("```python\nx\n```", "````markdown\n```python\nx\n```\n````", "wrapped"),
    ],
)
def test_each_is_one_finding(source, answer, kind):
    assert kinds(source, answer) == [kind]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("GDP", "GDP"),
        ("Independent and identically distributed", "独立同分布"),
        ("NumPy", "NumPy"),
        ("NBER", "美国国家经济研究局（NBER）"),
        ("Gross domestic product", "GDP"),
        ("Numeraire", "计价单位（numeraire）"),
        ("$x + y$", "$x + y$"),
        ("```python\nx\n```", "```python\nx\n```"),
        ("Sorry, I cannot solve this equation.", "抱歉，我无法解这个方程。"),
        ("We translate the text into code.", "我们把文字翻译成代码。"),
        ("Numba compiles it to machine code.", "Numba 将其编译为机器码。"),
        ("# Python\n\nWe use Python here.", "# Python\n\n这里我们使用Python。"),
        ("Authors:\n\n* Robert Solow\n* data.csv", "作者：\n\n* Robert Solow\n* data.csv"),
    ],
)
def test_what_only_looks_like_one(source, answer):
    assert kinds(source, answer) == []


@pytest.mark.parametrize(
    ("target", "source", "answer", "found"),
    [
        ("fr", "Hyperinflation", "Hyperinflation", []),
        ("fr", "Monte Carlo", "Monte Carlo", []),
        ("fr", "Markov chain", "Markov chain", ["untranslated"]),
        ("fr", SENTENCE, "We can see that the economy will go to a fixed point.", ["untranslated"]),
        ("fr", SENTENCE, ZH_SENTENCE, ["language"]),
        ("fr", SENTENCE, f"GDP {ZH_SENTENCE}", ["language"]),
        ("fr", "The rate is $0.5$.", "Le taux est $0{,}5$.", []),
        ("fr", SENTENCE, f"Voici la traduction : {LINES['fr'][9]}", ["commentary"]),
        ("fr", SENTENCE, "Désolé, je ne peux pas vous aider sur ce point précis.", ["refusal"]),
        ("fa", "Inflation", "Inflation", ["untranslated"]),
        ("fa", SENTENCE, f"ترجمه: {LINES['fa'][9]}", ["commentary"]),
        ("ja", "Bond", "申し訳ありません。", ["refusal"]),
        ("ja", SENTENCE, LINES["ja"][9][:12], ["truncated"]),
    ],
)
def test_in_other_languages(target, source, answer, found):
    assert kinds(source, answer, target) == found


@pytest.mark.parametrize("target", ["en", "ja"])
def test_a_copied_chinese_source(target):
    assert kinds(f"GDP {ZH_SENTENCE}", f"GDP {ZH_SENTENCE}", target, "zh-cn") == ["untranslated"]
