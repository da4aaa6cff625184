"""Checking that new texts are in the benchmark's two languages."""

from collections.abc import Sequence

from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury_scoring import documents
from transjury_scoring.languages import Language, language

_SAMPLE_SIZE = 100
_FEWEST_CHARACTERS = 200  # from which common words can tell two languages of one script apart
_MOST_CHARACTERS = 5_000
_CLEAR_LEAD = 0.1  # by which the swapped languages must fit better


def refuse_other_languages(texts: Sequence[tuple[str, str]], pair: LanguagePair, what: str) -> None:
    """Raise an error if the languages are swapped, or the references are in a third script.

    `texts` are (source, reference) pairs. `what` names where they came from, such as "columns".
    """
    source_lang = language(pair.source)
    target_lang = language(pair.target)
    sample = texts[:_SAMPLE_SIZE]
    sources = documents.prose("\n\n".join(source for source, _ in sample))
    references = documents.prose("\n\n".join(reference for _, reference in sample))
    as_given = _resemblance(sources, source_lang) + _resemblance(references, target_lang)
    swapped = _resemblance(sources, target_lang) + _resemblance(references, source_lang)
    if swapped > as_given + _CLEAR_LEAD:
        raise UserError(
            f"The {what} seem to be the wrong way round: by language_pair, the source is in "
            f"{source_lang.name} and its translation in {target_lang.name}."
        )
    if target_lang.is_foreign(references, besides=source_lang):
        raise UserError(f"The translations are not in {target_lang.name}, as language_pair says.")


def is_in_another_language(prose: str, pair: LanguagePair) -> bool:
    """Say whether a text that should be a source is clearly not in the source language."""
    source_lang = language(pair.source)
    sample = prose[:_MOST_CHARACTERS]
    if source_lang.is_foreign(sample):
        return True
    lead = _resemblance(sample, language(pair.target)) - _resemblance(sample, source_lang)
    return len(sample) >= _FEWEST_CHARACTERS and lead > _CLEAR_LEAD


def _resemblance(text: str, lang: Language) -> float:
    """Return the share of letters in a language's script, plus the share of its common words."""
    letters = sum(character.isalpha() for character in text)
    in_script = len(lang.script.findall(text))
    words = text.lower().split()
    common = sum(word in lang.common_words for word in words)
    return in_script / max(letters, 1) + common / max(len(words), 1)
