"""chrF: the character n-grams that a translation shares with a reference (Popović, 2015)."""

from functools import lru_cache
from typing import Any

from transjury_scoring.metrics.metric import Sample
from transjury_scoring.text import composed


def measure(sample: Sample) -> float | None:
    if not sample.reference_prose:
        return None
    return chrf(sample.prose, *sample.reference_prose)


def chrf(text: str, *references: str) -> float:
    """Return sacrebleu's chrF against the closest reference, from 0 to 100. Pass prose only."""
    text = composed(text)
    references = tuple(map(composed, references))
    if text in references and text.strip():
        return 100.0
    return float(_sacrebleu_metric(references).corpus_score([text], None).score)


# Cached because it keeps the references' n-grams, which all translations of an entry share.
@lru_cache(maxsize=16)
def _sacrebleu_metric(references: tuple[str, ...]) -> Any:
    from sacrebleu.metrics.chrf import CHRF

    return CHRF(references=[[reference] for reference in references])
