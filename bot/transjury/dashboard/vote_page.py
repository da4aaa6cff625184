"""The voting page, and the current deck in pieces that load quickly on a phone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic_core import to_json

from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.dashboard.pages import Pages
from transjury.dashboard.rendering import direction
from transjury.dashboard.vote_pairs import describe_pairs

# A browser takes whole pieces at random, so small ones also spread the voters over the deck.
PIECE_PAIRS = 10
PIECE_BYTES = 24_000


def write_vote_page(
    corpus: Corpus, pages: Pages, folder: Path, build: str, repository: str | None
) -> bool:
    """Write the page, and the deck's pieces in a new folder. Say whether there is any pair."""
    folder.mkdir()
    deck = current_deck(corpus)
    piece_count = 0
    for piece in _pieces(describe_pairs(corpus, deck) if deck else ()):
        # It is a script, because a page that was opened from disk cannot fetch JSON.
        script = b"receivePiece(%d,[\n%b\n]);\n" % (piece_count, b",\n".join(piece))
        (folder / f"{piece_count}.js").write_bytes(script)
        piece_count += 1

    settings = {"build": build, "repository": repository, "pieces": piece_count}
    pages.write("vote.html", settings=settings, direction=direction)
    return piece_count > 0


def _pieces(pairs: Iterable[object]) -> Iterator[list[bytes]]:
    """Yield the pairs as JSON, a few at a time."""
    piece: list[bytes] = []
    for pair in pairs:
        encoded = to_json(pair)
        size = len(encoded) + sum(len(earlier) for earlier in piece)
        if piece and (len(piece) == PIECE_PAIRS or size > PIECE_BYTES):
            yield piece
            piece = []
        piece.append(encoded)
    if piece:
        yield piece
