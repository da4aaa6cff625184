"""Plurals whose forms stand in one string, as in "One file|{count} files".

Symfony, Laravel and Vue write them so. Each language has its own number of forms.
"""

import re

from rapidfuzz.distance import Indel

# The numbers that a form is for, such as `{0}`, `[2,*]` or `]1,Inf[`.
_NUMBERS = re.compile(r"^\s*(?:\{\d[\d, ]*\}|[\[\]][-\w*]+, ?[-+\w*]+[\[\]]) ")
_COUNT = re.compile(r"[{%:]")
_LEAST_SIMILARITY = 0.5


def source_forms(source: str, translation: str) -> list[str]:
    """Return the forms of the source, or nothing if neither string is a plural."""
    if _is_plural(source) or ("|" not in source and _is_plural(translation)):
        return forms_of(source)
    return []


def _is_plural(text: str) -> bool:
    if "|" not in text:
        return False
    forms = forms_of(text)
    is_alike = Indel.normalized_similarity(forms[-2], forms[-1]) > _LEAST_SIMILARITY
    return bool(_COUNT.search(forms[-1])) and (is_alike or bool(_NUMBERS.match(text)))


def forms_of(text: str) -> list[str]:
    return [_NUMBERS.sub("", form).strip() for form in text.split("|")]


def paired_forms(sources: list[str], translations: list[str]) -> list[tuple[str, str]]:
    """Return each translated form with its source. The last form is for most numbers."""
    if len(sources) == len(translations):
        return list(zip(sources, translations, strict=True))
    pairs = [(sources[-1], translation) for translation in translations]
    if len(translations) > 1:
        pairs[0] = (sources[0], translations[0])
    return pairs
