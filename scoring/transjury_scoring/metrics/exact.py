"""Whether a term was translated exactly as expected."""

from collections.abc import Sequence

from transjury_scoring.text import folded

_MARKS_AROUND_A_TERM = ".。．\"'“”‘’«»「」"


def is_exact(text: str, accepted: Sequence[str]) -> bool:
    """Say whether a term is one of these, whatever its case, width, spacing or final full stop."""
    term = _bare(text)
    return any(term == _bare(other) for other in accepted)


def _bare(term: str) -> str:
    return folded(term).strip(_MARKS_AROUND_A_TERM)
