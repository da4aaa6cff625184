"""Finding the lines of a comment that GitHub shows as a quotation or as code, or does not show."""

import re

_QUOTING_BLOCKS = ("fence", "code_block", "blockquote_open")
_QUOTING_MARK = re.compile(r"`+|<!--|-->|</?(?:blockquote|code|pre)\b[^<>]*>", re.IGNORECASE)


def quoted_lines(lines: list[str]) -> set[int]:
    """Return the indexes of the lines that begin inside a quotation, code or HTML."""
    text = "\n".join(lines)
    if "\n" not in text.rstrip():
        return set()  # nothing comes before the only line, so spare the slow import
    from markdown_it import MarkdownIt

    quoted: set[int] = set()
    scanner = _InlineScanner()
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.map is None:
            continue
        indexes = range(*token.map)
        # A pasted screenshot opens an HTML block, but the line below it shows as it was typed.
        is_html = token.type == "html_block" and not token.content.startswith("<img ")
        if is_html or token.type in _QUOTING_BLOCKS:
            quoted.update(indexes)
        if token.type in ("inline", "html_block"):
            quoted.update(scanner.scan(lines, indexes))
    return quoted


class _InlineScanner:
    """Follows code spans, HTML comments and quoting tags. A tag stays open from block to block."""

    def __init__(self) -> None:
        self._open_tags = 0

    def scan(self, lines: list[str], indexes: range) -> list[int]:
        """Return the indexes of one block's lines that begin inside any of these."""
        quoted: list[int] = []
        in_span: list[int] = []  # these count only once the span is closed
        span_end = ""
        for index in indexes:
            if self._open_tags:
                quoted.append(index)
            elif span_end:
                in_span.append(index)
            for mark in _QUOTING_MARK.findall(lines[index]):
                if not span_end:
                    span_end = self._open(mark)
                elif mark == span_end:
                    quoted += in_span
                    in_span = []
                    span_end = ""
        return quoted

    def _open(self, mark: str) -> str:
        """Handle a mark outside any span. Return the mark that ends the span it opens, if any."""
        if mark.startswith("`"):
            return mark
        if mark == "<!--":
            return "-->"
        if mark.startswith("</"):
            self._open_tags = max(0, self._open_tags - 1)
        elif mark.startswith("<"):
            self._open_tags += 1
        return ""
