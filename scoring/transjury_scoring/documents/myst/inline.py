"""The words and the markup of one paragraph."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from transjury_scoring.documents.blocks import Span
from transjury_scoring.documents.links import BARE_URL, addresses, link_span
from transjury_scoring.documents.myst.parser import myst_parser
from transjury_scoring.documents.myst.templates import template_span
from transjury_scoring.documents.placeholders import read_placeholders
from transjury_scoring.documents.roles import read_role
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

if TYPE_CHECKING:
    from markdown_it.token import Token

# Some inline rules take quadratic time, so a longer paragraph is read in pieces.
_PIECE = re.compile(r".{1,10000}(?:\s|\Z)|.{1,10000}", re.DOTALL)
_SIGN_OF_MARKUP = re.compile(r"[$`*_\[<&\\{%]|://")
# A translator is free to place line breaks and emphasis, so those tags are left out.
_HTML_TAG = re.compile(r"</?(?!(?:br|b|i|em|strong)\b)[A-Za-z][\w-]*", re.IGNORECASE)


def parse_inline(text: str, definitions: dict[str, Any]) -> tuple[str, tuple[Span, ...]]:
    """Return a paragraph's prose and its spans. `definitions` holds the document's links."""
    if not _SIGN_OF_MARKUP.search(text):
        return text, ()
    parser = myst_parser()
    words: list[str] = []
    spans: list[Span] = []
    for piece in _PIECE.findall(text):
        for token in parser.inline.parse(piece, parser, definitions, []):
            words.append(_read_token(token, spans))
    prose = "".join(words)
    if "://" in prose:
        spans += _bare_links(prose, spans)
        prose = BARE_URL.sub(HOLE, prose)
    prose, placeholders = read_placeholders(prose)
    return prose, (*spans, *placeholders)


def _bare_links(prose: str, spans: list[Span]) -> list[Span]:
    """Return the addresses in the prose, except those that are only the text of their own link."""
    linked = {span.text for span in spans}
    urls = map(unquote, BARE_URL.findall(prose))
    return [Span("link", url.rstrip("/"), url) for url in urls if url not in linked]


def _read_token(token: "Token", spans: list[Span]) -> str:
    """Return what a token adds to the prose, and add its markup to `spans`."""
    content = token.content
    match token.type:
        case "text" | "text_special":
            return content
        case "softbreak" | "hardbreak":
            return "\n"
        case "math_inline" | "math_inline_double":
            spans.append(Span("math", math_key(content), token.markup + content + token.markup))
        case "myst_role" | "rest_role":
            return _read_role(token, spans)
        case "code_inline":
            spans.append(Span("code", " ".join(content.split()), f"`{content}`"))
        case "link_open":
            spans.append(link_span("link", str(token.attrs["href"])))
            return content
        case "image":
            spans.append(link_span("image", str(token.attrs["src"])))
            return content
        case "footnote_ref":
            label = token.meta["label"]
            spans.append(Span("footnote", label, f"[^{label}]"))
        case "substitution":
            spans.append(Span("substitution", "".join(content.split()), content))
        case "template":
            spans.append(template_span(content))
        case "rest_link":
            spans.append(link_span("link", token.meta["address"]))
            return str(token.meta["shown"])
        case _:
            spans += _html_spans(content)
            return ""
    return HOLE


def _read_role(token: "Token", spans: list[Span]) -> str:
    if token.type == "rest_role":
        shown, role = read_role(token.meta["role"], token.meta["content"], token.content)
    else:
        name = token.meta["name"]
        shown, role = read_role(name, token.content, f"{{{name}}}`{token.content}`")
    spans.append(role)
    return shown


def _html_spans(html: str) -> list[Span]:
    spans = addresses(html)
    tag = _HTML_TAG.match(html)
    if tag:
        spans.append(Span("tag", tag[0].lower(), html))
    return spans
