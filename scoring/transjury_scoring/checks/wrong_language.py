"""A translation in a third language or the other Chinese script, or with stray foreign words."""

import re
from functools import cache, lru_cache
from typing import Any

from transjury_scoring.checks.describing import text_finding
from transjury_scoring.checks.editions import names_a_language
from transjury_scoring.checks.quotations import SET_APART
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING, Match
from transjury_scoring.finding import Finding
from transjury_scoring.languages import Language, is_listed, language, other_scripts

# The identifier is not reliable on less text than this, in English letters.
_LEAST_SIZE = 30
_LEAST_SIZE_IN_A_DOCUMENT = 60  # where one doubtful paragraph among hundreds is to be expected
_LEAST_SIZE_FOR_A_FAULT = 50  # in one of many strings or paragraphs
_LEAST_PERCENT = 90
_WORDS_OF_A_NAME = 3
_IDENTIFIER_CODES = {"he": "iw", "nb": "no", "jv": "jw", "fil": "tl"}
# The identifier often takes one language of such a group for another.
_CLOSE_LANGUAGES = (
    {"no", "nn", "da", "sv"},
    {"id", "ms"},
    {"hr", "sr", "bs", "sl"},
    {"cs", "sk"},
    {"gl", "es"},
    {"gl", "pt"},
    {"hi", "mr", "ne"},
    {"af", "nl"},
)
_WORD = re.compile(r"[^\W\d_]+")
_NOT_HAN = re.compile("[^\u3400-\u9fff]+")
# For each set of characters: a legacy encoding that holds its common ones, OpenCC's conversion
# to it, and what the other characters are called. OpenCC is loaded only for those outside.
_CHARACTER_SETS = {
    "simplified": ("gb2312", "t2s", "Traditional"),
    "traditional": ("cp950", "s2t", "Simplified"),
    "japanese": ("cp932", "s2t", "Simplified"),
}


def language_finding(
    match: Match, source: str, translation: str, is_whole: bool, rules: Rules
) -> Finding | None:
    """Return a finding if a passage, or a word of it, is in neither of the two languages."""
    finding = _foreign_text(match, source, translation, is_whole, rules)
    if finding and len(source.split()) <= _WORDS_OF_A_NAME and names_a_language(translation):
        return finding.as_warning()  # a menu names each language in that language
    return finding


def _foreign_text(
    match: Match, source: str, translation: str, is_whole: bool, rules: Rules
) -> Finding | None:
    if translation == source or rules.source.is_foreign(source, besides=rules.target):
        return None  # it is untranslated, or the source itself quotes a third language
    if rules.target.is_foreign(translation, besides=rules.source):
        return text_finding("language", match, f"Not in {rules.target.name}", "", translation)
    stray = _stray_word(match, source, translation, rules)
    if stray:
        return stray
    if rules.target.base_code == "zh" and rules.target.may_have_written(translation):
        return _other_characters(match, source, translation, rules)  # the script has told enough
    least_size = _LEAST_SIZE if is_whole else _LEAST_SIZE_IN_A_DOCUMENT
    other = other_language(translation, rules.target, least_size)
    if other and other.base_code != rules.source.base_code:
        # Names and quotations that come from the source say nothing about the translation.
        own_words = _without_words_of(source, SET_APART.sub(" ", translation))
        if other_language(own_words, rules.target) is other:
            problem = f"In {other.name}, not in {rules.target.name}"
            finding = text_finding("language", match, problem, "", translation)
            is_one_of_many = not is_whole or rules.format is STRING
            most_doubts = 0 if is_one_of_many else 1
            # The identifier takes a rare language for its neighbour, and needs more than a line.
            is_short = is_one_of_many and rules.target.size(own_words) < _LEAST_SIZE_FOR_A_FAULT
            if is_short or not is_listed(rules.target.code):
                return finding.as_warning()
            return finding.as_warning(_doubts(own_words, other, rules.target) > most_doubts)
    return _other_characters(match, source, translation, rules)


