"""Whether a short message of a catalogue is only terse, as "Logged out" is, or lacks a part."""

from typing import Literal

from transjury_scoring.checks.endings import ends_open, has_a_final_mark, is_a_term, looks_finished
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, Block, prose_of
from transjury_scoring.documents.sentences import split_sentences

Ending = Literal["whole", "doubtful", "cut off"]

# A message with no final mark was cut off if it has less than this share of the expected length.
_SHARE_IF_OPEN = 0.7  # more must follow its last word
_SHARE_IF_SPACE = 0.6  # it ends in a space
_SHARE_OF_A_SENTENCE = 0.57  # its source has a final mark
_SHARE_OF_A_PHRASE = 0.5
_SHARE_IF_UNKNOWN = 0.48  # there are too few other messages to tell how they end
_SHARE_OF_SEVERAL_SENTENCES = 0.4  # it ends as other messages do, but its source has several
_SHARE_IF_TERSE = 0.25  # it ends as other messages do
_SHARE_FOR_A_WARNING = 0.45
_LETTERS_OF_A_TERM = 20  # a shorter one may be a single letter in another language
_LETTERS_OF_A_SHORT_MESSAGE = 45
_SPARE_LETTERS = 3  # are added to both lengths, since the shortest texts vary the most


def ending_of(source: Block, target: Block, rules: Rules) -> Ending:
    """Say whether a message stops before it has said what its source does."""
    source_prose = prose_of([source], HOLE)
    translation = prose_of([target], HOLE)
    if translation == source_prose or looks_finished(source_prose, translation):
        return "whole"
    if rules.source.size(source_prose) < _LETTERS_OF_A_TERM:
        return "whole"
    share = _share(source_prose, translation, rules)
    least = _least_share(source_prose, translation, rules)
    if target.text.endswith(" ") and not source.text.endswith(" ") and not is_a_term(source_prose):
        least = max(least, _SHARE_IF_SPACE)
    if share < least:
        return "cut off"
    return "doubtful" if share < _SHARE_FOR_A_WARNING else "whole"


def may_be_terse(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a message that was not cut off may be whole in far fewer words."""
    is_short = rules.source.size(source) <= _LETTERS_OF_A_SHORT_MESSAGE
    if not is_short and len(split_sentences(source)) > 1:
        return False
    return _share(source, translation, rules) >= _SHARE_IF_TERSE


def _share(source: str, translation: str, rules: Rules) -> float:
    """Return a translation's length, as a share of what its source and catalogue predict."""
    expected = rules.source.size(source)
    if rules.habits:
        expected *= rules.habits.usual_length
    return (rules.target.size(translation) + _SPARE_LETTERS) / (expected + _SPARE_LETTERS)


def _least_share(source: str, translation: str, rules: Rules) -> float:
    """Return the share of the expected length that a message with this ending needs."""
    if ends_open(translation, rules.target):
        return _SHARE_IF_TERSE if is_a_term(source) else _SHARE_IF_OPEN
    if is_a_term(source):
        return 0  # "Universally unique identifier" may become "UUID"
    if rules.habits and rules.habits.ends_as_another(translation):
        has_several_sentences = len(split_sentences(source)) > 1
        return _SHARE_OF_SEVERAL_SENTENCES if has_several_sentences else _SHARE_IF_TERSE
    if not rules.habits or not rules.habits.has_enough_endings:
        return _SHARE_IF_UNKNOWN
    if has_a_final_mark(source):
        return _SHARE_OF_A_SENTENCE
    return _SHARE_OF_A_PHRASE
