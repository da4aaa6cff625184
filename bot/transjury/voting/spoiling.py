"""Spoiling one translation of a pair, so that anyone who reads it sees that it is wrong.

Only words that the other translation lacks are replaced, with words about something else. So the
voting page marks the spoiled pair in the same places as the real one.
"""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from transjury.voting.pair_choice import ChosenPair
from transjury_scoring.documents.differences import differences, words

_SHORT_TEXT = 24  # characters; such a text gets the whole of another in it
_LEAST_SHARE = 0.25  # of a short text that is replaced, so that a reader cannot miss it
_LEAST_WORDS = 2  # that are replaced in a longer text, since one might fit by chance
_LONG_TEXT = 120  # past this, one more word must be replaced
_MOST_TEXTS_WITH_A_WORD = 3  # a word that more of the other texts have, such as "if", fits anywhere
_MOST_ALIKE = 0.4  # short texts that share more of their letters may be two forms of one term
_MOST_SHARED_WORDS = 0.25  # texts that share more of their words may say nearly the same

_NOT_PROSE = re.compile(
    r"""
      ```.*?``` | `[^`]*` | \$\$.*?\$\$ | \$[^$]*\$     # code and math
    | \{[^{}]*\} | <[^<>]*> | \]\([^()]*\) | \w+://\S+  # placeholders, tags and addresses
    | [\n*#|\[\]]
    """,
    re.DOTALL | re.VERBOSE,
)


def spoiled(pair: ChosenPair, others: list[ChosenPair]) -> str | None:
    """Return the pair's B with words from the others in it, or None if none fit."""
    if len(pair.b) <= _SHORT_TEXT:
        return _with_another_phrase(pair, others)
    return _with_other_words(pair, others)


def _with_other_words(pair: ChosenPair, others: list[ChosenPair]) -> str | None:
    """Replace each marked word in the prose of B with an unrelated word of about its length."""
    places = _marked_words(pair)
    least = _LEAST_WORDS + 1 if len(pair.b) > _LONG_TEXT else _LEAST_WORDS
    if len(places) < least:
        return None
    unused = _unrelated_words(pair, others, 2 * len(places))
    if len(unused) < len(places):
        return None
    text = pair.b
    for place in reversed(places):
        new = _word_most_like(text[place], unused)
        unused.remove(new)
        text = text[: place.start] + new + text[place.stop :]
    return text


def _marked_words(pair: ChosenPair) -> list[slice]:
    """Return where the prose of B has words that A lacks."""
    prose = _NOT_PROSE.sub(lambda markup: " " * len(markup[0]), pair.b)
    pieces, _ = differences(pair.b, pair.a)
    places = []
    start = 0
    for piece in pieces:
        parts = words(piece.text) if piece.differs else [piece.text]
        for part in parts:
            place = slice(start, start + len(part))
            if piece.differs and prose[place] == part and part[0].isalpha():
                places.append(place)
            start = place.stop
    return places


def _unrelated_words(pair: ChosenPair, others: list[ChosenPair], wanted: int) -> list[str]:
    """Return words from texts on other subjects, which no translation of this source has."""
    own = " ".join((pair.a, pair.b, *pair.entry.references)).casefold()
    found: list[str] = []
    for other in others:
        if len(found) >= wanted:
            break
        if not _are_alike(pair.entry.source, other.entry.source):
            found += [word for word in _rare_words(other.b, others) if word.casefold() not in own]
    return found


def _rare_words(text: str, others: list[ChosenPair]) -> list[str]:
    """Return the words of a text's prose that few other texts have. They name its subject."""
    rare = []
    for word in dict.fromkeys(words(_NOT_PROSE.sub(" ", text))):
        if len(word) < 2 or not word[0].isalpha():
            continue
        if sum(word in other.b for other in others) <= _MOST_TEXTS_WITH_A_WORD:
            rare.append(word)
    return rare


def _word_most_like(old: str, choices: list[str]) -> str:
    """Return the word that looks most like the old one at a glance: in script, case and length."""

    def unlikeness(new: str) -> tuple[bool, bool, int]:
        other_script = (new[0] < "\u0250") != (old[0] < "\u0250")  # Latin letters end there
        return other_script, new[0].isupper() != old[0].isupper(), abs(len(new) - len(old))

    return min(choices, key=unlikeness)


def _with_another_phrase(pair: ChosenPair, others: list[ChosenPair]) -> str | None:
    """Replace the longest marked part of a short B with the whole of another short text."""
    text = pair.b
    pieces, _ = differences(text, pair.a)
    old = _longest_prose("\n".join(piece.text for piece in pieces if piece.differs))
    if not old or len(old) < _LEAST_SHARE * len(text):
        return None
    for other in sorted(others, key=lambda other: abs(len(other.b) - len(old))):
        new = _longest_prose(other.b)
        if not len(old) / 2 <= len(new) <= max(len(old) * 2, len(text)):
            continue
        if _are_alike(old, new) or _are_alike(pair.entry.source, other.entry.source):
            continue
        if _might_be_right(new, pair):
            continue
        before, _, after = text.rpartition(old)
        return before + new + after
    return None


def _might_be_right(new: str, pair: ChosenPair) -> bool:
    """Say whether the new prose is in a translation of this source, or is spelt much like one."""
    new = new.casefold()
    for text in map(str.casefold, (pair.a, pair.b, *pair.entry.references)):
        if new in text:
            return True
        if len(text) <= _SHORT_TEXT and Indel.normalized_similarity(new, text) > _MOST_ALIKE:
            return True
    return False


def _longest_prose(text: str) -> str:
    """Return the longest part of a text that holds no markup."""
    parts = [part.strip() for part in _NOT_PROSE.split(text)]
    return max(parts, key=len)


def _are_alike(first: str, second: str) -> bool:
    first_words = _different_words(first)
    second_words = _different_words(second)
    shared = first_words & second_words
    return len(shared) >= _MOST_SHARED_WORDS * len(first_words | second_words)


# A source is compared with many others.
@lru_cache(maxsize=1024)
def _different_words(text: str) -> frozenset[str]:
    return frozenset(word.casefold() for word in words(text) if word[0].isalnum())
