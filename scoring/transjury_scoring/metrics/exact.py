"""Whether a term was translated exactly as expected."""

from collections.abc import Sequence

from transjury_scoring.metrics.metric import Sample
from transjury_scoring.text import folded

_MARKS_AROUND_A_TERM = ".。．\"'“”‘’«»「」"


def measure(sample: Sample) -> bool | None:
    if not sample.is_term or not sample.references:
        return None
    return is_exact(sample.text, sample.references)


def is_exact(text: str, accepted: Sequence[str]) -> bool:
    """Say whether a term is one of these, whatever its case, width, spacing or final full stop."""
    term = _bare(text)
    return any(term == _bare(other) for other in accepted)


def _bare(term: str) -> str:
    return folded(term).strip(_MARKS_AROUND_A_TERM)
