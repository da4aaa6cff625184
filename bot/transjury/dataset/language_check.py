"""Checking that new texts are in the benchmark's two languages."""

from collections.abc import Sequence

from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury_scoring import documents
from transjury_scoring.languages import Language, language

_SAMPLE_SIZE = 100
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


def refuse_other_source(texts: Sequence[str], pair: LanguagePair) -> None:
    """Raise an error if texts that have no translation yet are not in the source language."""
    source_lang = language(pair.source)
    target_lang = language(pair.target)
    prose = "\n\n".join(map(documents.prose, texts))
    is_target = _resemblance(prose, target_lang) > _resemblance(prose, source_lang) + _CLEAR_LEAD
    if is_target or source_lang.is_foreign(prose):
        raise UserError(
            f"The documents are not in {source_lang.name}, which language_pair names as the source."
        )


def _resemblance(text: str, lang: Language) -> float:
    """Return the share of letters in a language's script, plus the share of its common words."""
    letters = sum(character.isalpha() for character in text)
    in_script = len(lang.script.findall(text))
    words = text.lower().split()
    common = sum(word in lang.common_words for word in words)
    return in_script / max(letters, 1) + common / max(len(words), 1)
