"""Web addresses, in prose and in HTML."""

import re
from urllib.parse import unquote

from transjury_scoring.documents.blocks import Span, SpanKind

# An address after a link's mistyped bracket is a broken link, not a bare address.
BARE_URL = re.compile(r"(?<![\]】][（(])(?<!\] \()https?://[!#-&*-;=?-Z_a-z~]*[\w/#=]", re.ASCII)
_HTML_ADDRESS = re.compile(r"""\b(href|src)\s*=\s*["']([^"']*)""")


def link_span(kind: SpanKind, address: str) -> Span:
    """Return the span of a link or an image."""
    url = unquote(address)
    return Span(kind, url.rstrip("/"), url)


def addresses(html: str) -> list[Span]:
    """Return the links and images of some HTML."""
    spans = []
    for attribute, url in _HTML_ADDRESS.findall(html):
        spans.append(link_span("link" if attribute == "href" else "image", url))
    return spans
