"""A short model-written lecture, and its translations."""

from tests.builders import entry
from transjury.analysis.scorer import Scorer
from transjury.records.config import Config
from transjury_scoring.checks import Rules, check
from transjury_scoring.documents import prose
from transjury_scoring.languages import language

TEMPLATE = """\
---
kernelspec:
  name: python3
---

(growth)=
# {0}

{1}

```{{note}}
{2}
```

$$
k_{{t+1}} = s f(k_t) + (1 - \\delta) k_t \\quad \\text{{{3}}} t \\geq 0
$$ (motion)

* {4}
* {5}

```{{code-cell}} ipython3
---
mystnb:
  figure:
    caption: {6}
    name: fig-path
---
def step(k, s=0.3):
    "{7}"
    return s * k**0.5  # {7}

ax.plot(data['capital'], color='red', label=f'{6} {{k:.2f}}')
ax.set_xlabel('{8}')
plt.show()
```

| {8} | {6} |
|---|---|
| 1950 | 2.5 |

::::{{exercise}} {6}
:label: ex-growth

{9}

:::{{hint}}
{10}
:::
::::
"""
WORDS = {
    "en": """Economic growth
In 1956 {cite}`solow` studied how capital $k_t$ grows; see {doc}`the last lecture <intro>`.
The data come from the [World Bank](https://example.org/data) and are loaded with `pandas`.
for
Households save a fixed share $s$ of their income.
Machines wear out at the rate $\\delta$ in every period.
Capital per worker
Advance one period
Year
Show that the economy converges to a steady state from any positive starting point.
Start from equation {eq}`motion`.""",
    "zh-cn": """经济增长
1956 年，{cite}`solow` 研究了资本 $k_t$ 如何增长；参见 {doc}`上一讲 <intro>`。
数据来自[世界银行](https://example.org/data)，并用 `pandas` 载入。
对于
家庭将收入的固定比例 $s$ 用于储蓄。
机器每期以比率 $\\delta$ 磨损。
人均资本
前进一期
年份
证明经济从任意正的起点出发都会收敛到稳态。
从方程 {eq}`motion` 入手。""",
    "fr": """Croissance économique
En 1956, {cite}`solow` a étudié la croissance du capital $k_t$ ; voir {doc}`le cours <intro>`.
Les données viennent de la [Banque mondiale](https://example.org/data), lues avec `pandas`.
pour
Les ménages épargnent une part fixe $s$ de leur revenu.
Les machines s’usent au taux $\\delta$ à chaque période.
Capital par travailleur
Avancer d’une période
Année
Montrez que l’économie converge vers un état stationnaire depuis tout point de départ positif.
Partez de l’équation {eq}`motion`.""",
    "fa": """رشد اقتصادی
در سال ۱۹۵۶ {cite}`solow` رشد سرمایه $k_t$ را بررسی کرد؛ به {doc}`درس پیشین <intro>` بنگرید.
داده‌ها از [بانک جهانی](https://example.org/data) گرفته و با `pandas` بارگذاری می‌شوند.
برای
خانوارها سهم ثابت $s$ از درآمد خود را پس‌انداز می‌کنند.
ماشین‌ها در هر دوره با نرخ $\\delta$ فرسوده می‌شوند.
سرمایه سرانه
یک دوره به جلو
سال
نشان دهید که اقتصاد از هر نقطه شروع مثبت به حالت پایدار همگرا می‌شود.
از معادله {eq}`motion` شروع کنید.""",
    "ja": """経済成長
1956年に {cite}`solow` は資本 $k_t$ の成長を研究しました。{doc}`前回の講義 <intro>`を参照。
データは[世界銀行](https://example.org/data)のもので、`pandas` で読み込みます。
ただし
家計は所得の一定割合 $s$ を貯蓄します。
機械は毎期 $\\delta$ の率で摩耗します。
一人当たり資本
一期進める
年
任意の正の初期値から経済が定常状態に収束することを示しなさい。
式 {eq}`motion` から始めます。""",
}
LINES = {code: words.split("\n") for code, words in WORDS.items()}
LECTURES = {code: TEMPLATE.format(*lines) for code, lines in LINES.items()}


def report(source, translation, target="zh-cn", origin="en", **allowed):
    return check(source, translation, Rules(language(origin), language(target), **allowed))


def scores(source, translation, target="zh-cn"):
    scorer = Scorer(Config(language_pair={"target": target}), [])
    return scorer.score(entry("paragraph-1", source), translation)


def compliance(matcher, source, translation):
    return matcher.compliance(matcher.find(source), prose(translation))


def kinds(*texts, **options):
    return [finding.kind for finding in report(*texts, **options).findings]


def verdicts(*texts, **options):
    """Return the kind of each fault, and the kind of each warning with a question mark."""
    found = report(*texts, **options).faults_and_warnings
    return [finding.kind + "?" * finding.is_warning for finding in found]
