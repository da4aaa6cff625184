import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transjury.dashboard.rendering import direction, markup_pair, render, render_pair

GAP = '<mark class="gap" role="img" aria-label="omission"></mark>'
OUR_TAGS = {"p", "br", "hr", "div", "span", "bdi", "em", "strong", "code", "pre", "sub", "sup", "s"}
OUR_TAGS |= {"ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td"}


class Read(HTMLParser):
    """The words of some HTML. It fails on a tag or attribute that could act, or is left open."""

    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.open = []
        self.feed(html)
        self.close()
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        assert tag in OUR_TAGS or re.fullmatch("m[a-z]+", tag)
        assert not any(name.startswith(("on", "href", "src")) for name, _ in attributes)
        if tag not in ("br", "hr"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def seen(text):
    return " ".join(Read(render(text)).text.split())


def marks(html):
    return re.findall("<mark>(.*?)</mark>", html)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A **bold** [link](https://x.org/a_b).", "A bold link."),
        ("Thus, [](saving) holds.", "Thus, saving holds."),
        ("第一行，\n第二行。", "第一行，第二行。"),
        ("One line\r\nand the next.", "One line and the next."),
        ("It costs $5 and $10.", "It costs $5 and $10."),
        (
            "See {doc}`this lecture <intro>`, {eq}`ge` and {cite}`ab`.",
            "See this lecture, (ge) and [ab].",
        ),
        ("(label)=\n## Title { #title }\n\n% a comment\n<!-- another -->", "Title"),
        ("```{note} Mind\n:class: dropdown\n\nThe *gap*.\n```", "note Mind The gap."),
        ("```{figure} a.png\n:alt: A plot\n\nPrices\n```", "figure Prices A plot"),
        ("```{code-cell} ipython3\n:tags: [hide]\nx = a*b*c\n```", "x = a*b*c"),
        ("/// tip | Tipp\n\nLies das.\n\n///", "tip Tipp Lies das."),
        ('!!! note "Mind"\n\n    The gap is wide.', "note Mind The gap is wide."),
        ("```{注意}\n小心。\n```", "```{注意} 小心。"),
        ("> [!WARNING]\n> Hot.", "[!WARNING] Hot."),
        (":::tip[Mind]\nThe *gap*.\n:::", "tip Mind The gap."),
        (
            "Use :func:`len`, {{ name }} and `this <a.html>`_.{.wide}",
            "Use len, {{ name }} and this.",
        ),
        ('An <abbr title="Interface">API</abbr><br>![Plot](a.png)', "An [Interface] API imagePlot"),
        ("<!-- only this -->", "<!-- only this -->"),
        (r"Let $\unknown{x}$ be", r"Let \unknown{x} be"),
    ],
)
def test_a_reader_sees(text, expected):
    assert seen(text) == expected


def test_lists_tables_and_code_keep_their_shape():
    html = render("3. one\n4. `two`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n    f(x)\n")
    assert '<ol start="3">' in html and "<code>two</code>" in html
    assert html.count("<td>") == 2 and "<pre>f(x)" in html


@pytest.mark.parametrize(
    "text",
    [
        "So $x_t$.",
        "So {math}`x_t`.",
        "$$\nx_t\n$$ (label)",
        "```{math}\n:label: a\nx_t &= 1 \\\\ y &= 2\n```",
        r"\begin{align} x_t \label{a} \cr \mbox{if} \end{align}",
    ],
)
def test_formulas_become_mathml(text):
    assert "<msub><mi>x</mi><mi>t</mi></msub>" in render(text)


@pytest.mark.parametrize(
    "text",
    [
        "</script><img src=x onerror=alert(1)>",
        "<script>alert(1)</script>",
        '<a href="x" onclick="alert(1)">',
        "[a](javascript:alert(1))",
    ],
)
def test_markup_that_could_act_stays_text(text):
    assert seen(text) == text
    assert Read(markup_pair(text, text + " b")[0]).text == text


@pytest.mark.parametrize(
    "text",
    [
        "$" + r"\sqrt" * 3000 + " x$",
        "$" + "{" * 9000 + "}" * 9000 + "$",
        r"$\def\a{\sqrt\sqrt\sqrt\a}\a$",
        r"$\text{<img src=x onerror=alert(1)>}$",
        "> " * 3000 + "deep",
        "".join(":" * n + "{note}\n" for n in range(60, 3, -1)),
        "*a " * 9000,
    ],
    ids=lambda text: text[:12],
)
def test_deep_or_long_markup_is_still_shown(text):
    assert seen(text)


def test_words_and_omissions_are_marked():
    a, b = render_pair("Prices do *not* rise very fast.", "Prices do rise rather slowly.")
    assert marks(a) == ["not", "very fast"]
    assert b == f"<p>Prices do {GAP}rise <mark>rather slowly</mark>.\n</p>"


def test_one_word_in_place_of_two_is_no_omission():
    a, b = render_pair("We take the average of them.", "We take the arithmetic mean of them.")
    assert (marks(a), marks(b)) == (["average"], ["arithmetic mean"])
    assert GAP not in a


def test_chinese_is_marked_by_word_and_a_formula_as_a_whole():
    a, b = render_pair("均值 $E[x]$ 是有限的，$y$ 也是。", "平均数 $E[z]$ 是有限的，$ y $ 也是。")
    assert marks(a)[0].startswith("均值") and marks(b)[0].startswith("平均")
    assert [mark.startswith("<math>") for mark in marks(a)] == [False, True]


def test_an_address_is_marked_whole():
    a, _ = render_pair(
        "Read more about it at https://x.org/a/b.", "Read more about it at https://x.org/a/c."
    )
    assert marks(a) == ["https://x.org/a/b"]


def test_how_a_system_wraps_or_spells_its_markup_does_not_show():
    a, b = "The **mean**  of\r\n$x$ is [here](a).\n\n", "The __mean__ of {math}`x` is [here](b)."
    assert render_pair(a, b) == (render(b), render(b))
    assert "b" in marks(markup_pair(a, b)[1])


def test_texts_with_little_in_common_get_no_marks():
    a, b = "Prices rose in the spring.", "Nobody knows the reason."
    assert render_pair(a, b) == (render(a), render(b))


PIECES = ["*", "**", "`", "$", "$$", "\n", "\n\n", "```", "{note}", "- ", "> ", "<b>", "</b>", "<"]
PIECES += ["[", "](", ")", " ", "|", "---", "word", "价格", "x_t", "https://a.b/c", "&", "\\", "\0"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_marks_never_change_a_text_or_break_its_tags(shared, a, b):
    a, b = shared + a, shared + b
    for text, html in zip((a, b), render_pair(a, b), strict=True):
        assert Read(html).text == Read(render(text)).text


@pytest.mark.parametrize(
    ("code", "expected"),
    [("ar", "rtl"), ("fa_IR", "rtl"), ("az-Arab", "rtl"), ("sd-Deva", "ltr"), ("zh-Hant", "ltr")],
)
def test_direction(code, expected):
    assert direction(code) == expected
