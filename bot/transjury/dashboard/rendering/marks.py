"""Writing a layout as HTML, with marks where it differs from another."""

from collections import deque
from functools import lru_cache
from html import escape

from transjury.dashboard.rendering.blocks import lay_out
from transjury.dashboard.rendering.layout import STYLES, Fragment, Layout
from transjury_scoring.documents.differences import Piece, differences
from transjury_scoring.text import composed, with_plain_line_ends

# A longer text is shown as it was written, because some of the parser's rules take quadratic time.
LONGEST_RENDERED = 20_000
# Where two texts share less than this, nearly every word would be marked, which helps nobody.
_LEAST_SHARED = 0.25
_OMISSION = '<mark class="gap" role="img" aria-label="omission"></mark>'
# Unicode leaves this plane to private use. Each of its characters is a word of its own.
_FIRST_STAND_IN = 0xF0000
_CACHED_TEXTS = 4096
_SHARED_SPACE = Piece(" ", differs=False)


# A source is in several pairs, and is also the context of the passage after it.
@lru_cache(maxsize=_CACHED_TEXTS)
def render(text: str) -> str:
    """Return a text as a reader sees it."""
    return _write_unmarked(_layout(text))


def render_pair(a: str, b: str) -> tuple[str, str]:
    """Return two texts as a reader sees them, with their differences and omissions marked.

    Only what a reader sees is compared, so a line break in the file or a link's target is not.
    """
    return _write_pair(_layout(a), _layout(b))


def markup_pair(a: str, b: str) -> tuple[str, str]:
    """Return two texts as they were written, with their differences and omissions marked."""
    return _write_pair([Fragment(_plain(a))], [Fragment(_plain(b))])


def _plain(text: str) -> str:
    return with_plain_line_ends(composed(text)).lstrip("\ufeff").strip("\n").rstrip()


@lru_cache(maxsize=_CACHED_TEXTS)
def _layout(text: str) -> Layout:
    text = _plain(text)
    if len(text) <= LONGEST_RENDERED:
        layout = lay_out(text)
        if any(isinstance(part, Fragment) and part.text.strip() for part in layout):
            return layout
    return ['<p class="markup">', Fragment(text), "</p>"]


def _write_pair(a: Layout, b: Layout) -> tuple[str, str]:
    stand_ins: dict[str, str] = {}
    a_pieces, b_pieces = differences(_seen_text(a, stand_ins), _seen_text(b, stand_ins))
    if max(_shared(a_pieces), _shared(b_pieces)) < _LEAST_SHARED:
        return _write_unmarked(a), _write_unmarked(b)
    return _write(a, _tidied(a_pieces)), _write(b, _tidied(b_pieces))


def _seen_text(layout: Layout, stand_ins: dict[str, str]) -> str:
    """Return the words of a layout. Equal formulas get the same character in their place."""
    texts = []
    for part in layout:
        if isinstance(part, str):
            continue
        if part.mathml:
            next_stand_in = chr(_FIRST_STAND_IN + len(stand_ins))
            texts.append(stand_ins.setdefault(part.text, next_stand_in))
        else:
            texts.append(part.text)
    return "".join(texts)


def _shared(pieces: list[Piece]) -> float:
    """Return the share of a text's characters, other than spaces, that the other text has too."""
    total = 0
    shared = 0
    for piece in pieces:
        length = len(piece.text) - piece.text.count(" ") - piece.text.count("\n")
        total += length
        if not piece.differs:
            shared += length
    return shared / total if total else 1


def _tidied(pieces: list[Piece]) -> deque[Piece]:
    """Join the differences that only a space divides, and leave the spaces around them unmarked."""
    tidied: deque[Piece] = deque()
    for piece in pieces:
        follows_space = len(tidied) > 1 and tidied[-1] == _SHARED_SPACE
        if piece.differs and follows_space and (piece.text or tidied[-2].text):
            tidied.pop()
            tidied[-1] = Piece(f"{tidied[-1].text} {piece.text}", differs=True)
        else:
            tidied.append(piece)

    trimmed: deque[Piece] = deque()
    for piece in tidied:
        if piece.differs and piece.text != piece.text.strip():
            trimmed += _without_outer_spaces(piece.text)
        else:
            trimmed.append(piece)
    return trimmed


def _without_outer_spaces(text: str) -> list[Piece]:
    words = text.strip()
    if not words:
        return [Piece(text, differs=False)]
    before, _, after = text.partition(words)
    pieces = [Piece(before, differs=False), Piece(words, differs=True), Piece(after, differs=False)]
    return [piece for piece in pieces if piece.text]


def _write_unmarked(layout: Layout) -> str:
    whole = Piece(_seen_text(layout, {}), differs=False)
    return _write(layout, deque([whole] if whole.text else []))


def _write(layout: Layout, pieces: deque[Piece]) -> str:
    """Write a layout. Its fragments use up `pieces`, which hold the same text."""
    written = []
    for part in layout:
        if isinstance(part, str):
            written.append(part)
            continue
        content = _write_fragment(part, pieces)
        for style in reversed(part.styles):
            opening, closing = STYLES[style]
            content = opening + content + closing
        written.append(content)
    if pieces:
        written.append(_OMISSION)
    return "".join(written)


def _write_fragment(fragment: Fragment, pieces: deque[Piece]) -> str:
    written = []
    length = 1 if fragment.mathml else len(fragment.text)
    while length:
        piece = pieces.popleft()
        if piece.is_omission:
            written.append(_OMISSION)
            continue
        text = piece.text[:length]
        if len(piece.text) > length:
            pieces.appendleft(Piece(piece.text[length:], piece.differs))
        length -= len(text)
        content = fragment.mathml or escape(text, quote=False)
        is_marked = piece.differs and not text.isspace()
        written.append(f"<mark>{content}</mark>" if is_marked else content)
    return "".join(written)
