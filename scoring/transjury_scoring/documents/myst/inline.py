"""The words and the markup of one paragraph."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from transjury_scoring.documents.blocks import Span
from transjury_scoring.documents.myst.markdown import markdown
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

if TYPE_CHECKING:
    from markdown_it.token import Token

# Some inline rules take quadratic time, so a longer paragraph is read in pieces.
_PIECE = re.compile(r".{1,10000}(?:\s|\Z)|.{1,10000}", re.DOTALL)
_MARKUP = re.compile(r"[$`*_\[<&\\{]|://")
# An address after a link's mistyped bracket is a broken link, not a bare one.
_URL = re.compile(r"(?<![\]】][（(])(?<!\] \()https?://[!#-&*-;=?-Z_a-z~]*[\w/#=]", re.ASCII)
_ADDRESS = re.compile(r"""\b(href|src)\s*=\s*["']([^"']*)""")
# Line breaks and emphasis are the translator's to place.
_TAG = re.compile(r"</?(?!(?:br|b|i|em|strong)\b)[A-Za-z][\w-]*", re.IGNORECASE)
# Roles that hold words for the reader rather than the name of something.
_WORDY_ROLES = frozenset(
    {"index", "abbr", "emphasis", "strong", "u", "underline", "del", "strike", "sub", "sup"}
    | {"subscript", "superscript", "guilabel", "menuselection", "dfn", "sc", "smallcaps"}
)


def parse_inline(text: str, env: dict[str, Any]) -> tuple[str, tuple[Span, ...]]:
    """The prose and the spans. `env` holds the document's link definitions."""
    if not _MARKUP.search(text):
        return text, ()
    parser = markdown()
    words: list[str] = []
    spans: list[Span] = []
    for piece in _PIECE.findall(text):
        for token in parser.inline.parse(piece, parser, env, []):
            words.append(_read(token, spans))
    prose = "".join(words)
    if "://" in prose:
        linked = {span.text for span in spans}
        bare = [url for url in map(unquote, _URL.findall(prose)) if url not in linked]
        spans += [Span("link", url.rstrip("/"), url) for url in bare]
        prose = _URL.sub(HOLE, prose)
    return prose, tuple(spans)


def addresses(html: str) -> list[Span]:
    found = _ADDRESS.findall(html)
    return [Span("link" if name == "href" else "image", unquote(url), url) for name, url in found]


def _read(token: "Token", spans: list[Span]) -> str:
    content = token.content
    match token.type:
        case "text" | "text_special":
            return content
        case "softbreak" | "hardbreak":
            return "\n"
        case "math_inline" | "math_inline_double":
            spans.append(Span("math", math_key(content), f"{token.markup}{content}{token.markup}"))
        case "myst_role":
            return _role(token.meta["name"], content, spans)
        case "code_inline":
            spans.append(Span("code", " ".join(content.split()), f"`{content}`"))
        case "link_open" | "image":
            url = unquote(str(token.attrs.get("href", token.attrs.get("src"))))
            spans.append(Span("image" if token.type == "image" else "link", url.rstrip("/"), url))
            return content
        case "footnote_ref":
            spans.append(Span("footnote", token.meta["label"], f"[^{token.meta['label']}]"))
        case "substitution_inline":
            spans.append(Span("substitution", content.strip(), "{{" + content + "}}"))
        case _:
            spans += addresses(content)
            if tag := _TAG.match(content):
                spans.append(Span("tag", tag[0].lower(), content))
            return ""
    return HOLE


def _role(name: str, content: str, spans: list[Span]) -> str:
    written = f"{{{name}}}`{content}`"
    if name == "math":
        spans.append(Span("math", math_key(content), written))
        return HOLE
    shown, bracket, target = content.rstrip().rpartition("<")
    if bracket and target.endswith(">"):
        target = target[:-1]
    else:
        shown, target = "", content
    if name in _WORDY_ROLES:
        shown, target = shown or content, ""
    if name.startswith("cite"):
        target = ",".join(sorted(key.strip() for key in target.split(",")))
    spans.append(Span("role", f"{{{name}}}{' '.join(target.split())}", written))
    return shown.strip() or HOLE
