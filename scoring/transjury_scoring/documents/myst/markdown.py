"""markdown-it, set up for MyST. It is imported only when a text has markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from transjury_scoring.documents.myst.fences import fence_rule

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# "$5 and $10", or "$5 a unit of $x$": the second sign opens something, and closes nothing.
_MONEY = re.compile(r"\$\d[^$\\^_={}]{0,500}+(?:\$(?=\d)|(?<=\w\w )\$(?=[\w\\]))")
_OPEN_BRACKETS = re.compile(r"(?:!?\[[^\[\]]{0,500}+){4}")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]{1,100})\]")


@cache
def markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.myst_blocks import myst_block_plugin
    from mdit_py_plugins.myst_role import myst_role_plugin
    from mdit_py_plugins.substitution import substitution_plugin

    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True).use(amsmath_plugin)
    parser.use(myst_block_plugin).use(myst_role_plugin).use(substitution_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    interrupts = ["paragraph", "reference", "blockquote", "list", "footnote_def"]
    parser.block.ruler.at("fence", fence_rule, {"alt": interrupts})
    parser.inline.ruler.before("math_inline", "money", _money_rule)
    parser.inline.ruler.before("link", "brackets", _brackets_rule)
    parser.inline.ruler.at("footnote_ref", _footnote_rule)
    # Inline text is parsed later, one block at a time, and only where it has markup.
    return parser.disable(["math_block", "substitution_block", "inline", "text_join"])


def _footnote_rule(state: "StateInline", silent: bool) -> bool:
    """The stock rule reads to the end of the paragraph for every `[^`."""
    if not (mark := _FOOTNOTE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("footnote_ref", "", 0).meta = {"label": mark[1]}
    state.pos = mark.end()
    return True


def _brackets_rule(state: "StateInline", silent: bool) -> bool:
    """The stock rules try every bracket of a long run as a link, each to the end of the text."""
    if not _OPEN_BRACKETS.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _money_rule(state: "StateInline", silent: bool) -> bool:
    if not _MONEY.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True
