"""How close a text is to a reference."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rapidfuzz.distance import Indel

from transjury_scoring.text import composed

_SENTENCE_MARKS = ".。．\"'“”‘’«»「」"


def similarity(a: str, b: str) -> float:
    """The share of characters that two texts have in the same order, from 0 to 1."""
    return Indel.normalized_similarity(_squeezed(a), _squeezed(b))


def is_exact(text: str, accepted: Sequence[str]) -> bool:
    """Whether a term is one of these, whatever its case, width, spacing or final full stop."""
    return any(
        _squeezed(text).strip(_SENTENCE_MARKS) == _squeezed(one).strip(_SENTENCE_MARKS)
        for one in accepted
    )


def chrf(text: str, *references: str) -> float:
    """sacrebleu's chrF against the closest reference, from 0 to 100. Pass prose, not markup."""
    text = composed(text)
    references = tuple(map(composed, references))
    if text in references and text.strip():
        return 100.0
    return float(_metric(references).corpus_score([text], None).score)


def chrf_signature() -> str:
    return f"chrF2|{_metric(('one reference',)).get_signature()}"


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


@lru_cache(maxsize=16)
def _metric(references: tuple[str, ...]) -> Any:
    """It keeps the references' n-grams, which one entry's texts share."""
    from sacrebleu.metrics.chrf import CHRF

    return CHRF(references=[[reference] for reference in references])
