"""One section before and after an edit, with its translations."""

from tests.builders import entry


def text(*blocks):
    return "\n\n".join(blocks)


def code(*lines):
    return "\n".join(["```python", *lines, "```"])


FONT = "plt.rcParams['font.family'] = ['Source Han Serif SC']"
RISES = "Prices rise when the supply of money grows faster than output does."
FALLS = "Prices fall when the supply of money grows slower than output does."
BANKS = "Central banks therefore watch the rate $r$ closely, month after month."
RISES_ZH = "当货币供给的增长快于产出的增长时，价格就会上涨。"
FALLS_ZH = "当货币供给的增长慢于产出的增长时，价格就会下跌。"
BANKS_ZH = "因此，中央银行逐月密切关注利率 $r$。"
REWORDED_ZH = "所以，央行每个月都紧盯着利率 $r$。"

OLD = text("## Prices", RISES, code("import numpy", "n = 10"), BANKS)
NEW = text("## Prices", FALLS, code("import numpy", "n = 20"), BANKS)
OLD_ZH = text("## 价格", RISES_ZH, code("import numpy", FONT, "n = 10"), BANKS_ZH)
NEW_ZH = text("## 价格", FALLS_ZH, code("import numpy", FONT, "n = 20"), BANKS_ZH)
REWRITTEN_ZH = text("## 物价", FALLS_ZH, code("import numpy", "n = 20"), REWORDED_ZH)


def update(old=OLD, new=NEW, translation=OLD_ZH, reference=""):
    old_texts = {"old_source": old, "old_translation": translation}
    return entry("update-1", new, reference, origin="a.md:1", **old_texts)
