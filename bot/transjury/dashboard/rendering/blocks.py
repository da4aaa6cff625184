"""The layout of a text's paragraphs, lists, tables, code and directives."""

import re
from textwrap import indent
from typing import TYPE_CHECKING, Any

from transjury.dashboard.rendering.formulas import formula
from transjury.dashboard.rendering.inline import lay_out_inline
from transjury.dashboard.rendering.layout import BLOCK_END, Fragment, Layout
from transjury_scoring.documents import parse
from transjury_scoring.documents.myst import directives
from transjury_scoring.documents.myst.parser import myst_parser
from transjury_scoring.documents.myst.templates import split_heading_id

if TYPE_CHECKING:
    from markdown_it.token import Token

_MOST_NESTING = 10
# Lines that each start with a letter, and cannot be a table, are a paragraph. Most are like this.
_PLAIN_PARAGRAPH = re.compile(r"(?>(?:[^\W\d_][^\n|]*+(?:\n|\Z))+)(?:\n++|\Z)")
# The tags of markdown-it's containers. A passage's heading is no heading of the page.
_CONTAINERS = frozenset(
    {"ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td"}
)
_CODE_FENCES = ("`", "~", "{{<")
_SHOWN_OPTIONS = ("caption", "title", "alt")


def lay_out(text: str) -> Layout:
    """Return the layout of MyST or other Markdown. Comments and labels are left out."""
    document = _Document()
    if text.startswith(("---", "+++")):
        lines = text.split("\n")
        front_matter, line_count = directives.split_front_matter(lines)
        if front_matter:
            document.add_code("\n".join(lines[:line_count]))
            text = "\n".join(lines[line_count:])
    document.add_body(text, depth=0)
    return document.layout


class _Document:
    def __init__(self) -> None:
        self.layout: Layout = []
        self._definitions: dict[str, Any] = {}  # markdown-it keeps links and footnotes here

    def add_body(self, text: str, depth: int) -> None:
        """Add a whole text, or the body of a directive."""
        if depth > _MOST_NESTING:
            self.add_code(text)
            return
        text = self._add_plain_paragraphs(text)
        tokens = myst_parser().parse(text, self._definitions) if text else []
        for index, token in enumerate(tokens):
            if token.type == "inline" and tokens[index - 1].type == "heading_open":
                title, _ = split_heading_id(token.content)
                self._add_paragraph(title, '<p class="title">')
            elif token.type == "inline":
                self._add_paragraph(token.content)
            elif token.tag in _CONTAINERS:
                self.layout.append(_container_tag(token))
            else:
                self._add_block(token, depth)

    def add_code(self, code: str) -> None:
        self.layout += ["<pre>", Fragment(code.strip("\n")), BLOCK_END, "</pre>"]

    def _add_plain_paragraphs(self, text: str) -> str:
        """Add the plain paragraphs that open a text, without the slow parser. Return the rest."""
        if "]:" in text:
            return text  # a link's definition must be read before its use
        start = 0
        paragraph = _PLAIN_PARAGRAPH.match(text)
        while paragraph:
            self._add_paragraph(paragraph[0].rstrip())
            start = paragraph.end()
            paragraph = _PLAIN_PARAGRAPH.match(text, start)
        return text[start:]

    def _add_block(self, token: "Token", depth: int) -> None:
        match token.type:
            case "fence":
                self._add_fenced(token, depth)
            case "code_block" if token.info or _is_indented_code(token.content):
                self.add_code(token.content)
            case "code_block":
                self.add_body(token.content, depth + 1)
            case "amsmath":
                self._add_formula(token.content)
            case "html_block":
                self._add_paragraph(token.content.strip())
            case "footnote_reference_open":
                self._add_title(token.meta["label"], "")
            case "hr":
                self.layout.append("<hr>")

    def _add_paragraph(self, text: str, opening: str = "<p>") -> None:
        if text:
            self.layout += [opening, *lay_out_inline(text, self._definitions), "</p>"]

    def _add_title(self, name: str, title: str) -> None:
        self.layout.append('<p class="title">')
        if name:
            self.layout += [Fragment(name, ("label",)), Fragment(" ")]
        self.layout += [*lay_out_inline(title, self._definitions), "</p>"]

    def _add_formula(self, tex: str) -> None:
        self.layout += ['<div class="formula">', formula(tex, is_block=True), BLOCK_END, "</div>"]

    def _add_fenced(self, token: "Token", depth: int) -> None:
        name, argument = directives.split_info(token.info)
        if token.markup == "$$" or token.info == "math":
            self._add_formula(token.content)
        elif not name.isascii():
            # A directive whose name was translated breaks the page, so it must not look right.
            self.add_code(f"{token.markup}{token.info}\n{token.content}")
        elif name:
            self._add_directive(name.lower(), argument, token.content, depth)
        elif token.markup.startswith(_CODE_FENCES):
            self.add_code(token.content)
        else:
            keyword, title = directives.split_keyword(token.info)
            self._add_box(keyword, title, token.content, depth)

    def _add_box(self, name: str, title: str, body: str, depth: int) -> None:
        self.layout.append('<div class="box">')
        self._add_title(name, title)
        self.add_body(body, depth + 1)
        self.layout.append("</div>")

    def _add_directive(self, name: str, argument: str, content: str, depth: int) -> None:
        lines = content.split("\n")
        options, line_count = directives.split_options(lines)
        body = "\n".join(lines[line_count:])
        if name == "math":
            self._add_formula(f"{argument} {body}")
        elif name in directives.CODE or name in directives.NOT_MYST:
            self.add_code(body if body.strip() else f"{name} {argument}")
        else:
            label = name.removeprefix("prf:").removesuffix("-start")
            self._add_box(label, argument if directives.has_title(name) else "", body, depth)
        for key, value in options.items():
            if key.endswith(_SHOWN_OPTIONS):
                self._add_paragraph(value.strip("\"'|> "), '<p class="aside">')


def _container_tag(token: "Token") -> str:
    if token.nesting < 0:
        return f"</{token.tag}>"
    if "start" in token.attrs:
        return f'<ol start="{int(token.attrs["start"])}">'
    return f"<{token.tag}>"


def _is_indented_code(text: str) -> bool:
    """Say whether the checker takes indented text for code. It may be prose, indented too far."""
    blocks = parse(indent(text, "    "))
    return len(blocks) == 1 and blocks[0].kind == "code"
