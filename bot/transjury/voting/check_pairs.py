"""Making checks: pairs whose answer is plain to anyone who reads both texts.

A check starts as a real pair. In one of its texts, a long stretch of prose is replaced with prose
about something else. The markup and the length stay, so a glance does not tell the two apart.
Checks are chosen to have as many marked differences as the real pairs.
"""

import random
import re
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from transjury.analysis.scorecards import Scorecards
from transjury.records.entries import Entry
from transjury.voting.pair_choice import ChosenPair
from transjury_scoring.documents.differences import differences, words

PAIRS_FOR_EACH_CHECK = 11  # so one pair in twelve is a check
_LEAST_SHARE = 0.25  # of a text that is replaced, so that a reader cannot miss it
_SHORT_TEXT = 24  # characters; such a text gets the whole of another in it
_LONG_TEXT = 120  # a third of a longer text is replaced, and half of a shorter one
_MOST_ALIKE = 0.4  # short texts that share more of their letters may be two forms of one term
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


class _Candidate(NamedTuple):
    pair: ChosenPair
    spoiled: str
    marked_share: float


def make_checks(pairs: list[ChosenPair], rng: random.Random, cards: Scorecards) -> list[Check]:
    """Return the checks to mix with these pairs. There are fewer if the sources are too alike."""
    wanted = len(pairs) // PAIRS_FOR_EACH_CHECK
    candidates = []
    for pair in rng.sample(pairs, min(len(pairs), 4 * wanted)):
        spoiled = _spoiled(pair, rng.sample(pairs, min(len(pairs), _TRIES)))
        if spoiled is not None:
            candidates.append(_Candidate(pair, spoiled, _marked_share(pair.a, spoiled)))

    checks: list[Check] = []
    for real in rng.sample(pairs, min(len(pairs), 4 * wanted)):
        if len(checks) == wanted or not candidates:
            break
        nearest = _marked_most_like(real, candidates)
        candidates.remove(nearest)
        pair = nearest.pair
        if _has_own_fault(pair, cards):
            continue
        if rng.random() < 0.5:
            checks.append(Check(pair.entry, pair.a, nearest.spoiled, "a"))
        else:
            checks.append(Check(pair.entry, nearest.spoiled, pair.a, "b"))
    return checks


def _marked_most_like(real: ChosenPair, candidates: list[_Candidate]) -> _Candidate:
    """Return the candidate that has about as many marks on the page as this real pair."""
    share = _marked_share(real.a, real.b)
    return min(candidates, key=lambda candidate: abs(candidate.marked_share - share))


def _marked_share(a: str, b: str) -> float:
    """Return the share of two texts' characters that are marked as different."""
    a_pieces, b_pieces = differences(a, b)
    marked = sum(len(piece.text) for piece in a_pieces + b_pieces if piece.differs)
    return marked / (len(a) + len(b))


def _has_own_fault(pair: ChosenPair, cards: Scorecards) -> bool:
    """Say whether A has a fault that B lacks. Then a careful reader might prefer the spoiled B."""
    faults = set(cards.of(pair.entry, pair.a).faults)
    return bool(faults) and not faults.issubset(cards.of(pair.entry, pair.b).faults)


def _spoiled(pair: ChosenPair, others: list[ChosenPair]) -> str | None:
    """Return the pair's B with prose from one of the others in it, or None if none fits."""
    text = pair.b
    old = _part_to_replace(pair)
    if not old or len(old) < _LEAST_SHARE * len(text):
        return None
    is_short = len(text) <= _SHORT_TEXT
    length = len(old) if is_short else len(text)
    by_length = sorted(others, key=lambda other: abs(len(other.b) - length))
    for other in by_length:
        new = _longest_prose(other.b)
        if not is_short:
            new = _last_words(new, len(old))
        if not len(old) / 2 <= len(new) <= max(len(old) * 2, len(text)):
            continue
        if _are_alike(old, new) or _are_alike(pair.entry.source, other.entry.source):
            continue
        if _might_be_right(new, pair):
            continue
        before, _, after = text.rpartition(old)
        return before + new + after
    return None


def _part_to_replace(pair: ChosenPair) -> str:
    """Return a part of B. A short text keeps the words that A has too, and so keeps its marks."""
    text = pair.b
    if len(text) <= _SHORT_TEXT:
        own, _ = differences(text, pair.a)
        return _longest_prose("\n".join(piece.text for piece in own if piece.differs))
    parts = 3 if len(text) > _LONG_TEXT else 2
    return _last_words(_longest_prose(text), len(text) // parts)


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
