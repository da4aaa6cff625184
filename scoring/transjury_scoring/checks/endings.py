"""What the end of a text shows: that it is finished, or that more must follow."""

import re

from transjury_scoring.documents import HOLE
from transjury_scoring.languages import Language

COLONS = (":", "：")
# Any closing punctuation or symbol, but not a comma or an opening bracket.
_CLOSING_MARK = re.compile(rf"[^\w\s{HOLE},，、،(（]\s*$")
_FINAL_MARK = re.compile(rf"[.!?:。！？：؟।][^\w{HOLE}]*$")
_FINAL_ELLIPSIS = re.compile(r"(?:…|\.\.\.)\s*$")
# A comma, a bracket that is not closed, a single letter, a Japanese particle, or the Arabic "the".
_OPEN_END = re.compile(r"(?:[,，、،]|[(（「“«][^)）」”»]*| [^\W\d_]|[のをがはにとへ]| ال)$")
_ENDING = 20  # characters that are searched for those
_WORDS_OF_A_TERM = 5


def is_a_term(source: str) -> bool:
    """Say whether a text is so short that another language may have one word for it."""
    return len(source.split()) <= _WORDS_OF_A_TERM


def ends_open(text: str, language: Language) -> bool:
    """Say whether a text ends where more must follow, such as after "and" or a comma."""
    last_word = text.rpartition(" ")[2]
    return last_word in language.common_words or bool(_OPEN_END.search(text[-_ENDING:]))


def has_a_final_mark(text: str) -> bool:
    """Say whether a text ends as a sentence or a lead-in does. An emoji may follow."""
    return bool(_FINAL_MARK.search(text[-_ENDING:]))


def looks_finished(source: str, translation: str) -> bool:
    """Say whether a translation ends in a mark. An ellipsis needs an open end in the source too."""
    if _has_the_last_hole(source, translation):
        return True
    if _FINAL_ELLIPSIS.search(translation[-_ENDING:]):
        return source.endswith(COLONS) or bool(_FINAL_ELLIPSIS.search(source[-_ENDING:]))
    return bool(_CLOSING_MARK.search(translation[-_ENDING:]))


def _has_the_last_hole(source: str, translation: str) -> bool:
    """Say whether a translation has come as far as the markup with which its source ends."""
    holes = source.count(HOLE)
    if not 0 < holes <= translation.count(HOLE):
        return False
    source_rest = source.rpartition(HOLE)[2].rstrip(". ")
    rest = translation.rpartition(HOLE)[2].strip()
    if not source_rest:
        return not rest
    # Each of several numbers may have a unit, as in "{h} hours and {m} minutes".
    return holes > 1 and len(source_rest.split()) == len(rest.split()) == 1
