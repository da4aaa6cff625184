import pytest

from tests.scoring.samples import LECTURES, LINES, kinds, report, scores

TARGETS = ["zh-cn", "fr", "fa", "ja"]
EN, ZH = LECTURES["en"], LECTURES["zh-cn"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_good_translation_is_clean_in_both_directions(target):
    assert kinds(EN, LECTURES[target], target) == []
    assert kinds(LECTURES[target], EN, "en", origin=target) == []


def test_an_unlisted_language_is_still_checked():
    assert kinds(EN, LECTURES["fr"], "gsw") == []
    assert kinds(EN, EN, "gsw") == ["untranslated"]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("name: python3", "name: julia", "front_matter"),
        ("(growth)=\n", "", "missing"),
        ("(growth)=", "(growth-zh)=", "target"),
        ("=\n# ", "=\n## ", "heading"),
        ("=\n# ", "=\n#", "heading"),
        ("`solow`", "`swan`", "citation"),
        ("<intro>", "<outro>", "role"),
        ("{eq}`", "{ref}`", "role"),
        ("$k_t$", "$k_s$", "inline_math"),
        ("$k_t$", "k_t", "inline_math"),
        ("$k_t$", "$k_t", "inline_math"),
        ("org/data", "org/date", "link"),
        ("](https://example.org/data)", "]（https://example.org/data）", "link"),
        ("`pandas`", "`panda`", "inline_code"),
        ("{note}", "{注意}", "directive"),
        ("{code-cell}", "{代码}", "directive"),
        ("ipython3", "julia", "directive"),
        ("\n```\n\n$$", "\n\n$$", "unclosed_fence"),
        ("show()\n```", "show()", "unclosed_fence"),
        ("$$ (motion)", "", "unclosed_fence"),
        ("$$ (motion)", "```", "math_fence"),
        ("$$ (motion)", "$$", "option"),
        ("(1 - ", "(1 + ", "math"),
        ("fig-path", "fig-road", "option"),
        (":label: ex-growth\n", "", "option"),
        ("k**0.5", "k**0.6", "code"),
        ("plt.show()\n", "", "code"),
        ("    return", "return", "code"),
        ("'red'", "'rouge'", "code_string"),
        ("['capital']", "['资本']", "code_string"),
        ("label=f'", "label='", "code_string"),
        ("| 2.5 |", "| 2.6 |", "table"),
        ("| 1950 | 2.5 |\n", "", "missing"),
        ("\n* ", "\n\n", "list"),
    ],
)
def test_one_fault_is_one_finding(target, old, new, kind):
    assert old in LECTURES[target]
    assert kinds(EN, LECTURES[target].replace(old, new, 1), target) == [kind]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("line", [1, 2, 4, 9])
def test_one_paragraph_left_in_the_source_language(target, line):
    text = LECTURES[target].replace(LINES[target][line], LINES["en"][line])
    assert kinds(EN, text, target) == ["untranslated"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_lost_note_does_not_shift_the_blocks_after_it(target):
    text = LECTURES[target].replace(f"```{{note}}\n{LINES[target][2]}\n```\n", "")
    (finding,) = report(EN, text, target).findings
    assert (finding.kind, finding.source_line, finding.expected) == ("missing", 11, "```{note}")


def test_a_finding_says_where_and_what():
    (finding,) = report(EN, "\n" + ZH.partition("---\n\n")[2].replace("0.5", "2")).findings[1:]
    assert (finding.line, finding.source_line) == (27, 31)
    assert "k**0.5" in finding.expected and "k**2" in finding.found


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n\n", "  \n\n\n"),
        lambda text: text.replace("，", "，\n"),
        lambda text: text.replace("```", "~~~"),
        lambda text: text.replace("* ", "- ").replace("s - k", "s * k"),
        lambda text: text.replace(
            "python3\n---\n\n", "python3\ntranslation:\n  title: 增长\n---\n"
        ),
        lambda text: text.replace("(growth)=", "% 译者的备忘\n\n(growth)="),
    ],
)
def test_layout_is_free(change):
    assert kinds(EN, change(ZH)) == []


def test_a_block_that_moved_is_one_finding():
    code, formula = "```python\nx = 1\n```\n\n", "$$\na = b\n$$\n\n"
    assert kinds(code + formula, formula + code) == ["moved"]


