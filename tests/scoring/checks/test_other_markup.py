"""Markup that the sample lecture lacks. All of it is model-written."""

import pytest

from tests.scoring.samples import kinds

TABLE = "| a | b |\n|-|-|\n| {} | {} |"
LIST_TABLE = "```{{list-table}}\n* - $x$\n  - {}\n```"
CSV = "```{{csv-table}} $x$\n$a$, 12.5\n{}\n```"
TOC = "```{{toctree}}\n{}\n```"
PYTHON, JULIA, R = (f"```{name}\n{{}}\n```" for name in ("python", "julia", "r"))
LONG = "Firms choose prices before they observe demand. As a result, money has real effects."
FIRST, SECOND = "企业在观察到需求之前就确定价格。", "因此，货币具有实际效应。"
NAMED = "# {}\n\n```python\nimport pandas\n```"


def both(template, old, new):
    return template.format(old), template.format(new)


@pytest.mark.parametrize(
    ("source", "answer", "kind"),
    [
        (TABLE.format("-1.5", 2), TABLE.format("1.5", 2), "table"),
        (TABLE.format("2.4", 2), TABLE.format("24", 2), "table"),
        (TABLE.format(1, 2), TABLE.format(2, 1), "table"),
        (*both(LIST_TABLE, 2, 3), "table"),
        (*both(CSV, "$b$, 1", "$b$, 7"), "table"),
        (*both(CSV, "$b$, 1", ""), "table"),
        (*both(TOC, "intro", "介绍"), "directive"),
        (*both("```{{eval-rst}}\n.. autoclass:: a.{}\n```", "b", "c"), "directive"),
        (*both("```{{index}} {}\n```", "single: Bond", "单个：债券"), "directive"),
        (*both("```{{raw}} html\n<p>{}\n```", "</p>", ""), "html"),
        (*both('<div class="{}"></div>', "note", "注释"), "html"),
        ("Press <kbd>F1</kbd> now.", "现在按 <kbd>F1 键。", "html"),
        (*both('+++ {{"tags": ["{}"]}}', "remove-cell", "删除"), "option"),
        ("A ![chart](a.png) here.", "这里有[图](a.png)。", "link"),
        ("Policy\n: A rule of action.", "策略\n：行动的规则。", "list"),
        (*both(r"$$\left( x {})$$", r"\right", ""), "math"),
        (
            *both(PYTHON, "print('{} of {}'.format(a, b))", "print('{} 个'.format(a, b))"),
            "code_string",
        ),
        (*both(PYTHON.format("m = '{}'\nx = m == 'exact'"), "exact", "精确"), "code_string"),
        (*both(PYTHON.format('def f():\n{}"Doc"\n    pass'), "    ", ""), "code"),
        (*both(JULIA, "plot(x, legend = :top)", "plot(x, legend = :left)"), "code"),
        (*both(JULIA, 'println("Step $n")', 'println("第 $步")'), "code_string"),
        ("Output fell by 5% that year.", "当年产出下降了 8%。", "number"),
        (f"{LONG[:-1]} on output.", FIRST, "shortened"),
        (
            "Run it:\n\n```python\n# Start\nx = 1\n\ny = 2\n```\n\n## Results\n\nIt is $x$.",
            "运行：\n\n# 开始\nx = 1\n\ny = 2\n```\n\n## 结果\n\n结果是 $x$。",
            "unclosed_fence",
        ),
        ("Here is one way to do it.", "……", "truncated"),
        (
            f"{LONG} So rules are of use to all.",
            f"{FIRST}{SECOND}So rules are of use to all.",
            "untranslated",
        ),
        (LONG, f"{FIRST}{SECOND}<|im_end|>", "added"),
        (LONG, f'{{"text": "{FIRST}{SECOND}"}}', "added"),
        (LONG, f"{FIRST}{FIRST}{SECOND}", "added"),
        (LONG, f"{FIRST}因此，货币具有效应效应效应效应效应。", "added"),
        (LONG, f"中文：{FIRST}{SECOND}", "commentary"),
        (LONG, f"{FIRST}{SECOND}希望对您有帮助！", "commentary"),
        (LONG, "关于货币政策的这个问题，我暂时无法给出回答，请谅解。", "refusal"),
        ("Marginal cost", "边际成本：多产一件的成本", "commentary"),
        ("(a)=\n$x$", "（a）=\n\n$x$", "missing"),
    ],
)
def test_one_fault_is_one_finding(source, answer, kind):
    assert kinds(source, answer) == [kind]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (TABLE.format("-1.5", "1,000"), TABLE.format("−1,5", "1000")),
        (TABLE.format("10,000", 2), TABLE.format("1 万", 2)),
        both(TOC, "Start <intro>", "开始 <intro>"),
        both("```{{index}} {}\n```", "single: Bond", "single: 债券"),
        both(R, 'plot(x, main = "Fit", xlab = "t")', 'plot(x, main = "拟合", xlab = "时间")'),
        both(JULIA, 'println("Step $n of it")', 'println("第 $n 步")'),
        ("One<br>and <b>two</b>.", "一和**二**。"),
        (LONG, f"{FIRST[:-1]}，{SECOND}"),
        ("The compiler makes machine code of it.", "编译器把它翻译成机器码。"),
        ("We cannot observe effort.", "我们无法观察到努力程度。"),
        (
            "See:\n\n* [Python for Data](a.md)\n* Numba",
            "参见：\n\n* [Python for Data](a.md)\n* Numba",
        ),
        both("```{{prf:lemma}} Neumann\n{}\n```", "It converges.", "它收敛。"),
        both(NAMED + "\n\n## Pandas", "Tables", "表格"),
    ],
)
def test_what_a_translator_may_do(source, answer):
    assert kinds(source, answer) == []
