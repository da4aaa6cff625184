"""Making checks: pairs whose answer is plain to anyone who reads both texts.

A check starts as a real pair. In one of its texts, a long stretch of prose is replaced with prose
about something else. The markup and the length stay, so a glance does not tell the two apart.
"""

import random
import re
from typing import Literal, NamedTuple

from transjury.records.entries import Entry
from transjury.voting.pair_choice import ChosenPair
from transjury_scoring.documents.differences import words

PAIRS_FOR_EACH_CHECK = 11  # so one pair in twelve is a check
_LEAST_SHARE = 0.25  # of a text that is replaced, so that a reader cannot miss it
_SHORT_TEXT = 24  # characters; such a text is replaced whole
_MOST_SHARED_WORDS = 0.25  # texts that share more of their words may say nearly the same
_TRIES = 40

_NOT_PROSE = re.compile(
    r"""
      ```.*?``` | `[^`]*` | \$\$.*?\$\$ | \$[^$]*\$     # code and math
    | \{[^{}]*\} | <[^<>]*> | \]\([^()]*\) | \w+://\S+  # placeholders, tags and addresses
    | [\n*#|\[\]]
    """,
    re.DOTALL | re.VERBOSE,
)


class Check(NamedTuple):
    entry: Entry
    a: str
    b: str
    plain_winner: Literal["a", "b"]


def make_checks(pairs: list[ChosenPair], rng: random.Random) -> list[Check]:
    """Return the checks to mix with these pairs. There are fewer if the sources are too alike."""
    wanted = len(pairs) // PAIRS_FOR_EACH_CHECK
    checks: list[Check] = []
    for pair in rng.sample(pairs, min(len(pairs), 4 * wanted)):
        spoiled = _spoiled(pair, rng.sample(pairs, min(len(pairs), _TRIES)))
        if spoiled is None:
            continue
        if rng.random() < 0.5:
            checks.append(Check(pair.entry, pair.a, spoiled, "a"))
        else:
            checks.append(Check(pair.entry, spoiled, pair.a, "b"))
        if len(checks) == wanted:
            break
    return checks


def _spoiled(pair: ChosenPair, others: list[ChosenPair]) -> str | None:
    """Return the pair's B with prose from one of the others in it, or None if none fits."""
    text = pair.b
    prose = _longest_prose(text)
    old = prose if len(text) <= _SHORT_TEXT else _last_words(prose, len(text) // 2)
    if not old or len(old) < _LEAST_SHARE * len(text):
        return None
    by_length = sorted(others, key=lambda other: abs(len(other.b) - len(text)))
    for other in by_length:
        new = _longest_prose(other.b)
        if len(text) > _SHORT_TEXT:
            new = _last_words(new, len(old))
        if not len(old) / 2 <= len(new) <= len(old) * 2:
            continue
        if _are_alike(old, new) or _are_alike(pair.entry.source, other.entry.source):
            continue
        before, _, after = text.rpartition(old)
        return before + new + after
    return None


def _longest_prose(text: str) -> str:
    """Return the longest part of a text that holds no markup."""
    parts = [part.strip() for part in _NOT_PROSE.split(text)]
    return max(parts, key=len)


def _last_words(text: str, length: int) -> str:
    """Return the end of a text: as many whole words as fit in this length."""
    end = ""
    for word in reversed(words(text)):
        if len(word) + len(end) > length:
            break
        end = word + end
    return end.lstrip()


def _are_alike(first: str, second: str) -> bool:
    first_words = _different_words(first)
    second_words = _different_words(second)
    shared = first_words & second_words
    return len(shared) >= _MOST_SHARED_WORDS * len(first_words | second_words)


def _different_words(text: str) -> set[str]:
    return {word.casefold() for word in words(text) if word[0].isalnum()}
