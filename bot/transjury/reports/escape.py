"""Escaping text for GitHub, so that it becomes no mention, link, emoji, math or markup.

GitHub's filters skip whatever is inside a code element, and unlike a fence it wraps on a phone.
"""

import html
import re
from collections.abc import Sequence

Span = tuple[str, bool]  # a piece of text, and whether it is to be marked as a difference

# A word, between any opening and closing punctuation of the sentence around it.
_WORD = re.compile(r"(?P<before>['(]?)(?P<word>.*?)(?P<after>[')]?[.,:;?]?)")
# A word or number that GitHub leaves alone. It links what looks like a commit, or like GH-12.
_PLAIN_WORD = re.compile(r"(?![0-9a-fA-F]{7}|[gG][hH]-)[^\W_]*(?:[-'’,][^\W\d_]+|,\d{3})*%?")
# The punctuation that Markdown reads even between inline tags, and the dot that makes www a link.
_MARKDOWN_PUNCTUATION = re.compile(r"[!-+<>@\[-`{-~:]|(?<=www)\.")
# Control characters other than tab and newline, and marks that reorder a line.
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inline(text: object) -> str:
    """Return text on one line, safe to put in a Markdown sentence or table cell."""
    line = _show_controls(" ".join(str(text).split()))
    if not line:
        return ""
    escaped = _MARKDOWN_PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", line)
    return f"<code>{escaped}</code>"


def prose(sentence: str) -> str:
    """Make safe a sentence of ours that quotes others. Plain words stay, and others go `inline`."""
    safe_words = []
    for written in sentence.split():
        parts = _WORD.fullmatch(written)
        assert parts is not None  # every part of the pattern may be empty
        word = parts["word"]
        if not _PLAIN_WORD.fullmatch(word):
            word = inline(word)
        safe_words.append(parts["before"] + word + parts["after"])
    return " ".join(safe_words)


def block(text: str | Sequence[Span]) -> str:
    """Return any text, exactly, as an HTML block. It needs a blank line before and after."""
    spans = [(text, False)] if isinstance(text, str) else text
    lines = [_line_as_html(line) for line in _split_lines(spans)]
    return '<blockquote dir="auto">' + "<br>".join(lines) + "</blockquote>"


def _split_lines(spans: Sequence[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for text, is_marked in spans:
        first, *rest = text.split("\n")
        lines[-1].append((first, is_marked))
        for part in rest:
            lines.append([(part, is_marked)])
    return lines


def _line_as_html(spans: list[Span]) -> str:
    pieces = []
    for text, is_marked in spans:
        if text:
            escaped = html.escape(_show_controls(text), quote=False)
            pieces.append(f"<b><ins>{escaped}</ins></b>" if is_marked else escaped)
    return f"<code>{''.join(pieces)}</code>" if pieces else ""


def _show_controls(text: str) -> str:
    """Write control characters as code points. They could end the block or reorder the page."""
    return CONTROL_CHARACTER.sub(lambda mark: f"⟨U+{ord(mark[0]):04X}⟩", text)
