"""The share of characters that a translation has in common with the closest reference."""

from transjury_scoring.metrics.metric import Sample
from transjury_scoring.text import folded


def measure(sample: Sample) -> float | None:
    shares = [similarity(sample.prose, reference) for reference in sample.reference_prose]
    return max(shares, default=None)


def similarity(a: str, b: str) -> float:
    """Return the share of characters that two texts have in the same order, from 0 to 1."""
    # Every command loads the table of metrics, and most do not need this library.
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(folded(a), folded(b))
