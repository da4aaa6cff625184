import random

from transjury_scoring.documents.myst import first_marks
from transjury_scoring.documents.myst.parser import myst_parser

PIECES = [
    *("\n", "\n", "\n", "\n\n", "\n\n", " ", "    ", "\t", "\u3000", "word", "中文"),
    *("- ", "* ", "+ ", "1. ", "0) ", "> ", "# ", "---", "***", "___", "===", "+++", "% "),
    *("```", "~~~", ":::", "///", "$$", "a|b\n-|-\n", "(x)=", "[a]: b", "[^1]: ", "<div>"),
    *("\\begin{align}x\\end{align}", "!!! a", "??? a", '=== "a"', "*[A]: b", "[[toc]]"),
    *('import "a"', "export const a", "--8<-- a", "<<< a", "{% highlight %}\n{% endhighlight %}"),
    *("*", "**", "_", "`", "$", "$5", "\\", "&amp;", "[a]", "[a](b)", "![a](b)", "[^1]", "![[[["),
    *("{ref}`a`", ":ref:`a`", "`a <b>`_", "{{ a }}", "{% a %}", "[!NOTE]", "<http://a.b>", "</b>"),
]


def tokens(parser, text):
    definitions = {}
    blocks = parser.parse(text, definitions)
    return blocks, parser.inline.parse(text, parser, definitions, [])


def test_choosing_rules_by_first_mark_changes_no_token(monkeypatch):
    quick = myst_parser()
    monkeypatch.setattr(first_marks, "choose_rules_by_first_mark", lambda parser: None)
    plain = myst_parser.__wrapped__()
    assert len(quick.block.ruler.getRules()) == 1 < len(plain.block.ruler.getRules())
    rng = random.Random(0)
    for _ in range(2_000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
        assert tokens(quick, text) == tokens(plain, text), text
