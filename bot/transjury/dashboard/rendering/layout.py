"""A text that is laid out, but whose differences are not yet marked.

A layout is a list of fragments, which hold what people and models wrote, and of strings, which
hold our own tags. A fragment's text is escaped when it is written, so it cannot become markup.
"""

from typing import NamedTuple

# The tags of each style. Links lead nowhere, so that a text cannot send anyone away.
STYLES = {
    "emphasis": ("<em>", "</em>"),
    "strong": ("<strong>", "</strong>"),
    "code": ("<code>", "</code>"),
    "subscript": ("<sub>", "</sub>"),
    "superscript": ("<sup>", "</sup>"),
    "deleted": ("<s>", "</s>"),
    "link": ('<span class="link">', "</span>"),
    "address": ('<bdi dir="ltr">', "</bdi>"),
    "label": ('<bdi class="label">', "</bdi>"),
    "aside": ('<span class="aside">', "</span>"),
}


class Fragment(NamedTuple):
    """Words in one style, or a formula.

    A formula is shown as its `mathml`, and its `text` only serves to compare it with others.
    """

    text: str
    styles: tuple[str, ...] = ()
    mathml: str = ""


Layout = list[Fragment | str]

# Keeps the last word of a block apart from the first word of the next.
BLOCK_END = Fragment("\n")
