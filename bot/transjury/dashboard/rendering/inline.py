"""The layout of one paragraph's words, formulas, roles and links."""

import html
import re
from typing import TYPE_CHECKING, Any

from transjury.dashboard.rendering.formulas import formula
from transjury.dashboard.rendering.layout import BLOCK_END, Fragment, Layout
from transjury_scoring.documents.differences import ADDRESS
from transjury_scoring.documents.myst.parser import myst_parser

if TYPE_CHECKING:
    from markdown_it.token import Token

_SIGN_OF_MARKUP = re.compile(r"[$`*_\[<&\\{\n]")
_SPACES = re.compile(r"[ \t\n]{2,}|[\t\n]")
# Chinese and Japanese put no space where a line of the file happens to end.
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_LINE_END_IN_UNSPACED_TEXT = re.compile(f"(?<={_UNSPACED})\n[ \t]*(?={_UNSPACED})")
_ROLE_WITH_TEXT = re.compile(r"(?P<text>[^<]*[^<\s])\s*<[^<>]*>\s*")
_LINK_ROLES = frozenset({"doc", "ref", "numref", "term", "any", "download", "prf:ref"})
_PLAIN_ROLES = frozenset({"index", "abbr", "guilabel", "menuselection", "dfn", "u", "sc"})

# The style of each HTML tag, MyST role or markdown-it token that has one.
_STYLE_BY_NAME = {
    "a": "link",
    "link": "link",
    "b": "strong",
    "strong": "strong",
    "i": "emphasis",
    "em": "emphasis",
    "emphasis": "emphasis",
    "code": "code",
    "kbd": "code",
    "sub": "subscript",
    "sup": "superscript",
    "del": "deleted",
    "s": "deleted",
}
_PLAIN_TAGS = frozenset({"abbr", "dfn", "span", "small", "u", "font", "td", "th"})
_BLOCK_TAGS = frozenset(
    {"p", "div", "center", "details", "summary", "figure", "figcaption", "blockquote", "ul", "ol"}
    | {"li", "table", "thead", "tbody", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
)
# A tag with any other attribute is shown as it was written.
_ORDINARY_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[a-z][a-z0-9]*)"
    r"(?:\s+(?:href|src|alt|title|class|id|style|width|height|align|target|rel|color|markdown)"
    r"""=(?:"[^"]*"|'[^']*'))*\s*/?>""",
    re.IGNORECASE,
)
_TEXT_ATTRIBUTE = re.compile(r"""\s(?:alt|title)=(["'])(?P<text>.+?)\1""", re.DOTALL)


def lay_out_inline(text: str, definitions: dict[str, Any]) -> Layout:
    """Return the layout of a paragraph. `definitions` holds the document's links."""
    paragraph = _Paragraph()
    if "\n" in text:
        text = _LINE_END_IN_UNSPACED_TEXT.sub("", text)
    if _SIGN_OF_MARKUP.search(text):
        parser = myst_parser()
        for token in parser.inline.parse(text, parser, definitions, []):
            paragraph.add_token(token)
    else:
        paragraph.add_words(text)
    return [*paragraph.layout, BLOCK_END]


class _Paragraph:
    def __init__(self) -> None:
        self.layout: Layout = []
        self._styles: list[str] = []  # those that are open here
        self._bare_target = ""  # of a link that has just opened

    def add_words(self, text: str, *styles: str) -> None:
        """Add prose. An address is set apart, so that right-to-left text cannot reorder it."""
        text = _SPACES.sub(" ", text)
        start = 0
        if "://" in text or "www." in text:
            for address in ADDRESS.finditer(text):
                self._add(text[start : address.start()], *styles)
                self._add(address[0], *styles, "address")
                start = address.end()
        self._add(text[start:], *styles)

    def add_token(self, token: "Token") -> None:
        match token.type:
            case "hardbreak":
                self.layout += ["<br>", BLOCK_END]
            case "math_inline" | "math_inline_double":
                self.layout.append(formula(token.content, is_block=token.markup == "$$"))
            case "code_inline" | "substitution" | "template":
                self._add(token.content, "code")
            case "myst_role":
                self._add_role(token.meta["name"], token.content)
            case "image":
                self._add_image(token.content)
            case "footnote_ref":
                self._add(f"[{token.meta['label']}]", "superscript", "link")
            case "rest_role":
                self._add_role(token.meta["role"], token.meta["content"])
            case "rest_link":
                self.add_words(token.meta["shown"].strip(), "link")
            case "link_close" if self._bare_target:
                self._add(self._bare_target, "address")  # MyST fills in the text of `[](label)`
                self._switch("link", is_on=False)
            case "html_inline":
                self._add_tag(token.content)
            case _:
                self._add_words_or_style(token)
        self._bare_target = str(token.attrs["href"]) if token.type == "link_open" else ""

    def _add_words_or_style(self, token: "Token") -> None:
        name = token.type.rpartition("_")[0]
        if token.nesting and name in _STYLE_BY_NAME:
            self._switch(_STYLE_BY_NAME[name], is_on=token.nesting > 0)
        elif token.type == "softbreak":
            self._add(" ")
        elif token.type != "unseen":
            self.add_words(token.content)

    def _add(self, text: str, *styles: str) -> None:
        if text:
            self.layout.append(Fragment(text, (*self._styles, *styles)))

    def _switch(self, style: str, *, is_on: bool) -> None:
        if style in self._styles:
            self._styles.remove(style)
        if is_on:
            self._styles.append(style)

    def _add_image(self, description: str) -> None:
        """Add a label in place of an image, because the page loads nothing from other hosts."""
        self._add("image", "label")
        self.add_words(description, "aside")

    def _add_role(self, name: str, content: str) -> None:
        with_text = _ROLE_WITH_TEXT.fullmatch(content)
        text = with_text["text"] if with_text else content
        if name == "math":
            self.layout.append(formula(content))
        elif name == "eq":
            self._add(f"({content})", "link", "address")
        elif name.startswith("cite"):
            self._add(f"[{content}]", "link", "address")
        elif name in _LINK_ROLES:
            self.add_words(text, "link")
        elif name in _PLAIN_ROLES:
            self.add_words(text)
        else:
            self._add(text, _STYLE_BY_NAME.get(name, "code"))

    def _add_tag(self, written: str) -> None:
        """Imitate an ordinary HTML tag. No tag of the text ever reaches the page."""
        if written.startswith("<!--"):
            return
        tag = _ORDINARY_TAG.fullmatch(written)
        name = tag["name"].lower() if tag else ""
        attribute = _TEXT_ATTRIBUTE.search(written)
        description = html.unescape(attribute["text"]) if attribute else ""
        if tag and name in _STYLE_BY_NAME:
            self._switch(_STYLE_BY_NAME[name], is_on=not tag["closes"])
        elif name == "img":
            self._add_image(description)
        elif name == "br":
            self.layout += ["<br>", BLOCK_END]
        elif name in _BLOCK_TAGS:
            self.layout += ['<span class="break"></span>', BLOCK_END]
        elif name in _PLAIN_TAGS:
            # A title is a tooltip, which is translated too.
            self.add_words(f"[{description}] " if description else "", "aside")
        else:
            self._add(written, "code")
