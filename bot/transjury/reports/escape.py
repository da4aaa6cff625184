"""Text that stays text on GitHub: no mention, link, emoji, math or markup comes alive.

GitHub's filters skip whatever is inside a code element, and unlike a fence it wraps on a phone.
"""

import html
import re
from collections.abc import Sequence

Span = tuple[str, bool]
_WORD = re.compile(r"(['(]?)(.*?)([')]?[.,:;?]?)")
# GitHub links what looks like a commit or GH-12.
_PLAIN = re.compile(r"(?![0-9a-fA-F]{7}|[gG][hH]-)[^\W_]*(?:[-'’,][^\W\d_]+|,\d{3})*%?")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inline(text: object) -> str:
    """One line of text, safe in a Markdown sentence or table cell."""
    line = _visible(" ".join(str(text).split()))
    # Markdown is still parsed between inline tags, so its punctuation becomes entities.
    escaped = re.sub(r"[!-+<>@\[-`{-~:]|(?<=www)\.", lambda mark: f"&#{ord(mark[0])};", line)
    return f"<code>{escaped}</code>" if line else ""


def prose(sentence: str) -> str:
    """A sentence of ours that quotes others' words: whatever is not a plain word goes `inline`."""
    words = (_WORD.fullmatch(word) for word in sentence.split())
    return " ".join(
        word[1] + (word[2] if _PLAIN.fullmatch(word[2]) else inline(word[2])) + word[3]
        for word in words
        if word
    )


def block(text: str | Sequence[Span]) -> str:
    """Any text, exactly, as an HTML block. It needs a blank line before and after."""
    spans = [(text, False)] if isinstance(text, str) else text
    lines: list[list[Span]] = [[]]
    for piece, marked in spans:
        first, *rest = piece.split("\n")
        lines[-1].append((first, marked))
        lines += [[(part, marked)] for part in rest]
    return '<blockquote dir="auto">' + "<br>".join(map(_line, lines)) + "</blockquote>"


def _line(spans: list[Span]) -> str:
    pieces = ((html.escape(_visible(text), quote=False), marked) for text, marked in spans if text)
    inner = "".join(f"<b><ins>{text}</ins></b>" if marked else text for text, marked in pieces)
    return f"<code>{inner}</code>" if inner else ""


def _visible(text: str) -> str:
    """Control characters could end the block or reorder the page, so show their code points."""
    return _INVISIBLE.sub(lambda mark: f"⟨U+{ord(mark[0]):04X}⟩", text)
