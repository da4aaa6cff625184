"""markdown-it, set up for MyST and other dialects. It is imported only when a text has markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from transjury_scoring.documents.myst import dialects
from transjury_scoring.documents.myst.fences import fence_rule
from transjury_scoring.documents.myst.templates import TEMPLATE_TAG, UNSEEN
from transjury_scoring.documents.placeholders import CHOICE
from transjury_scoring.documents.roles import REST_LINK, REST_ROLE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# "$5 and $10", or "$5 a unit of $x$": the second sign opens something, and closes nothing.
_MONEY = re.compile(r"\$\d[^$\\^_={}]{0,500}+(?:\$(?=\d)|(?<=\w\w )\$(?=[\w\\]))")
# The dollar sign of `%1$s` or `${name}`.
_IN_PLACEHOLDER = re.compile(r"(?:(?<=%\d)|(?<=%\d\d))\$[\d.]*[a-z@]|\$\{\w\w+\}(?![$_^\\{])")
_LONGEST_CHOICE = 1_000
_SUBSTITUTION = re.compile(r"\{\{[^{}]{1,500}\}\}")
# The inline marks that start with each character, by the name of their token.
_MARKS = {
    "{": {"template": TEMPLATE_TAG, "substitution": _SUBSTITUTION, "unseen": UNSEEN},
    "[": {"template": TEMPLATE_TAG},
    ":": {"rest_role": REST_ROLE},
    "`": {"rest_link": REST_LINK},
}
_MANY_OPEN_BRACKETS = re.compile(r"(?:!?\[[^\[\]]{0,500}+){4}")
_FOOTNOTE = re.compile(r"\[\^(?P<label>[^\[\]\s]{1,100})\]")
_ENDED_BY_A_FENCE = ["paragraph", "reference", "blockquote", "list", "footnote_def"]


@cache
def myst_parser() -> "MarkdownIt":
    """Return the parser. Its `parse` finds blocks only; use its `inline` for their text."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.myst_blocks import myst_block_plugin
    from mdit_py_plugins.myst_role import myst_role_plugin

    from transjury_scoring.documents.myst.first_marks import choose_rules_by_first_mark

    parser = MarkdownIt("commonmark", {"inline_definitions": True})
    parser.enable("table")
    parser.use(dollarmath_plugin, double_inline=True)
    parser.use(amsmath_plugin)
    parser.use(myst_block_plugin)
    parser.use(myst_role_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.at("fence", fence_rule, {"alt": _ENDED_BY_A_FENCE})
    parser.block.ruler.at("myst_line_comment", dialects.comment_rule, {"alt": _ENDED_BY_A_FENCE})
    parser.block.ruler.after("fence", "dialects", dialects.dialect_rule)
    parser.inline.ruler.before("backticks", "marks", _marks_rule)
    parser.inline.ruler.before("math_inline", "money", _money_rule)
    parser.inline.ruler.before("link", "brackets", _brackets_rule)
    parser.inline.ruler.at("footnote_ref", _footnote_rule)
    # Inline text is parsed later, one block at a time, and only where it has markup.
    parser.disable(["math_block", "inline", "text_join"])
    choose_rules_by_first_mark(parser)
    return parser


def _marks_rule(state: "StateInline", silent: bool) -> bool:
    """Read a template tag, a substitution, an attribute list, or a role or link of reST."""
    for name, pattern in _MARKS.get(state.src[state.pos], {}).items():
        mark = pattern.match(state.src, state.pos, state.posMax)
        if not mark or (name == "substitution" and _is_in_a_choice(state)):
            continue
        if not silent:
            token = state.push(name, "", 0)
            token.content = mark[0]
            token.meta = mark.groupdict()
        state.pos = mark.end()
        return True
    return False


def _is_in_a_choice(state: "StateInline") -> bool:
    """Say whether an ICU choice has opened. There two braces open a branch and a placeholder."""
    return bool(CHOICE.search(state.src, max(state.pos - _LONGEST_CHOICE, 0), state.pos))


def _footnote_rule(state: "StateInline", silent: bool) -> bool:
    """Read a footnote mark. The stock rule scans to the end of the paragraph for every `[^`."""
    mark = _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if not mark:
        return False
    if not silent:
        token = state.push("footnote_ref", "", 0)
        token.meta = {"label": mark["label"]}
    state.pos = mark.end()
    return True


def _brackets_rule(state: "StateInline", silent: bool) -> bool:
    """Read a long run of open brackets as text. The stock rules try each one as a link."""
    if not _MANY_OPEN_BRACKETS.match(state.src, state.pos, state.posMax):
        return False
    _take_one_character(state, silent)
    return True


def _money_rule(state: "StateInline", silent: bool) -> bool:
    """Read the dollar sign of a price or a placeholder as text, so that it opens no formula."""
    if state.src[state.pos] != "$":
        return False
    if not _MONEY.match(state.src, state.pos) and not _IN_PLACEHOLDER.match(state.src, state.pos):
        return False
    _take_one_character(state, silent)
    return True


def _take_one_character(state: "StateInline", silent: bool) -> None:
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
