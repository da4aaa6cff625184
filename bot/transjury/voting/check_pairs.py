"""Making checks: pairs whose answer is plain to anyone who reads both texts.

A check starts as a real pair, and `voting.spoiling` spoils one of its texts. Some pairs differ too
little for that, so checks are chosen to have as many marked differences as the real pairs.
"""

import random
from typing import Literal, NamedTuple

from transjury.analysis.scorecards import Scorecards
from transjury.records.entries import Entry
from transjury.voting.pair_choice import ChosenPair
from transjury.voting.spoiling import spoiled
from transjury_scoring.documents.differences import differences

PAIRS_FOR_EACH_CHECK = 11  # so one pair in twelve is a check
_TRIES = 40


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
        text = spoiled(pair, rng.sample(pairs, min(len(pairs), _TRIES)))
        if text is not None:
            candidates.append(_Candidate(pair, text, marked_share(pair.a, text)))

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
    share = marked_share(real.a, real.b)
    return min(candidates, key=lambda candidate: abs(candidate.marked_share - share))


def marked_share(a: str, b: str) -> float:
    """Return the share of two texts' characters that are marked as different."""
    a_pieces, b_pieces = differences(a, b)
    marked = sum(len(piece.text) for piece in a_pieces + b_pieces if piece.differs)
    return marked / (len(a) + len(b))


def _has_own_fault(pair: ChosenPair, cards: Scorecards) -> bool:
    """Say whether A has a fault that B lacks. Then a careful reader might prefer the spoiled B."""
    faults = set(cards.of(pair.entry, pair.a).faults)
    return bool(faults) and not faults.issubset(cards.of(pair.entry, pair.b).faults)