def other_language(
    prose: str, expected: Language, least_size: int = _LEAST_SIZE
) -> Language | None:
    """Return the language that a text is clearly in, if that is not the expected one."""
    if len(prose) < least_size / 3:
        return None
    code = _code(expected)
    found = _identify(prose, code)
    if found is None or expected.size(prose) < least_size:
        return None
    if any({found, code} <= group for group in _CLOSE_LANGUAGES):
        return None
    # The identifier knows many rare languages, and guesses them for lists of terms.
    return language(found) if is_listed(found) else None


@lru_cache(maxsize=16)
def _identify(prose: str, expected: str) -> str | None:
    """Return the code of a text's language, if it is sure and differs from the expected one."""
    import pycld2

    if expected not in _identifiable():
        return None
    try:
        is_reliable, _, guesses = pycld2.detect(prose.replace(HOLE, " "), isPlainText=True)
    except (pycld2.error, ValueError):  # it refuses control characters
        return None
    _, code, percent, _ = guesses[0]
    code = code.partition("-")[0]
    return code if is_reliable and percent >= _LEAST_PERCENT and code != expected else None


def _doubts(prose: str, found: Language, expected: Language) -> int:
    """Count how often the identifier changes its mind, since a few odd words can mislead it.

    It is asked about the start of the text, about the end, and after being told what to expect.
    """
    import pycld2

    third = len(prose) // 3
    answers = [
        pycld2.detect(prose[:-third], isPlainText=True, bestEffort=True),
        pycld2.detect(prose[third:], isPlainText=True, bestEffort=True),
        pycld2.detect(prose, isPlainText=True, hintLanguage=_code(expected)),
    ]
    codes = [guesses[0][1].partition("-")[0] for _, _, guesses in answers]
    return len(codes) - codes.count(found.base_code)


def _code(expected: Language) -> str:
    return _IDENTIFIER_CODES.get(expected.base_code, expected.base_code)


@cache
def _identifiable() -> frozenset[str]:
    import pycld2

    names = set(pycld2.DETECTED_LANGUAGES)
    return frozenset(code for name, code in pycld2.LANGUAGES if name in names)


def _without_words_of(source: str, translation: str) -> str:
    kept = set(_WORD.findall(source))
    return _WORD.sub(lambda word: "" if word[0] in kept else word[0], translation)


def _stray_word(match: Match, source: str, translation: str, rules: Rules) -> Finding | None:
    """Return a finding for a word in a third script. In brackets or quotes it may be a gloss."""
    pattern = other_scripts(rules.source, rules.target)
    words = [word for word in pattern.findall(translation) if word not in source]
    if not words:
        return None
    plain = SET_APART.sub(" ", translation)
    in_the_open = [word for word in words if word in plain]
    problem = "A word is in another script"
    finding = text_finding("language", match, problem, "", (in_the_open or words)[0])
    # A text that quotes one third language, such as a list of languages, may quote another.
    return finding.as_warning(not in_the_open or bool(pattern.search(source)))


def _other_characters(match: Match, source: str, translation: str, rules: Rules) -> Finding | None:
    """Return a finding for Chinese characters of the wrong set. One alone may be in a name."""
    if not rules.target.characters:
        return None
    encoding, conversion, name = _CHARACTER_SETS[rules.target.characters]
    characters = _NOT_HAN.sub("", translation)
    if _can_encode(characters, encoding):
        return None
    wrong = []
    for character in dict.fromkeys(_NOT_HAN.sub("", SET_APART.sub(" ", translation))):
        is_quoted = character in source and not rules.source.characters
        if is_quoted or _can_encode(character, encoding):
            continue
        if _converter(conversion).convert(character) != character:
            wrong.append(character)
    if not wrong:
        return None
    problem = f"{name} characters do not belong in {rules.target.name}"
    finding = text_finding("language", match, problem, "", " ".join(wrong))
    # Catalogues use the plain code for either script.
    is_unspecified = rules.target.code == "zh" and rules.format is STRING
    return finding.as_warning(is_unspecified or (len(wrong) == 1 and len(characters) > 6))


def _can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


@cache
def _converter(conversion: str) -> Any:
    import opencc

    return opencc.OpenCC(conversion)
