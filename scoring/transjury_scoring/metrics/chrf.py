"""chrF: the character n-grams that a translation shares with a reference (Popović, 2015).

The score equals that of sacrebleu's chrF2 with its default settings, and a test holds it to that.
It is counted here because sacrebleu takes several times as long.
"""

from collections import Counter
from functools import lru_cache
from operator import add

from transjury_scoring.metrics.metric import Sample
from transjury_scoring.text import composed

_LONGEST_NGRAM = 6
_WEIGHT_OF_RECALL = 4  # the square of the 2 in chrF2


def measure(sample: Sample) -> float | None:
    if not sample.reference_prose:
        return None
    return chrf(sample.prose, *sample.reference_prose)


def chrf(text: str, *references: str) -> float:
    """Return chrF against the closest reference, from 0 to 100. Pass prose only."""
    characters = _without_spaces(text)
    return max(_score(characters, _without_spaces(reference)) for reference in references)


def _without_spaces(text: str) -> str:
    return "".join(composed(text).split())


def _score(text: str, reference: str) -> float:
    """Return the F-score of precision and recall, each averaged over the lengths of n-gram."""
    if text and text == reference:
        return 100.0
    shared = _count_shared_ngrams(text, reference)
    if not any(shared):
        return 0.0
    # A length counts only if both texts have an n-gram that long.
    longest = min(len(text), len(reference), _LONGEST_NGRAM)
    precision = 0.0
    recall = 0.0
    for length in range(1, longest + 1):
        precision += shared[length] / (len(text) - length + 1)
        recall += shared[length] / (len(reference) - length + 1)
    precision /= longest
    recall /= longest
    f_score = (1 + _WEIGHT_OF_RECALL) * precision * recall
    f_score /= _WEIGHT_OF_RECALL * precision + recall
    return 100 * f_score


def _count_shared_ngrams(text: str, reference: str) -> list[int]:
    """Return how many n-grams the two texts share. The index is the length of the n-grams."""
    unused = _ngrams(reference).copy()
    shared = [0] * (_LONGEST_NGRAM + 1)
    for start, first in enumerate(text):
        if first not in unused:
            continue
        ngram = ""
        for character in text[start : start + _LONGEST_NGRAM]:
            ngram += character
            left = unused.get(ngram)
            if left is None:
                break  # then the reference has no longer n-gram with this start either
            if left:
                unused[ngram] = left - 1
                shared[len(ngram)] += 1
    return shared


@lru_cache(maxsize=16)  # All translations of an entry share its references.
def _ngrams(reference: str) -> dict[str, int]:
    """Return how often each n-gram stands in a reference."""
    ngrams = list(reference)
    counts = Counter(ngrams)
    for length in range(1, _LONGEST_NGRAM):
        # Each n-gram grows by the character that follows it.
        ngrams = list(map(add, ngrams, reference[length:]))
        counts.update(ngrams)
    return dict(counts)