def test_text_that_fell_out_of_a_directive():
    source = "```{note}\nPrices rise.\n\nWages follow them.\n```"
    assert kinds(source, "```{note}\n价格上涨。\n```\n\n工资随之上涨。") == ["nesting"]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Divide $a$ by $b$.", "用 $b$ 去除 $a$。"),
        ("Take product $1$ first.", "先看产品 1。"),
        ("If $A$ is square, then $A$ has a trace.", "如果 $A$ 是方阵，它就有迹。"),
        ("Suppose that $r = .4$ holds.", "假设 $r = 0.4$ 成立。"),
        ("Take the $n^{th}$ row of {math}`A`.", "取 $A$ 的第 $n$ 行。"),
        (r"$$\bar{x} \le γ \cr y.$$", r"$$ \overline x \leq \gamma \\ y $$"),
        ("It costs $5 here and $10 there.", "这里卖 5 美元，那里卖 10 美元。"),
        ("It costs $5 per unit of $x$.", "每单位 $x$ 售价 5 美元。"),
        ("See {cite}`a,b` for more.", "详见 {cite}`b, a`。"),
        ("See {term}`inflation`.", "参见 {term}`通胀 <inflation>`。"),
        ("In the 1930s it reached 100,000.", "它在 20 世纪 30 年代达到 10 万。"),
        (
            "Prices rose for ten years in a row.\n\nWages did not keep up with them at all.",
            "物价连续十年上涨。工资则完全没有跟上。",
        ),
        (
            "Then $v$ is an eigenvector of the matrix $A$ if\n\n$$\nAv = v\n$$",
            "如果\n\n$$\nAv = v\n$$\n\n那么 $v$ 是矩阵 $A$ 的特征向量。",
        ),
        ("Steps:\n\n    * Draw a new location.", "步骤：\n\n    * 抽取一个新位置。"),
    ],
)
def test_what_a_good_translator_changes(source, translation):
    assert kinds(source, translation) == []


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("If $A$ is square, then $A$ has a trace.", "如果 $A$ 是方阵，则 A 有迹。", "inline_math"),
        ("If $A$ is square, then $A$ has a trace.", "如果 $A$ 是方阵，则  有迹。", "inline_math"),
        ("Take product $1$ first.", "先看产品 12。", "inline_math"),
        ("It began in 1789.", "它始于 1798 年。", "number"),
        ("A claim.[^a]\n\n[^a]: Proof.", "一个论断。\n\n[^a]: 证明。", "footnote"),
        ("See [this][a].\n\n[a]: http://a.org", "见[此处][b]。\n\n[a]: http://a.org", "link"),
        ("![A plot](a.png)", "![一幅图](b.png)", "link"),
        ("Version {{ number }} is out.", "版本 {{ 编号 }} 已发布。", "substitution"),
        ("<div><b>Note</b></div>", "<div>注意</div>", "html"),
        ("1. Draw\n2. Repeat", "1. 抽样\n\n* 重复", "list"),
        ("```{figure} a.png\n```", "```{figure} 图.png\n```", "directive"),
        ("```{prf:theorem} On $x$\n```", "```{prf:theorem} 关于 $y$\n```", "inline_math"),
        ("```{math}\nx\n```", "```{math}\nx\n$$", "math_fence"),
        ("```{math}\nx\n```", "```{math}\n$$x$$\n```", "math_fence"),
        ("$$\n\\text{if $x > 0$}\n$$", "$$\n\\text{若 $x < 0$}\n$$", "math"),
        ("\\begin{align}\na\n\\end{align}", "\\begin{align}\nb\n\\end{align}", "math"),
    ],
)
def test_other_markup(source, translation, kind):
    assert kinds(source, translation) == [kind]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Here $x, y$ are prices.", "这里 $x$ 和 $y$ 是价格。"),
        ("Suppose that $r = .4$ holds.", "假设 $r$ 等于 $0.4$。"),
        ("Two steps: - draw $x$ - compute the mean", "两个步骤：\n- 抽取 $x$\n- 计算均值"),
        ("| Year | Rate | |---|---| | 1 | 2 |", "| 年份 | 利率 |\n|---|---|\n| 1 | 2 |"),
        ("We set $$x = 1$$ at the start.", "开始时我们设\n$$\nx = 1\n$$"),
    ],
)
def test_a_split_formula_or_a_new_layout_is_a_warning(source, translation):
    result = report(source, translation)
    assert result.ok and len(result.warnings) == 1


def test_bold_that_will_not_render_is_a_warning():
    result = report("**Claim:** it holds.", "**论断：**它成立。")
    assert result.ok and [warning.kind for warning in result.warnings] == ["emphasis"]


def test_swapped_links_and_whole_kinds_can_be_allowed():
    text = ZH.replace("example.org/data", "example.net/wiki")
    assert kinds(EN, text, allow_links=("example.net",)) == []
    assert kinds(EN, text, ignore=("link",)) == []
    assert kinds(EN, text, allow_links=("other.cn",)) == ["link"]


def five(result):
    return (
        result.directive_balance,
        result.fence_consistency,
        result.code_block_integrity,
        result.fullwidth_punctuation,
        result.directive_spacing,
    )


def test_the_five_scores():
    assert five(scores(EN, ZH)) == (True, True, True, 1, 1)
    assert five(scores(EN, "")) == (False, False, False, None, None)
    assert five(scores("inflation", "通胀")) == (None,) * 5
    assert five(scores(EN, LECTURES["fr"], "fr")) == (True, True, True, None, None)
    assert five(scores(EN, ZH.replace("$$ (motion)", "```")))[1] is False
    assert five(scores(EN, ZH.replace("0.5", "0.6")))[:3] == (True, True, False)


def test_style_is_scored_and_is_no_fault():
    source = "By {eq}`a` and {eq}`b`, J. Smith gets 3.5."
    result = scores(source, "由{eq}`a` 和 {eq}`b`, J. Smith 得到 3.5, 证毕。")
    assert result.ok
    assert (result.fullwidth_punctuation, result.directive_spacing) == (0.3333, 0.5)
