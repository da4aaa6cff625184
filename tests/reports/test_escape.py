import html
import re

import cmarkgfm
from hypothesis import given
from hypothesis import strategies as st

from transjury.reports.escape import block, inline, prose
from transjury_scoring.documents.differences import differences

PIECES = [
    *"`*_<>&|\\[]()$#@~ \n通a",
    "```",
    "</code>",
    "&amp;",
    "<!--",
    "http://a.example",
    "www.a.b",
]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def rendered(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, cmarkgfm.Options.CMARK_OPT_UNSAFE)


def shown(page):
    return html.unescape(re.sub("<[^>]+>", "", page.strip().replace("<br>", "\n")))


@given(MARKUP, MARKUP)
def test_a_block_shows_exactly_its_text_with_or_without_marks(a, b):
    for markdown in (block(a), block(differences(a, b)[0])):
        page = rendered(markdown)
        assert shown(page) == a
        assert set(re.findall(r"</?(\w+)", page)) <= {"blockquote", "code", "br", "b", "ins"}


@given(MARKUP)
def test_inline_text_stays_in_its_table_cell(text):
    page = rendered(f"| h |\n|---|\n| {inline(text)} |")
    [cell] = re.findall("<td>(.*)</td>", page)
    assert shown(cell) == " ".join(text.split())
    assert set(re.findall(r"</?(\w+)", cell)) <= {"code"}


@given(MARKUP)
def test_prose_leaves_nothing_alive_outside_code(text):
    page = rendered(f"Said {prose(text)}")
    assert shown(page) == " ".join(["Said", *text.split()])
    assert not re.search(r"[@#$*`/<]", re.sub("<code>.*?</code>|</?p>", "", page))


def test_prose_keeps_plain_words_plain():
    sentence = "Ship a:b (91% of 1,200), not GH-1 or deadbeef."
    quoted = (
        "Ship <code>a&#58;b</code> (91% of 1,200), not <code>GH-1</code> or <code>deadbeef</code>."
    )
    assert prose(sentence) == quoted


def test_control_characters_are_shown():
    assert "⟨U+000D⟩⟨U+202E⟩⟨U+009B⟩" in block("a\r\u202e\x9bb")
