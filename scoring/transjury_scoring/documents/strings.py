"""Reading one string of a catalogue. It is plain text, so a leading # or - means nothing."""

import re

from transjury_scoring.documents.blocks import Block, Span
from transjury_scoring.documents.links import BARE_URL, addresses, link_span
from transjury_scoring.documents.placeholders import read_placeholders
from transjury_scoring.documents.roles import REST_LINK, REST_ROLE, read_role
from transjury_scoring.text import HOLE

_MARKUP = re.compile(
    "|".join(
        [
            REST_ROLE.pattern,
            REST_LINK.pattern,
            r"``(?P<literal>.{1,500}?)``",
            # In reST, "`_" ends a link.
            r"`(?!__?\W)(?P<code>[^`'\n]{1,200})`(?!_)",
            r"(?P<tag></?(?P<name>[A-Za-z0-9][\w:.-]{0,40})(?:\s[^<>]{0,500})?/?>)",
            # i18next's nested keys, and the names that browser extensions use.
            r"(?P<placeholder>\$t\([^()]{1,200}\)|\$[A-Za-z_]{2,60}\$(?![a-z]))",
            f"(?P<url>{BARE_URL.pattern})",
        ]
    ),
    re.ASCII,
)
_ID = re.compile(r"""\bid=["']([^"']*)""")


def read(text: str) -> list[Block]:
    """Return the string as one paragraph, or no block if it is blank."""
    if not text.strip():
        return []
    spans: list[Span] = []
    prose = _MARKUP.sub(lambda markup: _read_markup(markup, spans), text.strip())
    prose, _ = read_placeholders(prose)
    # A program fills in the placeholders inside tags and addresses too.
    _, placeholders = read_placeholders(_MARKUP.sub(_without_code, text))
    written = text.rstrip()
    if text.endswith(" "):  # it may show that the string was cut off
        written += " "
    block = Block("paragraph", 1, 1 + written.count("\n"), written, prose=prose)
    block.spans = (*spans, *placeholders)
    return [block]


def _without_code(markup: re.Match[str]) -> str:
    return markup[0] if markup["tag"] or markup["code"] else HOLE


def _read_markup(markup: re.Match[str], spans: list[Span]) -> str:
    """Return what a piece of markup adds to the prose, and add it to `spans`."""
    written = markup[0]
    if markup["role"]:
        shown, role = read_role(markup["role"], markup["content"], written)
        spans.append(role)
        return shown
    if markup["address"]:
        spans.append(link_span("link", markup["address"]))
        return markup["shown"]
    if markup["tag"]:
        return _read_tag(markup, spans)
    if markup["code"] and ("%" in written or "{" in written):
        return written  # these backticks only quote a placeholder
    if markup["url"]:
        spans.append(link_span("link", written))
    elif markup["placeholder"]:
        spans.append(Span("placeholder", written, written))
    else:
        spans.append(Span("code", " ".join(written.strip("`").split()), written))
    return HOLE


def _read_tag(tag: re.Match[str], spans: list[Span]) -> str:
    written = tag[0]
    name = tag["name"]
    if name.lower() == "br":
        return "\n"
    is_closed = "/" in written or f"</{name}>" in tag.string
    if not is_closed and "=" not in written:
        return written  # a word in angle brackets, as in "cp <file>", is translated
    opening = "</" if written.startswith("</") else "<"
    spans.append(Span("tag", " ".join([opening + name, *_ID.findall(written)]), written))
    spans += addresses(written)
    return HOLE if written.endswith("/>") else ""
