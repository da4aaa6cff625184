"""The words and the markup of one paragraph."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from transjury_scoring.documents.blocks import Span, SpanKind
from transjury_scoring.documents.myst.parser import myst_parser
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

if TYPE_CHECKING:
    from markdown_it.token import Token

# Some inline rules take quadratic time, so a longer paragraph is read in pieces.
_PIECE = re.compile(r".{1,10000}(?:\s|\Z)|.{1,10000}", re.DOTALL)
_SIGN_OF_MARKUP = re.compile(r"[$`*_\[<&\\{]|://")
# An address after a link's mistyped bracket is a broken link, not a bare address.
_BARE_URL = re.compile(r"(?<![\]】][（(])(?<!\] \()https?://[!#-&*-;=?-Z_a-z~]*[\w/#=]", re.ASCII)
_HTML_ADDRESS = re.compile(r"""\b(href|src)\s*=\s*["']([^"']*)""")
# A translator is free to place line breaks and emphasis, so those tags are left out.
_HTML_TAG = re.compile(r"</?(?!(?:br|b|i|em|strong)\b)[A-Za-z][\w-]*", re.IGNORECASE)
# Roles that hold words for the reader, and not the name of something.
_PROSE_ROLES = frozenset(
    {"index", "abbr", "emphasis", "strong", "u", "underline", "del", "strike", "sub", "sup"}
    | {"subscript", "superscript", "guilabel", "menuselection", "dfn", "sc", "smallcaps"}
)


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
        prose = _BARE_URL.sub(HOLE, prose)
    return prose, tuple(spans)


def addresses(html: str) -> list[Span]:
    """Return the links and images of some HTML."""
    spans = []
    for attribute, url in _HTML_ADDRESS.findall(html):
        kind: SpanKind = "link" if attribute == "href" else "image"
        spans.append(Span(kind, unquote(url), url))
    return spans


def _bare_links(prose: str, spans: list[Span]) -> list[Span]:
    """Return the addresses in the prose, except those that are only the text of their own link."""
    linked = {span.text for span in spans}
    urls = map(unquote, _BARE_URL.findall(prose))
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
        case "myst_role":
            return _read_role(token.meta["name"], content, spans)
        case "code_inline":
            spans.append(Span("code", " ".join(content.split()), f"`{content}`"))
        case "link_open":
            spans.append(_link("link", str(token.attrs["href"])))
            return content
        case "image":
            spans.append(_link("image", str(token.attrs["src"])))
            return content
        case "footnote_ref":
            label = token.meta["label"]
            spans.append(Span("footnote", label, f"[^{label}]"))
        case "substitution_inline":
            spans.append(Span("substitution", content.strip(), "{{" + content + "}}"))
        case _:
            spans += _html_spans(content)
            return ""
    return HOLE


def _link(kind: SpanKind, address: str) -> Span:
    url = unquote(address)
    return Span(kind, url.rstrip("/"), url)


def _html_spans(html: str) -> list[Span]:
    spans = addresses(html)
    tag = _HTML_TAG.match(html)
    if tag:
        spans.append(Span("tag", tag[0].lower(), html))
    return spans


def _read_role(name: str, content: str, spans: list[Span]) -> str:
    """Return the words that a role shows, and add the role to `spans`."""
    written = f"{{{name}}}`{content}`"
    if name == "math":
        spans.append(Span("math", math_key(content), written))
        return HOLE
    shown, target = _split_role(content)
    if name in _PROSE_ROLES:
        shown = shown or content
        target = ""
    if name.startswith("cite"):
        keys = [key.strip() for key in target.split(",")]
        target = ",".join(sorted(keys))
    target = " ".join(target.split())
    spans.append(Span("role", f"{{{name}}}{target}", written))
    return shown.strip() or HOLE


def _split_role(content: str) -> tuple[str, str]:
    """Split `shown text <target>` into its two parts. Without brackets, all of it is the target."""
    shown, bracket, target = content.rstrip().rpartition("<")
    if bracket and target.endswith(">"):
        return shown, target.removesuffix(">")
    return "", content
