"""A finding marks the line that is wrong. All cases are model-written."""

import pytest

from tests.scoring.samples import report

EN = ("Prices rise in the spring.", "Wages follow them later.", "Rents stay the same.")
ZH = ("价格在春季上涨。", "工资随后跟进。", "租金保持不变。")
CODE = "```python\na = 1\nb = 2\nc = f(\n    3,\n    4,\n    5)\n```"


def lines(source, translation):
    found = report(source.format(*EN), translation.format(*ZH)).findings
    return [finding.line for finding in found]


@pytest.mark.parametrize(
    ("page", "old", "new", "expected"),
    [
        ("{}\n\n$$\na = b \\\\\nc = d \\\\\ne = f\n$$", "= d", "= x", [5]),
        ("{}\n\n$$\na = b + 1\nc = d\n$$", " + 1", "", [4]),
        ("```{{math}}\n:label: a\n\nx = 1\n```", "1", "2", [4]),
        ("```{{figure}} a.png\n:name: a\n:width: 5\n```", "5", "6", [3]),
        ("---\ntitle: A\nlayout: home\n---\n\n{}", "home", "page", [3]),
        ("```{{toctree}}\nintro\ngrowth\n```", "growth", "增长", [3]),
        ("<div>\n<p>\n<b>a</b>\n</p>\n</div>", "</b>", "", [3]),
        ("{}\n{} 15%\n{}", "15", "51", [2]),
        ("{}\n{} $x$\n{}", " $x$", "", [2]),
        (CODE, "1\nb = 2", "7\nb = 8", [2, 3]),
        (CODE, "3,\n    4,\n    5", "7,\n    4,\n    9", [5, 7]),
        (CODE, "b = 2\n", "", [3]),
    ],
)
def test_the_changed_line_is_marked(page, old, new, expected):
    assert lines(page, page.replace(old, new)) == expected


def test_a_lost_note_is_marked_where_it_should_stand():
    source = "{0}\n\n```{{note}}\n{1}\n```\n\n## {2}"
    assert lines(source, "{0}\n\n## {2}") == [2]
    assert lines(source, "{0}\n\n{1}\n\n## {2}") == [3]


@pytest.mark.parametrize(
    ("translation", "line"),
    [
        ("以下是译文：\n\n{}", 1),
        ("以下是译文：\n{}", 1),
        ("结果如下所示：\n\n{}", 1),
        ("{}\n\n以上翻译仅供参考。", 3),
        ("{}\n以上翻译仅供参考。", 2),
    ],
)
def test_a_remark_is_marked_and_not_the_translation(translation, line):
    assert lines("{}", translation) == [line]


def test_a_remark_after_a_term_is_marked():
    assert lines("Bond", "债券\n\n也就是借据") == [3]
