"""The share of characters that a translation has in common with a reference."""

from rapidfuzz.distance import Indel

from transjury_scoring.text import folded


def similarity(a: str, b: str) -> float:
    """Return the share of characters that two texts have in the same order, from 0 to 1."""
    return Indel.normalized_similarity(folded(a), folded(b))
